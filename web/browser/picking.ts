// Words that a person picks from the document, by a click or a drag on the page, or by selecting them in the text.
import { find } from './page.ts';
import { mark, type Box } from './viewer.ts';

export interface Picked {
  text: string;
  page?: number;
  box?: Box;
}

interface Word {
  text: string;
  box: Box;
}

/** In fractions of the page: how far a click may miss its word. */
const NEAR = 0.003;

let loaded: { url: string; words: Promise<Word[]> } | undefined;

function wordsOn({ dataset: { words: url = '' } }: HTMLElement): Promise<Word[]> {
  if (loaded?.url !== url) {
    const words = fetch(url).then((response) =>
      response.ok ? (response.json() as Promise<Word[]>) : Promise.reject(new Error(url)),
    );
    loaded = { url, words: words.catch(() => ((loaded = undefined), [])) };
  }
  return loaded.words;
}

const around = (boxes: Box[]): Box =>
  [Math.min, Math.min, Math.max, Math.max].map((outermost, side) =>
    Math.min(Math.max(outermost(...boxes.map((box) => box[side]!)), 0), 1),
  ) as Box;

function pointOf({ clientX, clientY }: PointerEvent, sheet: Element): Box {
  const { left, top, width, height } = sheet.getBoundingClientRect();
  const [x, y] = [(clientX - left) / width, (clientY - top) / height];
  return [x, y, x, y];
}

/** A drag takes the words that it touches. Where it touches none, as a click may, it takes one that is near. */
function wordsIn([x0, y0, x1, y1]: Box, words: Word[]): Word[] {
  const within = (slack: number) =>
    words.filter(
      ({ box }) => box[0] - slack <= x1 && box[2] + slack >= x0 && box[1] - slack <= y1 && box[3] + slack >= y0,
    );
  const touched = within(0);
  return touched.length > 0 ? touched : within(NEAR).slice(0, 1);
}

export function followPicking(isWanted: () => boolean, onPicked: (picked: Picked, isByTouch: boolean) => void): void {
  let start: Box | undefined;
  let held: Word[] = [];
  const sheetOf = ({ target }: Event) => (isWanted() ? (target as Element).closest<HTMLElement>('.sheet') : null);

  addEventListener('pointerdown', (event) => {
    const sheet = sheetOf(event);
    start = sheet && event.button === 0 ? pointOf(event, sheet) : undefined;
    if (start) sheet!.setPointerCapture(event.pointerId);
  });
  addEventListener('pointercancel', () => (start = undefined));

  async function point(event: PointerEvent): Promise<void> {
    const sheet = sheetOf(event);
    const area = sheet && around([pointOf(event, sheet), ...(start ? [start] : [])]);
    const words = area ? wordsIn(area, await wordsOn(sheet)) : [];
    mark('pointed', words.length > 0 ? around(words.map(({ box }) => box)) : undefined);
  }

  async function pick(event: PointerEvent, from: Box, sheet: HTMLElement): Promise<void> {
    const area = around([from, pointOf(event, sheet)]);
    const all = await wordsOn(sheet);
    const taken = new Set([...wordsIn(area, all), ...(event.shiftKey ? held : [])]);
    held = all.filter((word) => taken.has(word));
    if (held.length === 0) return;
    const picked = { text: held.map(({ text }) => text).join(' '), box: around(held.map(({ box }) => box)) };
    onPicked({ ...picked, page: Number(find('#viewer')!.dataset.page) }, event.pointerType === 'touch');
  }

  addEventListener('pointermove', (event) => void point(event));
  addEventListener('pointerup', (event) => {
    const sheet = sheetOf(event);
    if (sheet && start) void pick(event, start, sheet);
    start = undefined;
    const selected = isWanted() && (event.target as Element).closest('.text') && getSelection()?.toString();
    const text = selected && selected.replace(/\s+/g, ' ').trim();
    if (text) onPicked({ text }, event.pointerType === 'touch');
  });
  addEventListener('focusin', ({ target }) => {
    // Shift adds to the words of one field only.
    if ((target as HTMLElement).dataset.field && !(target as HTMLElement).dataset.picked) held = [];
  });
}
