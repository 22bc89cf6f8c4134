import type { DocumentKey } from '../../core/document.ts';
import { keyOf, type ExactData, type FoundFields, type PartField } from '../../core/fields.ts';
import { toJson } from '../json.ts';
import { itemsOf, newSetId, readSlices, slicesOf, writeSlices } from '../slices.ts';
import type { Store } from '../store.ts';
import type { ResultStorage } from './storage.ts';

/** Later steps are given how many fields were found, and read them from the view. */
export const fieldResult: ResultStorage<FoundFields> = {
  async write(result, { store, key, stamp, canWait }) {
    const { fields = [], exact } = result ?? {};
    const slices = [
      ...slicesOf(
        'fields',
        fields.map((field) => toJson({ key: keyOf(field), ...field })),
      ),
      ...slicesOf('exact', exact ? [toJson(exact)] : []),
    ];
    const set = { key, id: newSetId(), stamp };
    await writeSlices(store, set, slices, canWait);
    const number = fields.find(({ name }) => name === 'invoice_number')?.value ?? '';
    return {
      field_set: [stamp, set.id, slices.length, fields.length, fields.filter(({ doubt }) => doubt).map(keyOf), number],
    };
  },
  shown: `concat('{"fields":', toString(field_set.4), ',"doubtful":', toString(length(field_set.5)), '}')`,
  copy: {
    select: '(field_set.2, field_set.3)',
    async load([id, count]: [number, number], store: Store, key: DocumentKey) {
      const [slices = []] = count > 0 ? await readSlices(store, ['fields', 'exact'], [{ key, id }]) : [];
      if (slices.length !== count) return undefined;
      return { fields: itemsOf<PartField>('fields', slices), exact: itemsOf<ExactData>('exact', slices)[0] };
    },
  },
};
