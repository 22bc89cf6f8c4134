import { posix } from 'node:path';
import { Refusal } from '../../../core/errors.ts';
import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { withoutBoxes } from '../../../layout/shown.ts';
import { paragraph, plainText, withRole } from '../blocks.ts';
import type { OfficePackage, Relationship } from '../package.ts';
import type { OfficeReading } from '../reading.ts';
import { attribute, descendants, type XmlElement } from '../xml.ts';
import type { Figure } from './figure.ts';

/** In square inches, as displayed. */
const LARGEST_LOGO = 5;
const SMALLEST_PAGE = 24;
/** A scan that is shown as a thumbnail still weighs more than this. */
const HEAVIEST_ICON = 30_000;
/** The smaller a picture is shown, the more writing it needs to be more than a logo. */
const FEWEST_LETTERS = { page: 5, figure: 30, logo: 200 };
/** Less than this, read with little confidence, is the texture of a photograph. */
const NOISE = { characters: 100, confidence: 0.6 };

export const FORMATS_WITHOUT_PIXELS = /\.(?:emf|wmf|emz|wmz|svg|pict|pct|eps|pdf)$/i;
/** What programs fill in as alternative text: a file name, an address, or a guess at the subject. */
const GENERATED_DESCRIPTION = /^\S*$|\.\w{3,4}$|^[a-z]:\\|\n\s*\n|automatically generated|AI-generated/i;

/** A picture's text by OCR, if it shows writing, or else what its author says it shows. Each picture is read once. */
export async function readPicture(figure: Figure, part: string, reading: OfficeReading): Promise<FoundBlock[]> {
  const { office } = reading;
  const { element, area = LARGEST_LOGO, description = '' } = figure;
  const described = GENERATED_DESCRIPTION.test(description.trim())
    ? []
    : withRole('figure', [paragraph(`Picture: ${description}`)]);
  const picture = await sourceOfPicture(element, part, office);
  if (!picture) return described;
  const name = posix.basename(picture.target);
  const isSmall = area < LARGEST_LOGO;
  const leaveUnread = (why: string): FoundBlock[] => {
    if (!isSmall) reading.report('unread-image', `The picture ${name} was not read, and may show text. ${why}`);
    return described;
  };

  if (picture.external) return leaveUnread('The file only links to it: embed it.');
  if (FORMATS_WITHOUT_PIXELS.test(name))
    return leaveUnread('It is a vector drawing: export the file as PDF to read it.');
  if (office.wasOpened(picture.target)) return [];
  if (isSmall && (office.sizeOf(picture.target) ?? 0) < HEAVIEST_ICON) return described;
  const bytes = await office.bytes(picture.target);
  try {
    const { countLetters } = await import('../../image/count-letters.ts');
    const { openImage } = await import('../../image/open-image.ts');
    const { pages } = await openImage(bytes, reading.context.settings);
    const letters = await countLetters(await pages[0]!());
    reading.context.progress();
    if (letters < FEWEST_LETTERS[isSmall ? 'logo' : area < SMALLEST_PAGE ? 'figure' : 'page']) return described;
    const blocks = await recognise(bytes, name, reading);
    if (blocks) return [...described, ...blocks];
    const isFullPage = area >= SMALLEST_PAGE && letters >= FEWEST_LETTERS.logo;
    return isFullPage
      ? leaveUnread('OCR found nothing legible in it: it may be handwriting or a poor scan.')
      : described;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return leaveUnread(error.message);
  }
}

export async function sourceOfPicture(
  element: XmlElement,
  part: string,
  office: OfficePackage,
): Promise<Relationship | undefined> {
  const id =
    attribute(element, 'r:embed') ||
    attribute(element, 'r:id') ||
    attribute(element, 'o:relid') ||
    attribute(element, 'r:link') ||
    attribute(descendants(element, 'asvg:svgBlip')[0], 'r:embed');
  return (await office.relationships(part)).get(id ?? '');
}

/** Undefined where OCR finds nothing legible. */
async function recognise(bytes: Buffer, name: string, reading: OfficeReading): Promise<FoundBlock[] | undefined> {
  const { context } = reading;
  if (!context.settings.ocr.enable) {
    reading.noteScan('unread');
    reading.report(
      'needs-ocr',
      `The picture ${name} seems to show text, and OCR is turned off. Set ocr.enable to read it.`,
    );
    return [];
  }
  if (!context.pages.askForOcr()) return [];
  const { recognisePage } = await import('../../ocr/recognise-page.ts');
  const { blocks, confidence, issue } = await recognisePage(bytes, context);
  context.progress();
  const { length } = plainText(blocks).trim();
  if (length === 0 || (length < NOISE.characters && confidence < NOISE.confidence)) return undefined;
  reading.noteScan(confidence);
  if (issue) reading.report(issue.code, `In the picture ${name}: ${issue.message}`);
  return withoutBoxes(blocks);
}
