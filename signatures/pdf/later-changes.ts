import { PDFArray, PDFRawStream, type PDFDict, type PDFObject } from '@cantoo/pdf-lib';
import type { LaterChanges } from '../../core/signature-report.ts';
import type { SignatureContext } from '../findings.ts';
import { allEqual } from './equal-objects.ts';
import { isWidget } from './fields.ts';
import { formChanges, type FormChanges } from './form-changes.ts';
import { entry, inherited, itemsOf, streamBytes } from './objects.ts';
import { coversPrint, looksOtherwise } from './overdrawing.ts';
import { annotationsOf, type Revision } from './revision.ts';

const MAX_WRAPPER_BYTES = 32;
const PAGE_LOOK = ['Resources', 'MediaBox', 'CropBox', 'Rotate', 'UserUnit'];

export interface Changes {
  gravest: LaterChanges;
  /** Why the change is not the ordinary course of filling in and signing. */
  problem?: string;
  /** Absent when the pages changed, since fields are then no longer compared. */
  form?: FormChanges;
}

/** Compares what a viewer shows of a signed revision with what it shows now. */
export async function laterChanges(signed: Revision, current: Revision, context: SignatureContext): Promise<Changes> {
  if (!allEqual(pageLooks(signed), pageLooks(current)))
    return { gravest: 'pages', problem: 'Pages were changed, added or removed after signing.' };

  const form = formChanges(signed, current);
  const annotated = (problem: string): Changes => ({ gravest: 'annotations', problem, form });
  if (!allEqual(commentLooks(signed), commentLooks(current)))
    return annotated('Comments or links were added, changed or removed after signing.');
  if (form.altered.length > 0)
    return annotated(`The field "${form.altered[0]}" was added, changed or removed after signing.`);
  for (const widget of form.newWidgets) {
    if (await coversPrint(widget, signed.bytes, current.bytes))
      return annotated(`The later signature field "${widget.name}" covers part of page ${widget.page}.`);
    context.progress();
  }
  for (const widget of form.unsignedWidgets) {
    if (await looksOtherwise(widget, signed.bytes, current.bytes))
      return annotated(
        `The field "${widget.name}" shows something new on page ${widget.page}, and nobody has signed it.`,
      );
    context.progress();
  }
  return { gravest: form.filled.length > 0 ? 'fields' : 'signatures', form };
}

function pageLooks({ catalog, pages }: Revision): (PDFObject | undefined)[] {
  // Optional content decides which layers of a page are shown.
  return [
    entry(catalog, 'OCProperties'),
    ...pages.flatMap((page) => [page, ...drawnContent(page), ...PAGE_LOOK.map((key) => inherited(page, key))]),
  ];
}

/** Signing tools often put a page's content between a save and a restore of the graphics state, which shows nothing. */
function drawnContent(page: PDFDict): (PDFObject | undefined)[] {
  const contents = entry(page, 'Contents');
  const streams = contents instanceof PDFArray ? itemsOf(contents) : [contents];
  let wraps = 0;
  while (holdsOnly(streams[wraps], 'q') && holdsOnly(streams.at(-1 - wraps), 'Q')) wraps++;
  return streams.slice(wraps, streams.length - wraps);
}

function holdsOnly(stream: PDFObject | undefined, operator: string): boolean {
  const isShort = stream instanceof PDFRawStream && stream.contents.length <= MAX_WRAPPER_BYTES;
  return isShort && streamBytes(stream)?.toString('latin1').trim() === operator;
}

function commentLooks({ pages }: Revision): PDFObject[] {
  return pages.flatMap((page) => [page, ...annotationsOf(page).filter((annotation) => !isWidget(annotation))]);
}
