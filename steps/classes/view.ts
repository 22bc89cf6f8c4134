// What later steps can read of the result of classification.
import { asShown, type ShownClasses } from '../../core/classification.ts';
import type { ResultView } from '../step.ts';

export const CLASSES: ResultView<ShownClasses> = {
  step: 'classification',
  ofResult: asShown,
  load: (store, key) => store.shownClasses(key),
};
