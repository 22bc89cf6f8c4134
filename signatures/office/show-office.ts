import { FORMATS_WITHOUT_PIXELS } from '../../formats/office/drawing/picture.ts';
import { checkPageCount } from '../../formats/office/limits.ts';
import { OfficePackage } from '../../formats/office/package.ts';
import { child, children, numberAttribute } from '../../formats/office/xml.ts';
import type { SignatureContext } from '../findings.ts';
import type { Mark } from '../handwritten/detector.ts';
import { blankLinesOfParagraphs, type SignedAt } from '../lines/written-lines.ts';
import type { Searched, ShowFile, Surface } from '../shown-file.ts';
import { listedParts, mainPartOf, sheetsOf, type PagePart } from './parts.ts';
import { picturesIn, searchPicture } from './pictures.ts';
import { picturesOfSlide, type SlidePicture } from './slide-pictures.ts';
import { paragraphsOf } from './word-paragraphs.ts';

/** 10 by 7.5 inches. */
const USUAL_SLIDE = { width: 9_144_000, height: 6_858_000 };

/** The pictures of one file. One that is shown many times, such as a logo, is searched once. */
class Gallery {
  readonly #surfaces: Surface[] = [];
  readonly #searches = new Map<string, Promise<Mark[]>>();
  readonly #office: OfficePackage;
  readonly #context: SignatureContext;

  constructor(office: OfficePackage, context: SignatureContext) {
    this.#office = office;
    this.#context = context;
  }

  get surfaces(): Surface[] {
    return this.#surfaces.toReversed();
  }

  add(page: number, picture: SlidePicture, onSigned?: () => void): void {
    const { source, area, crop, onSlide } = picture;
    const search = async (): Promise<Searched> => {
      const key = JSON.stringify([source, area, crop]);
      if (!this.#searches.has(key)) this.#searches.set(key, searchPicture(picture, this.#office, this.#context));
      const marks = await this.#searches.get(key)!;
      if (marks.length > 0) onSigned?.();
      return {
        marks: marks.map(({ box, score }) =>
          onSlide ? { page, box: onSlide(box), score } : { page, box, score, picture: source },
        ),
      };
    };
    this.#surfaces.push({ page, search });
  }

  /** A damaged slide or sheet costs only itself. */
  async addPages(pages: PagePart[], picturesOf: (part: string) => Promise<SlidePicture[]>): Promise<void> {
    for (const { part, page } of pages) {
      const pictures = picturesOf(part);
      await pictures.then(
        (all) => all.forEach((picture) => this.add(page, picture)),
        () => this.#surfaces.push({ page, search: () => pictures.then(() => ({ marks: [] })) }),
      );
      this.#context.progress();
    }
  }
}

const noLines = () => Promise.resolve([]);

export const showDocx: ShowFile = async (bytes, context, work) => {
  const office = await OfficePackage.open(bytes, context);
  const gallery = new Gallery(office, context);
  const main = await mainPartOf(office, 'DOCX');
  for (const margin of [...(await office.related(main, 'header')), ...(await office.related(main, 'footer'))]) {
    if ((await office.related(margin, 'image')).length === 0) continue;
    const pictures = await picturesIn(await office.xml(margin, undefined, { inkAsPicture: true }), margin, office);
    // A vector drawing there is a letterhead, and would leave every letter unchecked.
    for (const picture of pictures) if (!FORMATS_WITHOUT_PIXELS.test(picture.source)) gallery.add(1, picture);
  }

  const paragraphs = await paragraphsOf(main, office);
  const signed: SignedAt[] = [];
  for (const [index, { page, drawings }] of paragraphs.entries()) {
    for (const drawing of drawings) {
      for (const picture of await picturesIn(drawing.element, main, office))
        gallery.add(page, picture, () => signed.unshift({ index, drawing }));
    }
  }
  return work({
    surfaces: gallery.surfaces,
    blankLines: () => Promise.resolve(blankLinesOfParagraphs(paragraphs, signed)),
  });
};

export const showXlsx: ShowFile = async (bytes, context, work) => {
  const office = await OfficePackage.open(bytes, context);
  const gallery = new Gallery(office, context);
  const sheets = await sheetsOf(office);
  checkPageCount(sheets.length, 'sheets', context.settings.maxPages);
  await gallery.addPages(sheets, async (sheet) => {
    const [drawing] = await office.related(sheet, 'drawing');
    return drawing ? picturesIn(await office.xml(drawing, undefined, { inkAsPicture: true }), drawing, office) : [];
  });
  return work({ surfaces: gallery.surfaces, blankLines: noLines });
};

export const showPptx: ShowFile = async (bytes, context, work) => {
  const office = await OfficePackage.open(bytes, context);
  const gallery = new Gallery(office, context);
  const main = await mainPartOf(office, 'PPTX');
  const presentation = await office.xml(main);
  const slides = await listedParts(children(child(presentation, 'p:sldIdLst'), 'p:sldId'), main, office);
  checkPageCount(slides.length, 'slides', context.settings.maxPages);
  const [width, height] = ['cx', 'cy'].map((side) => numberAttribute(child(presentation, 'p:sldSz'), side));
  await gallery.addPages(slides, (slide) =>
    picturesOfSlide(slide, width && height ? { width, height } : USUAL_SLIDE, office),
  );
  return work({ surfaces: gallery.surfaces, blankLines: noLines });
};
