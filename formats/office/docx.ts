import { checkBoxSpelling } from '../check-boxes.ts';
import type { ReadDocument } from '../reader.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { append, comment, plainText, withRole } from './blocks.ts';
import { checkPageCount } from './limits.ts';
import { textOfUnopenedParts } from './missed-text.ts';
import { Damage } from './package.ts';
import { readProperties, readSavedPageCount } from './properties.ts';
import type { OfficeReading } from './reading.ts';
import type { Findings } from './word/as-displayed.ts';
import { pageBackground } from './word/backgrounds.ts';
import { Notes } from './word/notes.ts';
import { readLists } from './word/numbering.ts';
import { Story, type WordDocument } from './word/story.ts';
import { Styles } from './word/styles.ts';
import { attribute, type XmlElement } from './xml.ts';

const PAGE_NUMBER = /^\d{1,4}$/;

/** One page without a number: headers, body, notes and footers. */
export async function readDocx(reading: OfficeReading): Promise<ReadDocument> {
  const { context } = reading;
  const savedPages = await readSavedPageCount(reading);
  checkPageCount(savedPages ?? 0, 'pages', context.settings.maxPages);
  const main = await reading.office.mainPart('word/document.xml');
  const styles = new Styles((await readParts(reading, main, 'styles'))[0]?.root);
  const lists = readLists((await readParts(reading, main, 'numbering'))[0]?.root, styles);
  const findings: Findings = { trackedChanges: false, pageBreaks: 0 };
  const background = await pageBackground(reading.office, main, styles);
  const document: WordDocument = { reading, styles, lists, findings, background, notes: new Notes() };

  const body = await parseBody(document, main);
  const page = await reading.page(null, async () => {
    await readNotes(document, main);
    const seen = new Set<string>();
    const blocks = await readMargins(document, main, 'header', seen);
    append(blocks, await body.blocks());
    const footers = await readMargins(document, main, 'footer', seen);
    return blocks.concat(document.notes.rest(), footers);
  });
  const properties = {
    ...(await readProperties(reading)),
    // Programs that do not lay pages out copy the count from their template.
    pages: savedPages && Math.max(savedPages, findings.pageBreaks + 1),
    trackedChanges: findings.trackedChanges || undefined,
  };
  append(page.blocks, await textOfUnopenedParts(reading));
  spellCheckBoxes(page.blocks);
  return { pages: [page], properties, issues: reading.issues };
}

function spellCheckBoxes(blocks: FoundBlock[]): void {
  const holders = blocks.flatMap((block): { text: string }[] => (block.kind === 'table' ? block.table.cells : [block]));
  const spelt = checkBoxSpelling(holders.map(({ text }) => text).join(''));
  if (spelt) for (const holder of holders) holder.text = spelt(holder.text);
}

/** The quick first pass, in which every refusal is found. */
async function parseBody(document: WordDocument, main: string): Promise<Story> {
  const { office, context } = document.reading;
  const story = new Story(document, main);
  const root = await office.xml(main, (element, ancestors) => {
    const [, body, block] = ancestors;
    if (body?.name !== 'w:body' || ancestors.length > 3) return false;
    if (block) {
      if (block.name === 'w:tbl' && element.name === 'w:tr') story.addRowsBefore(element, block);
      return false;
    }
    // A break after the last words starts no page that counts.
    if (element.name !== 'w:sectPr')
      checkPageCount(document.findings.pageBreaks + 1, 'pages', context.settings.maxPages);
    story.add(element);
    return true;
  });
  if (root.name !== 'w:document') throw new Damage(`${main} is not a Word document`);
  return story;
}

async function readParts(
  reading: OfficeReading,
  main: string,
  type: string,
): Promise<{ part: string; root: XmlElement }[]> {
  const parts = [];
  const names = new Set(await reading.office.related(main, type));
  for (const part of [...names].sort(new Intl.Collator('en', { numeric: true }).compare)) {
    const root = await reading.attempt(`The ${type}`, () => reading.office.xml(part));
    if (root) parts.push({ part, root });
  }
  return parts;
}

async function readNotes(document: WordDocument, main: string): Promise<void> {
  const { notes, reading } = document;
  for (const type of ['comment', 'footnote', 'endnote'] as const) {
    for (const { part, root } of await readParts(reading, main, `${type}s`)) {
      for (const note of root.children) {
        // The others are the lines that set the notes off from the page.
        if ((attribute(note, 'w:type') ?? 'normal') !== 'normal') continue;
        const id = attribute(note, 'w:id') ?? '';
        // A comment is not on the page, and Word chooses its colours.
        const blocks = await Story.read(
          type === 'comment' ? { ...document, background: undefined } : document,
          part,
          note,
        );
        if (type === 'comment') notes.comments.set(id, comment(attribute(note, 'w:author'), blocks));
        else notes.texts[type].set(id, blocks);
      }
    }
  }
}

/** Sections, first pages and even pages have headers of their own, which mostly repeat each other. */
async function readMargins(
  document: WordDocument,
  main: string,
  type: 'header' | 'footer',
  seen: Set<string>,
): Promise<FoundBlock[]> {
  const blocks: FoundBlock[] = [];
  for (const { part, root } of await readParts(document.reading, main, type)) {
    for (const block of await Story.read(document, part, root)) {
      const text = plainText([block]);
      if (!seen.has(text) && !(PAGE_NUMBER.test(text) && isPageNumbered(root))) blocks.push(block);
      seen.add(text);
    }
  }
  return withRole(type, blocks);
}

function isPageNumbered(element: XmlElement): boolean {
  const instruction = element.name === 'w:instrText' ? element.text : attribute(element, 'w:instr');
  return /\bPAGE\b/.test(instruction ?? '') || element.children.some(isPageNumbered);
}
