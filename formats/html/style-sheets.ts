import { parse as parseCss, type CssAtRuleAST } from '@adobe/css-tools';
import { compile } from 'css-select';
import { parse as parseSelectors, SelectorType, isTraversal, type Selector } from 'css-what';
import type { Element, Node } from './tree.ts';

export type Style = Partial<Record<string, string>>;
type Declaration = [property: string, value: string];

interface Rule {
  matches(element: Element): boolean;
  /** The rule with the greater rank wins: its specificity, and then its place. */
  rank: number;
  declarations: Declaration[];
}

/** The properties that decide whether and how text shows. No other is kept. */
const RELEVANT =
  /^(?:display|visibility|opacity|color|background(?:-color|-image)?|font(?:-size)?|(?:max-)?height|overflow(?:-y)?|position|left|top|text-indent|clip|white-space|vertical-align|text-decoration(?:-line)?|list-style(?:-type)?)$/;
const IMPORTANT = /!\s*important$/;
/** In pixels. A page is read as a desktop's browser shows it. */
const WINDOW_WIDTH = 1280;
const PIXELS_PER_EM = 16;
const PLACES = 1e6;

/** The cascade of a page's own style sheets, for the few properties that matter to its text. */
export class StyleSheets {
  /** By the id, class or name that an element needs, so that each is held against only a few rules. */
  readonly #rules = new Map<string, Rule[]>();
  #count = 0;

  add(css: string, media = ''): void {
    // Word and old mail programs hide a style sheet from older browsers in a comment.
    if (appliesOnScreen(media)) this.#add(parseCss(css.replace(/<!--|-->/g, ''), { silent: true }).stylesheet.rules);
  }

  styleOf(element: Element): Style {
    const { id, class: classes = '', style: inline = '' } = element.attribs;
    const keys = ['*', element.name, `#${id}`, ...classes.split(/\s+/).map((name) => `.${name}`)];
    const declarations = (this.#count === 0 ? [] : keys)
      .flatMap((key) => this.#rules.get(key)?.filter((rule) => rule.matches(element)) ?? [])
      .sort((a, b) => a.rank - b.rank)
      .flatMap((rule) => rule.declarations)
      .concat(relevant(inline.split(';').map((each) => each.split(/:(.*)/s, 2) as Declaration)));
    const style: Style = {};
    for (const [property, value] of declarations) if (!IMPORTANT.test(value)) style[property] = value;
    for (const [property, value] of declarations)
      if (IMPORTANT.test(value)) style[property] = value.replace(IMPORTANT, '').trim();
    return style;
  }

  #add(rules: readonly (CssAtRuleAST | { type: unknown })[]): void {
    for (const rule of rules as CssAtRuleAST[]) {
      if ('selectors' in rule && !('rules' in rule) && String(rule.type) === 'rule') {
        const declarations = relevant(
          rule.declarations.flatMap((each): Declaration[] => ('property' in each ? [[each.property, each.value]] : [])),
        );
        if (declarations.length > 0) for (const selector of rule.selectors) this.#addRule(selector, declarations);
      } else if ('media' in rule ? appliesOnScreen(rule.media) : 'layer' in rule || 'supports' in rule) {
        this.#add(('rules' in rule && rule.rules) || []);
      }
    }
  }

  #addRule(selector: string, declarations: Declaration[]): void {
    let tokens: Selector[];
    let matches: Rule['matches'];
    try {
      [tokens = []] = parseSelectors(selector);
      matches = compile<Node, Element>(selector);
    } catch {
      // A browser too skips a selector that it does not know. Those of pseudo-elements end here as well.
      return;
    }
    const key = keyOf(tokens.slice(tokens.findLastIndex(isTraversal) + 1));
    const rank = tokens.reduce((sum, token) => sum + weightOf(token), 0) * PLACES + this.#count++;
    const rules = this.#rules.get(key) ?? [];
    rules.push({ matches, rank, declarations });
    this.#rules.set(key, rules);
  }
}

function relevant(declarations: readonly Declaration[]): Declaration[] {
  return declarations
    .map(([property, value = '']): Declaration => [property.trim().toLowerCase(), value.trim().toLowerCase()])
    .filter(([property, value]) => value !== '' && RELEVANT.test(property));
}

function keyOf(compound: readonly Selector[]): string {
  for (const token of compound) {
    if (token.type !== SelectorType.Attribute || token.ignoreCase !== 'quirks') continue;
    return `${token.name === 'id' ? '#' : '.'}${token.value}`;
  }
  return compound.find((token) => token.type === SelectorType.Tag)?.name.toLowerCase() ?? '*';
}

function weightOf(token: Selector): number {
  if (token.type === SelectorType.Attribute) return token.name === 'id' ? 10_000 : 100;
  return token.type === SelectorType.Pseudo ? 100 : Number(token.type === SelectorType.Tag);
}

function appliesOnScreen(media: string): boolean {
  const holds = (condition: string): boolean => {
    const [, bound, size, unit] =
      /^\(\s*(min|max)-(?:device-)?width\s*:\s*([\d.]+)(px|r?em)\s*\)$/.exec(condition) ?? [];
    if (!bound) return /^(?:only )?(?:screen|all)$|^$/.test(condition);
    const width = Number(size) * (unit === 'px' ? 1 : PIXELS_PER_EM);
    return bound === 'min' ? WINDOW_WIDTH >= width : WINDOW_WIDTH <= width;
  };
  const queries = media.toLowerCase().split(',');
  return queries.some((query) => query.split(/\band\b/).every((condition) => holds(condition.trim())));
}
