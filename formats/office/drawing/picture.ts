import { posix } from 'node:path';
import { Refusal } from '../../../core/errors.ts';
import { clipped, fromBox } from '../../../core/geometry.ts';
import type { Box } from '../../../core/page-model.ts';
import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { withoutBoxes } from '../../../layout/shown.ts';
import { paragraph, withRole } from '../blocks.ts';
import type { OfficePackage, Relationship } from '../package.ts';
import type { OfficeReading, Reading } from '../reading.ts';
import type { Figure } from './figure.ts';
import { attribute, child, descendants, type XmlElement } from '../xml.ts';

/** In square inches, as displayed. A smaller picture that cannot be opened is not worth an issue. */
export const LARGEST_LOGO = 5;
const SIDES = ['left', 'top', 'right', 'bottom'];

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
  const shown = cropOf(element, figure.fill);
  if (!reading.isNewPicture(`${picture.target} ${shown.join()}`)) return [];
  const bytes = await office.bytes(picture.target);
  try {
    return [...described, ...((await recognise(bytes, shown, name, reading)) ?? [])];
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

/** The part of a picture that is shown. It may reach beyond the picture's edges. */
export function cropOf(picture: XmlElement, fill: XmlElement | undefined): Box {
  const [left = 0, top = 0, right = 0, bottom = 0] = SIDES.map((side) => {
    const older = attribute(picture, `crop${side}`);
    const text = older ?? attribute(child(fill, 'a:srcRect'), side[0]!) ?? '';
    const whole = text.endsWith('%') ? 100 : text.endsWith('f') ? 65_536 : older ? 1 : 100_000;
    return Number.parseFloat(text) / whole || 0;
  });
  return left + right < 1 && top + bottom < 1 ? [left, top, 1 - right, 1 - bottom] : [0, 0, 1, 1];
}

/** Undefined where the picture shows no text. */
export async function recognise(
  bytes: Buffer,
  shown: Box,
  name: string,
  reading: Reading,
): Promise<FoundBlock[] | undefined> {
  const { context } = reading;
  const [{ crop }, { openImage }, { EmbeddedPicture, layOutPicture }] = await Promise.all([
    import('../../../core/grey-image.ts'),
    import('../../image/open-image.ts'),
    import('../../ocr/embedded-picture.ts'),
  ]);
  const whole = await (await openImage(bytes, context.settings)).pages[0]!();
  const window = clipped(fromBox(shown, whole), whole);
  const picture =
    window.x0 < window.x1 && window.y0 < window.y1 && (await EmbeddedPicture.withText(crop(whole, window), context));
  context.progress();
  if (!picture) return undefined;
  if (!context.settings.ocr.enable) {
    reading.noteScan('unread');
    reading.report(
      'needs-ocr',
      `The picture ${name} seems to show text, and OCR is turned off. Set ocr.enable to read it.`,
    );
    return undefined;
  }
  if (!context.pages.askForOcr()) return undefined;
  const read = layOutPicture(await picture.read());
  if (!read) return undefined;
  reading.noteScan(read.confidence);
  for (const { code, message } of read.issues) reading.report(code, `In the picture ${name}: ${message}`);
  return withoutBoxes(read.blocks);
}
