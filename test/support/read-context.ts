import { tmpdir } from 'node:os';
import type { ExtractionSettings } from '../../core/extraction.ts';
import type { ReadContext } from '../../formats/reader.ts';

export function readContext(settings: Partial<ExtractionSettings> = {}): ReadContext {
  return {
    settings: {
      maxPages: 2000,
      maxUnpackedBytes: 1024 ** 3,
      includeHidden: false,
      ocr: { enable: true, languages: [] },
      modelsDir: tmpdir(),
      ...settings,
    },
    progress() {},
  };
}
