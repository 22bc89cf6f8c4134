import type { ReadDocument } from '../reader.ts';
import { append } from './blocks.ts';
import { checkPageCount } from './limits.ts';
import { textOfUnopenedParts } from './missed-text.ts';
import { Damage } from './package.ts';
import { readProperties } from './properties.ts';
import type { OfficeReading } from './reading.ts';
import { readAuthors } from './slides/comments.ts';
import { Deck } from './slides/deck.ts';
import { attribute, child, children, numberAttribute } from './xml.ts';

/** A page per slide. */
export async function readPptx(reading: OfficeReading): Promise<ReadDocument> {
  const { office, context } = reading;
  const main = await office.mainPart('ppt/presentation.xml');
  const presentation = await office.xml(main);
  if (presentation.name !== 'p:presentation') throw new Damage(`${main} is not a presentation`);
  const slides = children(child(presentation, 'p:sldIdLst'), 'p:sldId');
  checkPageCount(slides.length, 'slides', context.settings.maxPages);

  const properties = await readProperties(reading);
  const authors = await reading.attempt('The authors of comments', () => readAuthors(office, main));
  const [width, height] = ['cx', 'cy'].map((side) => numberAttribute(child(presentation, 'p:sldSz'), side));
  const deck = new Deck(reading, authors, width && height ? { width, height } : undefined);
  const pages = await reading.pages(slides, 'Slide', async (slide) =>
    deck.readSlide(await office.target(main, attribute(slide, 'r:id'))),
  );
  const last = pages.at(-1);
  if (last) append(last.blocks, await textOfUnopenedParts(reading));
  return { pages, properties, issues: reading.issues };
}
