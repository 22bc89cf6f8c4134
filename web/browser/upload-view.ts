// Draws the tray and the page of uploads.
import { find, localTime } from './page.ts';
import { drops, FATES, isHeldElsewhere, isUnderWay, own, type Drop, type Fate, type Upload } from './upload-record.ts';

export type Choice = 'keepBoth' | 'overwrite';

export interface UploadActions {
  /** A browser gives a page the bytes of a file only until the page is left. */
  hasFile: (upload: Upload) => boolean;
  decide: (uploads: Upload[], choice: Choice) => void;
  goOn: (unsent: Upload[]) => void;
  forget: (drop: Drop) => void;
  opened: (drop: Drop) => void;
}

const ROWS_IN_TRAY = 50;
const ORDER = Object.keys(FATES) as Fate[];

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string | false | undefined)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flatMap((child) => child || []));
  return made;
}

const badge = (text: string, tone: string) => element('span', { className: `badge ${tone}` }, text);
const button = (text: string, onclick: () => void) => element('button', { onclick }, text);
const counted = (count: number): string => `${count.toLocaleString('en')} ${count === 1 ? 'file' : 'files'}`;

const drawn = new WeakMap<object, { facts: string; node: HTMLElement }>();

/** What has not changed keeps its element, and so its focus and a click that is under way. */
function kept(owner: object, state: unknown, draw: () => HTMLElement): HTMLElement {
  const facts = JSON.stringify(state);
  if (drawn.get(owner)?.facts !== facts) drawn.set(owner, { facts, node: draw() });
  return drawn.get(owner)!.node;
}

function fill(parent: Element, nodes: Element[]): void {
  const wanted = new Set(nodes);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const node of nodes) {
    if (node === next) next = node.nextElementSibling;
    else parent.insertBefore(node, next);
  }
}

function rowOf(upload: Upload, { hasFile, decide }: UploadActions): HTMLElement {
  const { name, id, fate, note, storedAs } = upload;
  const mayDecide = fate === 'name-taken' && hasFile(upload);
  const said = [
    storedAs && `Kept as ${storedAs}.`,
    note,
    fate === 'name-taken' && !mayDecide && 'Add it again to decide.',
  ];
  const choices = [
    button('Keep both', () => decide([upload], 'keepBoth')),
    button('Overwrite', () => decide([upload], 'overwrite')),
  ];
  return element(
    'li',
    {},
    id ? element('a', { href: `/documents/${id}` }, name) : element('span', {}, name),
    badge(FATES[fate], fate),
    said.some(Boolean) && element('small', {}, said.filter(Boolean).join(' ')),
    mayDecide && element('div', { className: 'answers' }, ...choices),
  );
}

const having = (uploads: Upload[], fate: Fate): Upload[] => uploads.filter((upload) => upload.fate === fate);

function showSummary(place: Element, uploads: Upload[]): void {
  const counts = ORDER.map((fate) => [fate, having(uploads, fate).length] as const).filter(([, count]) => count > 0);
  const badges = counts.map(([fate, count]) => badge(`${count.toLocaleString('en')} ${FATES[fate]}`, fate));
  const total = element('strong', {}, counted(uploads.length));
  fill(place, [kept(place, counts, () => element('span', { className: 'answers' }, total, ...badges))]);
}

/** What can be done for several files at once. */
function showOffers(place: Element, uploads: Upload[], { hasFile, decide, goOn }: UploadActions): void {
  const [unsent, taken] = [having(uploads, 'unsent'), having(uploads, 'name-taken').filter(hasFile)];
  const how = unsent.every(hasFile) ? '' : ' Choose or drop the same files again, and only these are sent.';
  const offer = (text: string, ...buttons: HTMLElement[]) =>
    element('div', { className: 'note' }, element('p', {}, text), element('div', { className: 'answers' }, ...buttons));
  const draw = () =>
    element(
      'div',
      { className: 'stack' },
      unsent.length > 0 &&
        offer(
          `${counted(unsent.length)} did not reach the server.${how}`,
          button('Go on', () => goOn(unsent)),
        ),
      taken.length > 1 &&
        offer(
          `${counted(taken.length)} have the name of another.`,
          button('Keep all', () => decide(taken, 'keepBoth')),
          button('Overwrite all', () => decide(taken, 'overwrite')),
        ),
    );
  fill(place, unsent.length > 0 || taken.length > 1 ? [kept(place, [unsent, taken], draw)] : []);
}

/** `frame` has a place for each part. */
function show(frame: Element, uploads: Upload[], rows: number, actions: UploadActions): void {
  showSummary(frame.querySelector('.tally')!, uploads);
  showOffers(frame.querySelector('.offers')!, uploads, actions);
  const first = ORDER.flatMap((fate) => having(uploads, fate)).slice(0, rows);
  fill(
    frame.querySelector('.fates')!,
    first.map((upload) => kept(upload, upload, () => rowOf(upload, actions))),
  );
}

const frames = new Map<number, HTMLDetailsElement>();

function frameOf({ startedAt }: Drop, actions: UploadActions): HTMLDetailsElement {
  // Another tab's change gives a drop a new object.
  const now = () => drops().find((drop) => drop.startedAt === startedAt)!;
  const frame =
    frames.get(startedAt) ??
    element(
      'details',
      { className: 'card drop', open: drops()[0] === now(), ontoggle: () => actions.opened(now()) },
      element('summary', {}, element('span', { className: 'tally' }), element('small', {}, localTime(startedAt))),
      element('div', { className: 'offers' }),
      element('ul', { className: 'fates' }),
      button('Forget this list', () => actions.forget(now())),
    );
  frames.set(startedAt, frame);
  return frame;
}

const isLeftUndone = (drop: Drop): boolean => !isHeldElsewhere(drop) && having(drop.uploads, 'unsent').length > 0;

export const dropsInTray = (): Drop[] =>
  drops().filter((drop) => !drop.isDismissed && (own.has(drop) || isLeftUndone(drop)));

export function drawUploads(actions: UploadActions): void {
  const [page, tray] = [find('#uploads'), find('#tray')!];
  if (!page) {
    const uploads = dropsInTray().flatMap((drop) => drop.uploads);
    tray.hidden = uploads.length === 0;
    return show(tray, uploads, ROWS_IN_TRAY, actions);
  }
  const shown = drops().map((drop) => {
    const frame = frameOf(drop, actions);
    show(frame, drop.uploads, frame.open ? Infinity : 0, actions);
    frame.querySelector<HTMLElement>(':scope > button')!.hidden = drop.uploads.some(isUnderWay);
    return frame;
  });
  fill(page, shown);
}
