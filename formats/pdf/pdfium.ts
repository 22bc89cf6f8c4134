import { init, type WrappedPdfiumModule } from '@embedpdf/pdfium';

/** PDFium's C interface, as its `fpdf_*.h` headers describe it. Handles and addresses are numbers, and 0 is null. */
export type Pdfium = Omit<WrappedPdfiumModule, 'pdfium'> & Memory;

interface Memory {
  /** Addresses for the results of a call: `out[0]` has room for a whole struct, the others for one number. */
  out: readonly [number, number, number, number];
  floatAt(address: number): number;
  doubleAt(address: number): number;
  integerAt(address: number): number;
  /** Valid until the next call into PDFium, which may move its memory. */
  heap(): Uint8Array;
  allocate(size: number): number;
  free(address: number): void;
  /** Calls a function that fills a buffer with a text and returns the size that it needs. */
  textOf(fill: (buffer: number, size: number) => number, encoding?: 'utf16le' | 'utf8'): string;
}

/** WebAssembly never gives memory back, so an instance that has grown past this is replaced. */
const LARGEST_KEPT_HEAP = 128 * 1024 ** 2;

let shared: Promise<Pdfium> | undefined;

export async function withPdfium<Result>(work: (pdfium: Pdfium) => Result | Promise<Result>): Promise<Result> {
  const pdfium = await (shared ??= start());
  try {
    return await work(pdfium);
  } catch (error) {
    if (isCrash(error)) shared = undefined;
    throw error;
  } finally {
    if (pdfium.heap().length > LARGEST_KEPT_HEAP) shared = undefined;
  }
}

export function isCrash(error: unknown): boolean {
  return error instanceof Error && error.name === 'RuntimeError';
}

async function start(): Promise<Pdfium> {
  const { pdfium: module, ...wrapped } = await init({ print() {}, printErr() {} });
  wrapped.PDFiumExt_Init();
  const { malloc, free } = module.wasmExports;
  const allocate = (size: number) => {
    const address = malloc(size);
    if (!address) throw new Error(`PDFium could not allocate ${size} bytes`);
    return address;
  };
  const results = allocate(32);
  const { FPDF_GetMetaText, FPDFAnnot_GetStringValue } = wrapped;
  return {
    ...wrapped,
    // The package's wrappers cost more than the calls for one character. Only those that pass a string are needed.
    ...module.wasmExports,
    FPDF_GetMetaText,
    FPDFAnnot_GetStringValue,
    out: [results, results + 8, results + 16, results + 24],
    floatAt: (address) => module.HEAPF32[address >>> 2]!,
    doubleAt: (address) => module.HEAPF64[address >>> 3]!,
    integerAt: (address) => module.HEAPU32[address >>> 2]!,
    heap: () => module.HEAPU8,
    allocate,
    free,
    textOf(fill, encoding = 'utf16le') {
      const size = fill(0, 0);
      if (size <= 0) return '';
      const buffer = allocate(size);
      fill(buffer, size);
      const text = Buffer.from(module.HEAPU8.buffer, buffer, size).toString(encoding);
      free(buffer);
      return text.replaceAll('\0', '');
    },
  };
}

/** The results of a call that fills one struct of floats. */
export function floatsOf(pdfium: Pdfium, count: number): number[] {
  const floats: number[] = [];
  for (let index = 0; index < count; index++) floats.push(pdfium.floatAt(pdfium.out[0] + 4 * index));
  return floats;
}

/** The result of a call that fills `out` with red, green, blue and opacity; none if it is fully transparent. */
export function colourOf(pdfium: Pdfium): string | undefined {
  const part = (index: 0 | 1 | 2 | 3) => pdfium.integerAt(pdfium.out[index]);
  return part(3) ? ((part(0) << 16) | (part(1) << 8) | part(2)).toString(16) : undefined;
}

/** The handles that PDFium lists by a count and a getter. */
export function listOf<Item>(count: number, itemAt: (index: number) => Item): Item[] {
  return Array.from({ length: Math.max(count, 0) }, (_, index) => itemAt(index));
}
