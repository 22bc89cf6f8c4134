import type { FoundBlock, Link } from '../../layout/found-blocks.ts';
import { LINK_CONTEXT } from '../links.ts';
import { struck } from '../marks.ts';
import { superscript } from '../office/characters.ts';

/** The traits of a run of text that change what it says. */
export interface Look {
  struck?: boolean;
  raised?: boolean;
  /** The address that it leads to. */
  link?: string;
}

/** What a paragraph is, if it is more than text. */
export interface Outline {
  /** A heading's level, from 1. */
  level?: number;
  /** A list item's depth, from 0. */
  depth?: number;
  marker?: string;
}

const DEEPEST_HEADING = 6;

/** Collects the runs of one paragraph after another. */
export class Line {
  #runs: (Look & { text: string })[] = [];

  add(text: string, look: Look = {}): void {
    if (text === '') return;
    const last = this.#runs.at(-1);
    if (last && !last.struck === !look.struck && !last.raised === !look.raised && last.link === look.link)
      last.text += text;
    else this.#runs.push({ text, struck: look.struck, raised: look.raised, link: look.link });
  }

  /** Ends the paragraph. One without text gives no block. */
  take({ level, depth, marker }: Outline = {}): FoundBlock[] {
    const links: Link[] = [];
    let text = '';
    let before = '';
    for (const run of this.#runs) {
      const raised = run.raised ? superscript(run.text) : run.text;
      const shown = run.struck ? struck(raised) : raised;
      if (run.link) links.push({ text: shown, target: run.link, after: before });
      text += shown;
      before = (before + shown).slice(-LINK_CONTEXT);
    }
    this.#runs = [];
    if (!/\S/.test(text)) return [];
    const linked = links.length > 0 && { links };
    if (level) {
      const numbered = marker ? `${marker} ${text}` : text;
      return [{ kind: 'heading', level: Math.min(level, DEEPEST_HEADING), text: numbered, ...linked }];
    }
    if (depth === undefined) return [{ kind: 'paragraph', text, ...linked }];
    return [{ kind: 'list-item', depth, ...(marker && { marker }), text, ...linked }];
  }
}

/** A list's label as a block's marker. A bullet, which has no letter or digit, is none. */
export function markerOf(label: string): string | undefined {
  const marker = label.trim();
  return /[\p{L}\p{N}]/u.test(marker) && !/^[o§·Øü]$/.test(marker) ? marker : undefined;
}
