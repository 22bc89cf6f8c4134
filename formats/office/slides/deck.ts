import { splitWhere } from '../../../core/collections.ts';
import type { Size } from '../../../core/geometry.ts';
import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { append, labelled } from '../blocks.ts';
import { findFigures, readFigures } from '../drawing/figures.ts';
import { dropFields } from '../drawing/text.ts';
import { LINK_END, linkStart, takeLinks, withoutLinkMarks } from '../links.ts';
import { addMissedText, storedTexts } from '../missed-text.ts';
import { Damage } from '../package.ts';
import type { OfficeReading } from '../reading.ts';
import { attribute, child, children, descendants, isTrue, prune, type XmlElement } from '../xml.ts';
import { textInBackgroundColour } from './background-text.ts';
import { readComments, type Authors } from './comments.ts';
import { asHiddenSlide } from './hidden-slide.ts';
import { placeholderType, type Template } from './placeholders.ts';
import { readShapes } from './shapes.ts';

interface TemplatePart {
  part: string;
  root: XmlElement;
  isRead: boolean;
}

/** A slide's background fills it: 10 by 7.5 inches, or more. */
const SLIDE_AREA = 75;
/** What a notes page prints around the notes. */
const NOTES_FURNITURE = new Set(['sldImg', 'sldNum', 'dt']);

/** Reads the slides of one presentation, which share their layouts and masters. */
export class Deck {
  readonly #reading: OfficeReading;
  readonly #authors: Authors | undefined;
  readonly #size: Size | undefined;
  readonly #templates = new Map<string, TemplatePart>();
  readonly #themes = new Map<string, XmlElement | undefined>();

  constructor(reading: OfficeReading, authors: Authors | undefined, size: Size | undefined) {
    this.#reading = reading;
    this.#authors = authors;
    this.#size = size;
  }

  async readSlide(part: string): Promise<FoundBlock[]> {
    const reading = this.#reading;
    const { office } = reading;
    const slide = await office.xml(part);
    const layout = await this.#template(part, 'slideLayout');
    const master = layout && (await this.#template(layout.part, 'slideMaster'));
    const template = { layout: layout?.root, master: master?.root };
    const hasOwnTheme = (await office.related(part, 'themeOverride')).length > 0;
    const theme = master && !hasOwnTheme ? await this.#theme(master.part) : undefined;
    const unseen = textInBackgroundColour(slide, template, theme);
    reading.hide('background-colour', unseen.map(({ text }) => text).join(' '));
    for (const each of unseen) each.text &&= ' ';
    const blocks = await this.#readShapes(slide, part, this.#size, template);

    // Some programs export each scanned page as the background of a slide.
    const background = child(slide, 'p:cSld', 'p:bg');
    if (background) append(blocks, await readFigures(findFigures(background, SLIDE_AREA), part, reading));
    if (layout && showsTemplate(slide)) {
      append(blocks, await this.#fixedText(layout));
      if (master && showsTemplate(layout.root)) append(blocks, await this.#fixedText(master));
    }
    for (const notes of await office.related(part, 'notesSlide')) {
      append(blocks, await reading.attempt('The speaker notes', () => this.#readNotes(notes)));
    }
    append(blocks, await reading.attempt('The comments', () => readComments(office, part, this.#authors)));
    return isTrue(attribute(slide, 'show') ?? '1') ? blocks : asHiddenSlide(blocks, reading);
  }

  async #readShapes(root: XmlElement, part: string, size?: Size, template: Template = {}): Promise<FoundBlock[]> {
    dropFields(root, /^slidenum$/);
    const reading = this.#reading;
    prune(root, (shape) => {
      const isHidden = isTrue(attribute(child(shape.children[0], 'p:cNvPr'), 'hidden'));
      if (isHidden)
        reading.hide(
          'hidden-run',
          storedTexts(shape)
            .map(({ text }) => text)
            .join(' '),
        );
      return isHidden;
    });
    markLinks(root);
    const blocks = await readShapes(root, { part, template, reading, size });
    return takeLinks(addMissedText(blocks, storedTexts(root), part, reading), await reading.office.relationships(part));
  }

  async #readNotes(part: string): Promise<FoundBlock[]> {
    const notes = await this.#reading.office.xml(part);
    prune(notes, (shape) => NOTES_FURNITURE.has(placeholderType(shape) ?? ''));
    return labelled('Notes:', await this.#readShapes(notes, part));
  }

  /** Text that a layout or master puts on all its slides is given with the first. Its placeholders are only prompts. */
  async #fixedText(template: TemplatePart): Promise<FoundBlock[]> {
    if (template.isRead) return [];
    template.isRead = true;
    const root = structuredClone(template.root);
    prune(root, (shape) => ['p:pic', 'a:blipFill'].includes(shape.name) || placeholderType(shape) !== undefined);
    return this.#readShapes(root, template.part, this.#size);
  }

  /** A theme holds no text, so nothing is lost with one that is damaged. */
  async #theme(master: string): Promise<XmlElement | undefined> {
    const { office } = this.#reading;
    const [part] = await office.related(master, 'theme');
    if (!part) return undefined;
    if (!this.#themes.has(part)) {
      const root = await office.xml(part).catch((error: unknown) => {
        if (error instanceof Damage) return undefined;
        throw error;
      });
      this.#themes.set(part, root);
    }
    return this.#themes.get(part);
  }

  async #template(user: string, type: 'slideLayout' | 'slideMaster'): Promise<TemplatePart | undefined> {
    const { office } = this.#reading;
    const [part] = await office.related(user, type);
    if (!part) return undefined;
    if (!this.#templates.has(part) && !office.wasOpened(part)) {
      const root = await this.#reading.attempt('A slide layout', () => office.xml(part));
      if (root) this.#templates.set(part, { part, root, isRead: false });
    }
    return this.#templates.get(part);
  }
}

/** PowerPoint repeats a link on each run of its text. */
function markLinks(root: XmlElement): void {
  const idOf = (run: XmlElement) => attribute(child(run, 'a:rPr', 'a:hlinkClick'), 'r:id');
  for (const line of descendants(root, 'a:p')) {
    for (const runs of splitWhere(children(line, 'a:r'), (a, b) => idOf(a) !== idOf(b))) {
      const [id, texts] = [idOf(runs[0]!), runs.flatMap((run) => children(run, 'a:t'))];
      for (const each of texts) each.text = withoutLinkMarks(each.text);
      if (!id || texts.length === 0) continue;
      texts[0]!.text = linkStart(`#${id}`) + texts[0]!.text;
      texts.at(-1)!.text += LINK_END;
    }
  }
}

function showsTemplate(root: XmlElement): boolean {
  return isTrue(attribute(root, 'showMasterSp') ?? '1');
}
