import { formatCount } from '../counters.ts';
import { attribute, child, children, numberAttribute, type XmlElement } from '../xml.ts';
import { isOn, numberSetting, setting, type ParagraphStyle, type Styles } from './styles.ts';

interface Level {
  start: number;
  format: string;
  /** Such as `%1.%2)`. */
  pattern: string;
  /** It starts again after an item of one of this many outer levels. */
  restartsAfter: number;
  /** Legal numbering shows outer levels in digits: Article IV, then 4.1. */
  allInDigits: boolean;
  styleId?: string;
}

interface List {
  /** Lists with one definition count on from each other. */
  definition: XmlElement;
  levels: (Level | undefined)[];
  /** The levels that start again where this list first has an item of theirs. */
  restarts: number[];
}

export type Lists = ReadonlyMap<string | undefined, List>;

export interface ListPlace {
  depth: number;
  /** A bullet has none. */
  marker?: string;
}

const LEVELS = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/** By `w:numId`. */
export function readLists(root: XmlElement | undefined, styles: Styles): Lists {
  const byId = (name: string, id: string): Map<string | undefined, XmlElement> =>
    new Map(children(root, name).map((element) => [attribute(element, id), element]));
  const definitions = byId('w:abstractNum', 'w:abstractNumId');
  const instances = byId('w:num', 'w:numId');
  const definitionOf = (instance: XmlElement | undefined): XmlElement | undefined =>
    instance && definitions.get(setting(instance, 'w:abstractNumId'));
  const atLevel = (parent: XmlElement, name: string, depth: number): XmlElement | undefined =>
    children(parent, name).find((element) => (numberAttribute(element, 'w:ilvl') ?? 0) === depth);

  const lists = new Map<string | undefined, List>();
  for (const [id, instance] of instances) {
    const own = definitionOf(instance);
    // A definition may only point to a list style, whose own list has the levels.
    const listStyle = setting(own, 'w:numStyleLink');
    const definition = (listStyle ? definitionOf(instances.get(styles.get(listStyle).listId)) : undefined) ?? own;
    if (!definition) continue;
    const overrides = LEVELS.map((depth) => atLevel(instance, 'w:lvlOverride', depth));
    const levels = overrides.map((override, depth) => {
      const element = child(override, 'w:lvl') ?? atLevel(definition, 'w:lvl', depth);
      return element && readLevel(element, depth, numberSetting(override, 'w:startOverride'));
    });
    lists.set(id, {
      definition,
      levels,
      restarts: LEVELS.filter((depth) => child(overrides[depth], 'w:startOverride')),
    });
  }
  return lists;
}

function readLevel(element: XmlElement, depth: number, start: number | undefined): Level {
  return {
    start: start ?? numberSetting(element, 'w:start') ?? 0,
    format: setting(element, 'w:numFmt') ?? 'decimal',
    pattern: setting(element, 'w:lvlText') ?? '',
    restartsAfter: numberSetting(element, 'w:lvlRestart') ?? depth,
    allInDigits: isOn(element, 'w:isLgl'),
    styleId: setting(element, 'w:pStyle'),
  };
}

/** Word stores no list numbers, so they are counted here as it does when it displays them. */
export class ListCounter {
  readonly #lists: Lists;
  readonly #counts = new Map<XmlElement, (number | undefined)[]>();
  readonly #restarted = new Set<Level>();

  constructor(lists: Lists) {
    this.#lists = lists;
  }

  /** Counts a paragraph, given its properties. Undefined for one that shows neither number nor bullet. */
  next(properties: XmlElement | undefined, style: ParagraphStyle): ListPlace | undefined {
    const list = this.#lists.get(setting(properties, 'w:numPr', 'w:numId') ?? style.listId);
    if (!list) return undefined;
    const ofStyle = list.levels.findIndex((level) => level?.styleId === style.id);
    const depth = numberSetting(properties, 'w:numPr', 'w:ilvl') ?? (ofStyle >= 0 ? ofStyle : (style.listLevel ?? 0));
    const level = list.levels[depth];
    if (!level) return { depth };

    const counts = this.#count(list, level, depth);
    if (level.format === 'bullet') return { depth };
    const marker = level.pattern.replace(/%([1-9])/g, (_, digit: string) => {
      const shown = Number(digit) - 1;
      const { format = 'decimal', start = 1 } = list.levels[shown] ?? {};
      const inDigits = (level.allInDigits && format !== 'decimalZero') || format === 'bullet';
      return formatCount(counts[shown] ?? start, inDigits ? 'decimal' : format);
    });
    return marker.trim() ? { depth, marker: marker.trim() } : undefined;
  }

  #count({ definition, levels, restarts }: List, level: Level, depth: number): (number | undefined)[] {
    const counts = this.#counts.get(definition) ?? [];
    this.#counts.set(definition, counts);
    if (restarts.includes(depth) && !this.#restarted.has(level)) {
      this.#restarted.add(level);
      counts[depth] = undefined;
    }
    levels.forEach((other, at) => {
      // An outer level that was skipped counts as having had its first item.
      if (at < depth) counts[at] ??= other?.start;
      else if (at === depth) counts[at] = (counts[at] ?? level.start - 1) + 1;
      else if (depth < (other?.restartsAfter ?? at)) counts[at] = undefined;
    });
    return counts;
  }
}
