import type { Block, ReadContext, ReadDocument, ReadPage } from '../reader.ts';
import { OfficePackage } from './package.ts';
import { attribute, descendants } from './xml.ts';

export async function readPptx(bytes: Buffer, context: ReadContext): Promise<ReadDocument> {
  const office = await OfficePackage.open(bytes, context);
  const main = await office.mainPart('ppt/presentation.xml');
  const relationships = await office.relationships(main);
  const pages: ReadPage[] = [];
  for (const entry of descendants(await office.xml(main), 'p:sldId')) {
    const slide = await office.xml(relationships.get(attribute(entry, 'r:id') ?? '')?.target ?? '');
    const blocks = descendants(slide, 'a:p').map((paragraph): Block => {
      const runs = descendants(paragraph, 'a:t', 'a:br');
      return { kind: 'paragraph', text: runs.map((run) => (run.name === 'a:br' ? '\n' : run.text)).join('') };
    });
    pages.push({ number: pages.length + 1, method: 'text', blocks });
  }
  return { pages, properties: {}, issues: [] };
}
