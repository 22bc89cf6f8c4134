import { splitWhere } from '../../../core/collections.ts';
import { FlowReading } from '../../flow/reading.ts';
import { slideBlocks, type SlideShape } from '../../flow/slide.ts';
import { paragraph } from '../../office/blocks.ts';
import { checkPageCount } from '../../office/limits.ts';
import { Damage } from '../../office/package.ts';
import { asHiddenSlide } from '../../office/slides/hidden-slide.ts';
import type { ReaderContext, ReadDocument, ReadPage } from '../../reader.ts';
import { needsPassword, tooOld, withCompoundFile } from '../compound-file.ts';
import { findRecords, PictureStore, recordAt, recordsIn, type DrawingRecord } from '../drawing.ts';
import { readSummary } from '../summary.ts';
import { shapesOf } from './shapes.ts';
import { TEXT } from './text.ts';

/** The numbers of the records ([MS-PPT]) that are read. */
const RECORD = {
  document: 0x3e8,
  slide: 0x3ee,
  slideFacts: 0x3ef,
  notes: 0x3f0,
  listedSlide: 0x3f3,
  showFacts: 0x3f9,
  pictures: 0x40b,
  text: 0xfba,
  margins: 0xfd9,
  marginFlags: 0xfda,
  list: 0xff0,
  edit: 0xff5,
  extension: 0x138b,
  comment: 0x2ee0,
};
const LIST = { slides: 0, notes: 2 };
const ENCRYPTED = 0xf3d1c4df;
const SLIDE_MARGINS = 3;
const SHOWS_FOOTER = 0x20;
const HIDDEN_FLAG = { byte: 10, bit: 0x04 };
const TEXT_OF = { author: 0, comment: 1, footer: 2 };

interface ListedSlide {
  id: number;
  record: DrawingRecord;
  outline: DrawingRecord[][];
}

/** A page per slide, with its speaker notes. */
export function readPpt(bytes: Buffer, context: ReaderContext): Promise<ReadDocument> {
  return withCompoundFile(bytes, async (file) => {
    if (file.has('Header') && !file.has('Current User')) throw tooOld('PowerPoint 95 or earlier', '.pptx');
    const user = file.stream('Current User');
    if (user.length < 20) throw tooOld('PowerPoint 95 or earlier', '.pptx');
    if (user.readUInt32LE(12) === ENCRYPTED || file.has('EncryptedSummary')) throw needsPassword();
    const { document, objectOf } = latestEdit(file.stream('PowerPoint Document'), user.readUInt32LE(16));
    const parts = recordsIn(document.data);
    const listed = (instance: number, type: number): ListedSlide[] =>
      slidesIn(
        parts.find((part) => part.type === RECORD.list && part.instance === instance),
        (id) => objectOf(id, type),
      );
    const slides = listed(LIST.slides, RECORD.slide);
    checkPageCount(slides.length, 'slides', context.settings.maxPages);
    const notes = new Map(listed(LIST.notes, RECORD.notes).map((each) => [each.id, each]));

    const reading = new FlowReading(context);
    const store = parts.find(({ type }) => type === RECORD.pictures)?.data;
    const pictures = new PictureStore(store, file.optionalStream('Pictures'), reading);
    const shapes = (slide: ListedSlide | undefined): SlideShape[] =>
      slide ? shapesOf(slide.record.data, { outline: slide.outline, pictures }) : [];
    const sharedMargins = parts.find(({ type, instance }) => type === RECORD.margins && instance === SLIDE_MARGINS);
    const pages: ReadPage[] = [];
    for (const slide of slides) {
      const first = (type: number): DrawingRecord | undefined => findRecords(slide.record.data, type)[0];
      const page = await reading.finishPage(pages.length + 1, () => {
        const margins = first(RECORD.margins) ?? sharedMargins;
        if ((findRecords(margins?.data, RECORD.marginFlags)[0]?.data[2] ?? 0) & SHOWS_FOOTER)
          reading.addMargin('footer', [paragraph(textIn(margins, TEXT_OF.footer))]);
        for (const extension of findRecords(slide.record.data, RECORD.extension))
          for (const comment of findRecords(extension.data, RECORD.comment))
            reading.addComment(textIn(comment, TEXT_OF.author), [paragraph(textIn(comment, TEXT_OF.comment))]);
        const notesId = first(RECORD.slideFacts)?.data.readUInt32LE(16) ?? 0;
        const blocks = slideBlocks(shapes(slide), shapes(notes.get(notesId)), reading);
        const isHidden = (first(RECORD.showFacts)?.data[HIDDEN_FLAG.byte] ?? 0) & HIDDEN_FLAG.bit;
        return isHidden ? asHiddenSlide(blocks, reading) : blocks;
      });
      pages.push(page);
    }
    return { pages, properties: readSummary(file), issues: reading.issues };
  });
}

/** A quick save adds to the file and leaves the old slides in it. Each edit lists where its objects are. */
function latestEdit(
  stream: Buffer,
  offset: number,
): { document: DrawingRecord; objectOf: (id: number, type: number) => DrawingRecord } {
  const offsets = new Map<number, number>();
  for (let at = offset, before = Infinity; at > 0 && at < before;) {
    const edit = recordAt(stream, at);
    if (edit.type !== RECORD.edit) throw new Damage('the list of its slides is missing');
    const { data } = recordAt(stream, edit.data.readUInt32LE(12));
    for (let entry = 0; entry + 4 <= data.length; entry += 4) {
      const bits = data.readUInt32LE(entry);
      for (let id = bits & 0xfffff, left = bits >>> 20; left > 0; id++, left--) {
        entry += 4;
        if (!offsets.has(id)) offsets.set(id, data.readUInt32LE(entry));
      }
    }
    [before, at] = [at, edit.data.readUInt32LE(8)];
  }
  const objectOf = (id: number, type: number): DrawingRecord => {
    const record = offsets.has(id) ? recordAt(stream, offsets.get(id)!) : undefined;
    if (record?.type !== type) throw new Damage('one of its slides is missing');
    return record;
  };
  return { document: objectOf(recordAt(stream, offset).data.readUInt32LE(16), RECORD.document), objectOf };
}

function slidesIn(list: DrawingRecord | undefined, recordOf: (id: number) => DrawingRecord): ListedSlide[] {
  return splitWhere(recordsIn(list?.data), (_, next) => next.type === RECORD.listedSlide).map(([listed, ...texts]) => ({
    id: listed!.data.readUInt32LE(12),
    record: recordOf(listed!.data.readUInt32LE(0)),
    outline: splitWhere(texts, (_, next) => next.type === TEXT.start),
  }));
}

function textIn(container: DrawingRecord | undefined, which: number): string {
  return (
    findRecords(container?.data, RECORD.text)
      .find(({ instance }) => instance === which)
      ?.data.toString('utf16le') ?? ''
  );
}
