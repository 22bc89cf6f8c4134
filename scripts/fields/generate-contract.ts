// Short contracts in seven languages.
import { CLAUSES } from './clauses.ts';
import { daysAfter, isoOf, printedDate, type Dice } from './dice.ts';
import type { Sample } from './sample.ts';

export function generateContract(dice: Dice, group: string): Sample {
  const wording = dice.of(CLAUSES);
  const truth: Sample['truth'] = {
    party: [],
    effective_date: [],
    end_date: [],
    term: [],
    notice_period: [],
    jurisdiction: [],
  };
  const start = dice.day();
  const dated = (days: number): [string, string] => [
    printedDate(daysAfter(start, days), wording.locale, 'long'),
    isoOf(daysAfter(start, days)),
  ];
  const lasting = (unit: number, counts: number[]): [string, string] => {
    const count = dice.of(counts);
    return [`${count} ${wording.units.split('|')[unit]}`, `P${count}${'YMD'[unit]}`];
  };
  const person = (): string => `${dice.name()} ${dice.say('||||||van den |de |De ')}${dice.name()}`;
  const party = (isPerson = dice.chance(0.25)): [string, string] => {
    const words = `${dice.name()}${dice.chance(0.5) ? dice.say(' | | & ') + dice.name() : ''}`;
    const name = isPerson
      ? person()
      : dice.chance(0.85)
        ? `${words} ${dice.say(wording.form)}`
        : `${words} ${dice.name()}`;
    return [dice.chance(0.15) ? name.toUpperCase() : name, name];
  };
  const describedParty = (): string => {
    const isPerson = dice.chance(0.35);
    const [printed, name] = party(isPerson);
    truth.party!.push(name);
    return filled(dice.say(isPerson ? wording.person : wording.company).replace('{A}', printed));
  };
  const values: Record<string, [field: string, make: () => string[]]> = {
    a: ['party', party],
    b: ['party', party],
    s: ['effective_date', () => dated(0)],
    d: ['', () => dated(-dice.between(5, 2000))],
    e: ['end_date', () => dated(dice.between(30, 2000))],
    t: ['term', () => (dice.chance(0.6) ? lasting(0, [2, 3, 5]) : lasting(1, [12, 24, 36]))],
    n: ['notice_period', () => (dice.chance(0.6) ? lasting(2, [10, 30, 60, 90]) : lasting(1, [2, 3, 6]))],
    j: ['jurisdiction', () => dice.say(wording.law).split('=')],
    p: ['', () => [describedParty()]],
    q: ['', () => [dice.say(wording.role)]],
    x: ['', () => [person()]],
    r: ['', () => [dice.say(wording.street).replace('@', dice.name()).replace('#', dice.digits(2))]],
    o: ['', () => [`${dice.chance(0.5) ? `${dice.digits(5)} ` : ''}${dice.name()}`]],
  };
  const filled = (clause: string): string =>
    clause.replace(/\{(\w)\}/g, (_, letter: string) => {
      const [field, make] = values[letter.toLowerCase()]!;
      const [printed, value] = make();
      if (field && letter === letter.toUpperCase()) truth[field]!.push(value!);
      return printed!;
    });
  const opening = dice.chance(wording.locale === 'en-US' ? 0.65 : 0.15)
    ? [dice.say(wording.opening)]
    : [`${dice.say(wording.title)}\n${dice.say(wording.preamble)}`, dice.say(wording.start)];
  const isSaid = (key: string): boolean => key !== 'others' && opening.join().includes(`{${key[0]!.toUpperCase()}}`);
  const clauses = (['end', 'term', 'notice', 'governed', 'others', 'others', 'others'] as const).filter(
    (key) => !isSaid(key) && dice.chance(0.6),
  );
  const blocks = [...opening, ...dice.shuffled(clauses).map((key) => dice.say(wording[key]))].map((clause) =>
    filled(clause)
      .split('\n')
      .map((text) => ({ kind: 'paragraph' as const, text })),
  );
  // Real contracts are long, and a clause may stand anywhere in them.
  const filler = () => ({ kind: 'paragraph' as const, text: '… '.repeat(dice.of([1, 1, 200, 1500])) });
  const page = {
    number: 1,
    text: '',
    method: 'text' as const,
    words: [],
    blocks: blocks.flatMap((clause) => [...clause, filler()]),
  };
  return { group, kind: 'contract', pages: [page], truth, origin: 'generated' };
}
