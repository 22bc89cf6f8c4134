import { Refusal } from './errors.ts';

const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
const PREFIXES = 'kmgt';

/** Reads `1048576`, `200MiB`, Kubernetes' `200Mi` and the decimal `200 MB`. NaN for anything else. */
export function parseSize(text: string): number {
  const [, amount, prefix, binary] = /^(\d+(?:\.\d+)?(?:e\+\d+)?) ?(?:([kmgt])(i)?)?b?$/i.exec(text.trim()) ?? [];
  const power = prefix ? PREFIXES.indexOf(prefix.toLowerCase()) + 1 : 0;
  return Math.round(Number(amount) * (binary ? 1024 : 1000) ** power);
}

export function formatSize(bytes: number): string {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${UNITS[power]}`;
}

export function tooLarge(size: number, limit: number): Refusal {
  return new Refusal(
    'too-large',
    `The file has ${formatSize(size)}, and the limit is ${formatSize(limit)}. ` +
      'Split it, or raise the limit (--max-file-size, or maxFileSize in the chart) and run it again (ingest --force).',
  );
}
