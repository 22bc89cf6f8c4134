import { seededRandom, shuffled, type Random } from '../../classifier/random.ts';

export class Dice {
  readonly #random: Random;

  constructor(seed: number) {
    this.#random = seededRandom(seed);
  }

  chance(share: number): boolean {
    return this.#random() < share;
  }

  /** Both ends are included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.#random() * (high - low + 1));
  }

  of<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)]!;
  }

  /** One of the alternatives that "|" separates. */
  say(alternatives: string): string {
    return this.of(alternatives.split('|'));
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return shuffled(items, this.#random);
  }

  digits(count: number): string {
    return Array.from({ length: count }, (_, at) => this.between(at === 0 ? 1 : 0, 9)).join('');
  }

  /** A made-up name, so that the model can learn none. */
  name(): string {
    const syllables = Array.from({ length: this.between(1, 2) }, () => this.say('ba|ri|mon|ke|lu|dra|vi|no|gel|zu'));
    return this.say('Al|Bre|Cor|Dun|El|Fen|Gro|Hal|Jor|Kes|Lin|Mor|Ner|Os|Pel|Rav|Sil|Tor|Ul|Wen') + syllables.join('');
  }

  day(): Date {
    return new Date(Date.UTC(this.between(2012, 2030), 0, this.between(1, 365)));
  }
}

export const daysAfter = (day: Date, days: number): Date => new Date(day.getTime() + days * 86_400_000);
export const isoOf = (day: Date): string => day.toISOString().slice(0, 10);

const formats = new Map<string, Intl.DateTimeFormat>();

export function printedDate(day: Date, locale: string, month: 'long' | 'short' | '2-digit'): string {
  const key = `${locale} ${month}`;
  const options = { timeZone: 'UTC', year: 'numeric', month, day: month === '2-digit' ? month : 'numeric' } as const;
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(locale, options));
  return formats.get(key)!.format(day);
}
