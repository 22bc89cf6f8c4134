import { createHash } from 'node:crypto';
import { groupBy } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import type { Example } from './example.ts';
import { listed } from './forgetting.ts';
import { labelNamed } from './labels.ts';
import { tokensOf } from './tokens.ts';

/** A correction has the name of its file. */
export type Given = Example & { name?: string };

const MAX_EXAMPLES = 20_000;

/** Equal for texts that a model cannot tell apart, such as two that differ only in their numbers. */
export const digestOf = (text: string): string =>
  createHash('sha256').update(tokensOf(text).join(' ')).digest('base64url').slice(0, 12);

/** Each text once, or copies would be tested on each other. The last of them counts, and the warnings name the others. */
export function distinct(given: Given[], known: string[]): { examples: Given[]; warnings: string[] } {
  const names = [...known];
  const hasText = ({ text }: Given) => tokensOf(text).length > 0;
  const labelled = given.filter(hasText).map((example) => {
    const label = labelNamed(example.label, names);
    if (!names.includes(label)) names.push(label);
    return { ...example, label, origin: digestOf(example.text) };
  });
  const groups = [...groupBy(labelled, ({ origin }) => origin).values()];
  if (groups.length === 0)
    throw new UsageError(
      'There is nothing to learn from. Give a folder that has a subfolder of documents for each label.',
    );
  if (groups.length > MAX_EXAMPLES)
    throw new UsageError(
      `There are ${groups.length} examples, and training takes ${MAX_EXAMPLES}. A few hundred for each label are enough.`,
    );

  const textless = given.flatMap((example) => (example.name && !hasText(example) ? [example.name] : []));
  const warnings = [
    ...(textless.length > 0
      ? [`These corrections are left out, because their files have no text: ${listed(textless)}.`]
      : []),
    ...groups.flatMap(warningsOn),
  ];
  return { examples: groups.map((alike) => alike.at(-1)!), warnings: [...new Set(warnings)] };
}

function warningsOn(alike: Given[]): string[] {
  const [{ label, name }, others] = [alike.at(-1)!, alike.slice(0, -1)];
  const contrary = others.filter((other) => other.label !== label);
  if (!name)
    return contrary.map((other) => `The same text is filed as ${other.label} and as ${label}. It counts as ${label}.`);
  const copies = others.flatMap((other) => (other.label === label && other.name) || []);
  const overruled = contrary.map((other) => `${other.name ?? 'an example in the folder'} (${other.label})`);
  return [
    copies.length > 0 && `These corrections have the wording of ${name}, and count as one with it: ${listed(copies)}.`,
    overruled.length > 0 &&
      `${name} was last corrected to ${label}. These have its wording and another label, and are left out: ${listed(overruled)}.`,
  ].filter((warning) => warning !== false);
}
