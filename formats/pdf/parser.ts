import type { LiteParseConfig, PageOrientationCorrection, ParsedPage, ParseResult } from '@llamaindex/liteparse';

const TEXT_LAYER: Partial<LiteParseConfig> = {
  outputFormat: 'json',
  continueOnPageError: true,
  preserveVerySmallText: true,
  keepHeadersFooters: true,
  emitWordBoxes: true,
  extractLinks: false,
  extractTextMetadata: true,
  extractVectorGraphics: true,
  extractFormFields: true,
  extractAnnotations: true,
  includeComplexity: true,
};

async function parser(config: Partial<LiteParseConfig>) {
  const { LiteParse } = await import('@llamaindex/liteparse');
  return new LiteParse({ ocrEnabled: false, quiet: true, ...config });
}

export async function countPages(bytes: Buffer): Promise<number> {
  const { totalPages } = await (await parser({ maxPages: 0 })).parse(bytes);
  return totalPages;
}

/** The text layers of some pages, each turned so that most of its text is upright. A broken page is left out. */
export async function parseUpright(bytes: Buffer, numbers: number[]): Promise<UprightPage[]> {
  const { pages } = await parse(bytes, numbers);
  const turns = pages.map((page) => ({ page: page.pageNum, angle: mainAngle(page) })).filter(({ angle }) => angle);
  const turnedNumbers = turns.map(({ page }) => page);
  const turned = turns.length ? (await parse(bytes, turnedNumbers, turns)).pages : [];
  return pages.map((page) => {
    const upright = turned.find(({ pageNum }) => pageNum === page.pageNum);
    return upright ? { ...upright, angle: mainAngle(page) } : { ...page, angle: 0 };
  });
}

export type QuarterTurn = PageOrientationCorrection['angle'];

/** `angle` is how far clockwise a viewer shows the page turned. */
export type UprightPage = ParsedPage & { angle: QuarterTurn };

async function parse(bytes: Buffer, numbers: number[], turns: PageOrientationCorrection[] = []): Promise<ParseResult> {
  const config = { targetPages: numbers.join(','), maxPages: numbers.length, pageOrientationCorrections: turns };
  return (await parser({ ...TEXT_LAYER, ...config })).parse(bytes);
}

function mainAngle(page: ParsedPage): QuarterTurn {
  const characters = new Map<number, number>();
  for (const { rotation = 0, text } of page.textItems) {
    const angle = Math.round(rotation) % 360;
    characters.set(angle, (characters.get(angle) ?? 0) + text.length);
  }
  const count = (angle: QuarterTurn) => characters.get(angle) ?? 0;
  return ([0, 90, 180, 270] as const).reduce((best, angle) => (count(angle) > count(best) ? angle : best));
}
