import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { append, plainText } from '../blocks.ts';
import { addMissedText, storedTexts } from '../missed-text.ts';
import type { OfficeReading } from '../reading.ts';
import { attribute, child, descendants, numberAttribute, type XmlElement } from '../xml.ts';
import { textBlocks } from './text.ts';

/** A diagram as the nested list that its text pane shows. */
export async function readSmartArt(part: string, reading: OfficeReading): Promise<FoundBlock[]> {
  const model = await reading.office.xml(part);
  const unlisted = new Map(descendants(model, 'dgm:pt').map((point) => [attribute(point, 'modelId'), point]));
  const linksFrom = new Map<string | undefined, XmlElement[]>();
  const links = descendants(model, 'dgm:cxn').filter((link) => (attribute(link, 'type') ?? 'parOf') === 'parOf');
  const order = (link: XmlElement): number => numberAttribute(link, 'srcOrd') ?? 0;
  for (const link of links.sort((a, b) => order(a) - order(b))) {
    const siblings = linksFrom.get(attribute(link, 'srcId')) ?? [];
    siblings.push(link);
    linksFrom.set(attribute(link, 'srcId'), siblings);
  }

  const blocks: FoundBlock[] = [];
  const list = (id: string | undefined, depth: number): void => {
    const point = unlisted.get(id);
    if (!point) return;
    unlisted.delete(id);
    const text = plainText(textBlocks(child(point, 'dgm:t')));
    if (text) blocks.push({ kind: 'list-item', depth, text });
    for (const link of linksFrom.get(id) ?? []) {
      // A link may have a label before its node, and one on the arrow to the next.
      for (const end of ['parTransId', 'destId', 'sibTransId']) list(attribute(link, end), text ? depth + 1 : depth);
    }
  };
  const starts = [...unlisted].filter(([, point]) => attribute(point, 'type') === 'doc');
  append(starts, [...unlisted]);
  for (const [id] of starts) list(id, 0);
  return addMissedText(blocks, storedTexts(model), part, reading);
}
