import { UsageError } from '../../../core/errors.ts';
import { folderOf, pullModel } from '../../../core/model-files.ts';
import { EMBEDDING_MODEL_NAMES } from '../../../core/search-index.ts';
import { pullLanguage } from '../../../ocr/languages/pull.ts';
import { EMBEDDING_MODELS } from '../../../search/models.ts';
import { EXIT } from '../../exit.ts';
import type { Run } from '../../program.ts';
import { printable } from '../../terminal.ts';

const OCR_PREFIX = 'ocr-';

export const run: Run = async (given, _options, settings) => {
  const names = given.map((word) => word.toLowerCase());
  const embeddingOf = (name: string) => EMBEDDING_MODEL_NAMES.find((known) => known === name);
  const unknown = names.find((name) => !embeddingOf(name) && !name.startsWith(OCR_PREFIX));
  if (unknown !== undefined) {
    const choices = `${EMBEDDING_MODEL_NAMES.join(', ')}, or an OCR language such as ${OCR_PREFIX}tur`;
    throw new UsageError(`There is no model "${printable(unknown)}". Choose from ${choices}.`);
  }
  for (const name of names.length > 0 ? names : [settings.indexing.model]) {
    const embedding = embeddingOf(name);
    if (embedding) {
      await pullModel(EMBEDDING_MODELS[embedding], settings, { verify: true });
      console.log(`${name}: ${folderOf(EMBEDDING_MODELS[embedding], settings)}`);
    } else {
      console.log(`${name}: ${await pullLanguage(name.slice(OCR_PREFIX.length), settings.models.dir)}`);
    }
  }
  return EXIT.done;
};
