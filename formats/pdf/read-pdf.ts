import { layOutPage } from '../layout/lay-out-page.ts';
import type { Reader } from '../reader.ts';
import { placedPagesOf } from './placed-pages.ts';

export const readPdf: Reader = async (bytes) => {
  const placed = await placedPagesOf(bytes);
  const pages = placed.map((page, index) => ({ number: index + 1, method: 'text' as const, blocks: layOutPage(page) }));
  return { pages, properties: { pages: pages.length }, issues: [] };
};
