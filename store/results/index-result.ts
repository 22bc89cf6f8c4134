import { count } from '../../core/collections.ts';
import type { EntrySet } from '../../core/search-index.ts';
import { writeEntrySet } from '../entry-sets.ts';
import { toJson } from '../json.ts';
import type { ResultStorage } from './storage.ts';

/** Later steps are given the document's profile. */
export const indexResult: ResultStorage<EntrySet> = {
  async write(set, target) {
    const { stamp } = target;
    if (!set) return { entry_set: [stamp, '', 0, ''], profile: [stamp, ''] };
    await writeEntrySet(set, target);
    return {
      entry_set: [stamp, set.id, count(set.entries, ({ kind }) => kind === 'chunk'), set.profile.date],
      profile: [stamp, toJson({ ...set.profile, model: set.model })],
    };
  },
  shown: 'profile.2',
};
