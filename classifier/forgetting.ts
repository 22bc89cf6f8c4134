// A new model is tested only on its own examples, which say nothing of the other documents. So it is tried on those too.
import { classify } from './classify.ts';
import type { Answered } from './assessment.ts';
import { classOf, NO_CLASS } from './labels.ts';
import type { ModelInUse } from './model-choice.ts';

export interface NamedText {
  name: string;
  text: string;
}

/** An answer under the first score may flip with any training. One from the second gives way only to an example like it. */
const SCORE = { firm: 0.5, sure: 0.9 };
const MOST_FORGOTTEN_SHARE = 0.02;
const NAMES_LISTED = 5;

export function listed(names: string[]): string {
  const more = names.length - NAMES_LISTED;
  return names.slice(0, NAMES_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/**
 * Says so if the new model takes the class from documents without having been taught to. `taught` has each example's
 * label with what the old model answers for it.
 */
export function whyForgetful(
  documents: NamedText[],
  old: ModelInUse,
  fresh: ModelInUse,
  taught: Answered[],
): string | undefined {
  const moves = new Set(taught.map(({ label, answer }) => `${classOf(answer)}/${classOf(label)}`));
  const taughtClasses = new Set(taught.map(({ label }) => classOf(label)).filter((name) => name !== NO_CLASS));
  // A label that is replaced on purpose is not forgotten.
  const kept = new Set(fresh.labels.map(classOf));
  const classed = documents
    .map((document) => ({ ...document, ...classify(old, document.text) }))
    .filter(({ classes: [name], score }) => score >= SCORE.firm && kept.has(name!));
  const forgotten = classed.filter(({ classes: [before], score, text }) => {
    const [after = NO_CLASS] = classify(fresh, text).classes;
    return after !== before && !moves.has(`${before}/${after}`) && (score >= SCORE.sure || !taughtClasses.has(after));
  });
  if (forgotten.length <= MOST_FORGOTTEN_SHARE * classed.length) return undefined;
  const names = forgotten.map(({ name, classes }) => `${name} (${classes[0]})`);
  return `it takes the class from ${forgotten.length} of ${classed.length} other documents: ${listed(names)}. More examples help, also of those classes`;
}
