import type { HiddenKind } from '../../core/extraction.ts';
import type { Look } from '../flow/line.ts';
import type { Style } from './style-sheets.ts';
import type { Element } from './tree.ts';

/** What an element hands down to those in it. */
export interface Appearance extends Look {
  /** Why nothing in the element shows. */
  removed?: HiddenKind;
  /** An element inside may undo each of these two. */
  isInvisible?: boolean;
  hasNoSize?: boolean;
  colour?: string;
  /** Absent where it is not known, as over a picture. */
  background?: string;
  keepsLines?: boolean;
}

const ZERO = /^0(?:\.0*)?(?:[a-z]*|%)(?:$|[\s/])/;
const RELATIVE_SIZE = /(?:\dem|%|inherit|smaller|larger)$/;
const FAR_OFF = /^-(?:\d{4,}|999)(?:\.\d+)?(?:px|r?em|pt)$/;
const NAMED_COLOURS: Style = { white: '#ffffff', black: '#000000' };

export function appearanceOf(element: Element, style: Style, outer: Appearance): Appearance {
  const { name, attribs } = element;
  // A page that hides all of itself does so until its scripts have run.
  const isPage = name === 'html' || name === 'body';
  const size = style['font-size'] ?? style.font;
  const colour = style.color ?? (name === 'font' ? attribs.color : name === 'a' ? 'link' : attribs.text);
  const decoration = style['text-decoration-line'] ?? style['text-decoration'];
  const space = style['white-space'];
  return {
    removed: outer.removed ?? (isPage ? undefined : whyRemoved(element, style)),
    isInvisible: style.visibility && !isPage ? /hidden|collapse/.test(style.visibility) : outer.isInvisible,
    hasNoSize: size ? ZERO.test(size) || (outer.hasNoSize && RELATIVE_SIZE.test(size)) : outer.hasNoSize,
    colour: colour && colour !== 'inherit' ? hexOf(colour) : outer.colour,
    background: backgroundOf(element, style, outer),
    keepsLines: space ? /^(?:pre|break-spaces)/.test(space) : outer.keepsLines || name === 'textarea',
    struck: outer.struck || (decoration?.includes('line-through') ?? /^(?:s|strike|del)$/.test(name)),
    raised: outer.raised || name === 'sup' || style['vertical-align'] === 'super',
    link: (name === 'a' && attribs.href) || outer.link,
  };
}

/** Why text of this appearance does not show, if it does not. */
export function whyHidden({ removed, isInvisible, hasNoSize, colour, background }: Appearance): HiddenKind | undefined {
  if (removed) return removed;
  if (isInvisible || hasNoSize) return 'hidden-run';
  return colour && colour === background ? 'background-colour' : undefined;
}

function whyRemoved({ name, attribs }: Element, style: Style): HiddenKind | undefined {
  const isClosed =
    ('hidden' in attribs && attribs.hidden !== 'until-found') || (name === 'dialog' && !('open' in attribs));
  if (style.display ? style.display === 'none' : isClosed) return 'hidden-run';
  // In a style sheet, no opacity is mostly where an animation starts.
  if (style.opacity === '0' && /opacity/i.test(attribs.style ?? '')) return 'hidden-run';
  const isFlat = ZERO.test(style['max-height'] ?? '') || ZERO.test(style.height ?? '');
  if (isFlat && (style['overflow-y'] ?? style.overflow) === 'hidden') return 'clipped';
  const isPlaced = /absolute|fixed/.test(style.position ?? '');
  if (isPlaced && /^rect\((?:[01](?:px)?[\s,]*){4}\)$/.test(style.clip ?? '')) return 'clipped';
  const offsets = [style['text-indent'], ...(isPlaced ? [style.left, style.top] : [])];
  return offsets.some((offset = '') => FAR_OFF.test(offset)) ? 'off-page' : undefined;
}

function backgroundOf({ attribs }: Element, style: Style, outer: Appearance): string | undefined {
  // What is placed freely may lie over anything.
  const isUnknown = /\w\(/.test(style['background-image'] ?? '') || attribs.background;
  if (isUnknown || /url|gradient/.test(style.background ?? '')) return undefined;
  const own = style['background-color'] ?? style.background ?? attribs.bgcolor;
  if (own && !/^(?:transparent|none|inherit)$/.test(own)) return hexOf(own);
  return /absolute|fixed|relative/.test(style.position ?? '') ? undefined : outer.background;
}

function hexOf(written: string): string | undefined {
  const colour = written.trim().toLowerCase();
  if (/^#[\da-f]{3}$/.test(colour)) return colour.replace(/\w/g, '$&$&');
  if (/^#[\da-f]{6}$/.test(colour)) return colour;
  const channels = /^rgb\(\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)\s*\)$/.exec(colour)?.slice(1);
  if (channels) return `#${Buffer.from(channels.map(Number)).toString('hex')}`;
  return Object.hasOwn(NAMED_COLOURS, colour) ? NAMED_COLOURS[colour] : undefined;
}
