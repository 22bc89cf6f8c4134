import { sum } from '../../core/collections.ts';
import type { DocumentKey } from '../../core/document.ts';
import { FILE_TYPE, PACKED_TABLES } from '../derived.ts';
import { toJson } from '../json.ts';
import { writeTables } from '../large-tables.ts';
import type { PackedExtraction } from '../packed-pages.ts';
import { pageModelsOf } from '../page-models.ts';
import { CHARACTERS_AT_ONCE, newSetId, writeSlices } from '../slices.ts';
import type { Store } from '../store.ts';
import type { ResultStorage } from './storage.ts';

/** Later steps are given the file's type and properties. They ask for the pages by themselves. */
export const textResult: ResultStorage<Omit<PackedExtraction, 'issues'>> = {
  async write(result, target) {
    const { store, key, stamp, fileType, canWait } = target;
    const { pages = [], slices = [], packedTables = [] } = result ?? {};
    const set = { key, id: newSetId(), stamp };
    await writeSlices(store, set, slices, canWait);
    return {
      properties: [stamp, result?.fileType ?? fileType ?? '', toJson(result?.properties ?? {})],
      page_texts: [stamp, pages.map(({ text }) => text)],
      page_facts: [stamp, pages.map((page) => toJson({ ...page, text: undefined }))],
      page_set: [stamp, set.id, slices.length],
      ...(await writeTables(packedTables, target)),
    };
  },
  isLarge: ({ pages }) => sum(pages, ({ text }) => text.length) > CHARACTERS_AT_ONCE,
  shown: `concat('{"fileType":', toJSONString(${FILE_TYPE}), ',"properties":', properties.3, '}')`,
  copy: {
    select: `(properties.1, ${PACKED_TABLES})`,
    async load([stamp, packedTables]: [number, string[]], store: Store, key: DocumentKey) {
      const [model] = await pageModelsOf(store, [key]);
      // The file may have been read again between the two queries.
      if (model?.stamp !== stamp) return undefined;
      const { fileType, properties, pages, slices } = model;
      return { fileType, properties, pages, slices, packedTables };
    },
  },
};
