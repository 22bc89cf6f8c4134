import type { Settings } from '../core/settings.ts';
import { NEEDS_TEXT, type StepName } from '../core/step-state.ts';
import type { DocumentState } from '../store/store.ts';

/** The steps to run for a document, in order: those that are asked for, have no outcome, and can have their input. */
export function dueSteps(
  document: DocumentState,
  { steps, maxFileSize }: Pick<Settings, 'steps' | 'maxFileSize'>,
  force = false,
): StepName[] {
  if (!document.isCurrent || document.size > maxFileSize) return [];
  const open = steps.filter((step) => force || !document.outcomes[step]);
  const willHaveText = open.includes('text-extraction') || document.outcomes['text-extraction']?.state === 'Succeeded';
  return open.filter((step) => willHaveText || !NEEDS_TEXT.includes(step));
}
