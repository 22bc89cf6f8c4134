import { sum } from '../core/collections.ts';
import type { Settings } from '../core/settings.ts';
import type { IndexCoverage } from '../store/search/coverage.ts';
import { chosenModel, EMBEDDING_MODELS } from './models.ts';

const LANGUAGES_NAMED = 5;

/** `missing` is about what a search cannot find, and `foreign` about what it finds badly. */
export function coverageWarnings(
  coverage: IndexCoverage[],
  settings: Settings,
): { missing: string[]; foreign: string[] } {
  const about = (test: (row: IndexCoverage) => boolean, warn: (documents: string, rows: IndexCoverage[]) => string) => {
    const rows = coverage.filter(test);
    const count = sum(rows, (row) => row.count);
    return count === 0 ? [] : [warn(count === 1 ? '1 document is' : `${count} documents are`, rows)];
  };
  const { name } = chosenModel(settings);
  const backfill = 'run "docai backfill indexing"';
  return {
    missing: [
      ...about(
        ({ isIndexed }) => !isIndexed,
        (documents) => `${documents} not indexed yet. If no run is under way, ${backfill}.`,
      ),
      ...about(
        ({ isIndexed, model }) => isIndexed && model !== name,
        (documents) =>
          `${documents} found by keywords only, having no vectors of ${name}. Set DOCAI_EMBEDDING_MODEL as it was, or ${backfill}.`,
      ),
    ],
    foreign: about(
      ({ model, language }) => model === EMBEDDING_MODELS.english.name && language !== 'en' && language !== '',
      (documents, rows) => {
        const languages = rows.slice(0, LANGUAGES_NAMED).map(({ language }) => language);
        return `${documents} not in English (${languages.join(', ')}), but indexed with an English model. Keywords work; for meaning, set DOCAI_EMBEDDING_MODEL=multilingual and ${backfill}.`;
      },
    ),
  };
}
