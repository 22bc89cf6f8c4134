// The fields that `docai convert` gives. With no database there is only the shipped classifier, and no lesson.
import { classify } from '../classifier/classify.ts';
import { classifyPacket } from '../classifier/packets/parts.ts';
import { loadShippedModel } from '../classifier/shipped-model.ts';
import { asShown, mayBePacket } from '../core/classification.ts';
import { contentOf, type Extraction } from '../core/extraction.ts';
import type { PartField } from '../core/fields.ts';
import { readDefinitions } from '../fields/definitions.ts';
import { readExact } from '../fields/exact/read-exact.ts';
import { extractFields } from '../fields/extract-fields.ts';
import { mayHoldExactData, partsOf } from '../fields/parts.ts';
import type { ConversionRequest } from './conversion.ts';

export async function fieldsOfConverted(
  { fileType, properties, pages }: Extraction,
  { bytes, fileName, settings, fieldsFile }: ConversionRequest,
  progress: () => void,
): Promise<PartField[]> {
  const model = await loadShippedModel();
  const classification = mayBePacket(fileType, pages)
    ? classifyPacket(model, pages)
    : classify(model, contentOf(pages));
  const parts = partsOf(asShown(classification));
  const exact = mayHoldExactData(fileType, properties)
    ? await readExact({ bytes, fileName, fileType, properties, settings }, progress)
    : undefined;
  const { fields: definitions } = await readDefinitions(fieldsFile);
  return extractFields({ pages, parts, exact, definitions }, progress).fields;
}
