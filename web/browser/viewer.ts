// Enlarges a document's page, marks places on it, and turns it.
import { find, problemIn, settle, tell, UNREACHABLE } from './page.ts';

export type Box = [x0: number, y0: number, x1: number, y1: number];

const ZOOMS = [0.5, 0.75, 1, 1.5, 2, 3];
/** In fractions of the page. It keeps a mark's outline off the letters. */
const GAP = 0.004;
const SVG = 'http://www.w3.org/2000/svg';

let zoom = Number(sessionStorage.getItem('zoom') ?? 1);
let latestSwap = 0;

/** There is one mark of each kind, or none. */
export function mark(kind: 'chosen' | 'pointed', box?: Box): Element | undefined {
  find(`#marks .${kind}`)?.remove();
  if (!box) return undefined;
  const [x, y, x1, y1] = [box[0] - GAP, box[1] - GAP, box[2] + GAP, box[3] + GAP];
  const rect = document.createElementNS(SVG, 'rect');
  for (const [name, value] of Object.entries({ class: kind, x, y, width: x1 - x, height: y1 - y }))
    rect.setAttribute(name, String(value));
  return find('#marks')?.appendChild(rect);
}

/** Scrolls only the pane that it lies in, so that the field beside it stays where it is. */
function reveal(target: Element | Range | null | undefined, pane: Element | null): void {
  if (!target || !pane) return;
  const [own, frame] = [target.getBoundingClientRect(), pane.getBoundingClientRect()];
  const { left, right } = frame;
  const isOnScreen = frame.bottom > 0 && frame.top < innerHeight;
  const [top, bottom] = isOnScreen
    ? [Math.max(frame.top, 0), Math.min(frame.bottom, innerHeight)]
    : [frame.top, frame.bottom];
  if (own.top < top || own.bottom > bottom)
    pane.scrollTop += own.top - top - Math.max(bottom - top - own.height, 0) / 3;
  if (own.left < left || own.right > right)
    pane.scrollLeft += own.left - left - Math.max(right - left - own.width, 0) / 2;
}

/** The foot of the viewer starts out below the window's, so its pane alone cannot show the end of a page. */
export function revealWholly(target: Element | Range | null | undefined, pane: Element | null): void {
  reveal(target, pane);
  if (target && pane && target.getBoundingClientRect().bottom > innerHeight)
    scrollBy(0, pane.getBoundingClientRect().bottom - innerHeight);
}

/** Renews these parts of the page from an address, and leaves the rest as it is. */
export async function swap(address: string, ...selectors: string[]): Promise<void> {
  const turn = ++latestSwap;
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok) return tell(response ? (await problemIn(response)).detail : UNREACHABLE);
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html');
  if (turn !== latestSwap) return;
  history.replaceState(null, '', address);
  for (const selector of selectors) find(selector)?.replaceWith(fresh.querySelector(selector) ?? '');
  if (selectors.includes('#viewer')) prepare();
  settle();
}

export function addressOfPage(page: string): string {
  const address = new URL(find('#viewer')!.dataset.address!, location.href);
  if (address.searchParams.get('page') !== page) address.searchParams.delete('portion');
  address.searchParams.set('page', page);
  return address.href;
}

function applyZoom(): void {
  const [frame, image] = [find('.frame'), find<HTMLImageElement>('.sheet img')];
  if (!frame || !image) return;
  const middle = (start: number, size: number, whole: number) => (start + size / 2) / whole;
  const across = middle(frame.scrollLeft, frame.clientWidth, frame.scrollWidth);
  const down = frame.scrollTop && middle(frame.scrollTop, frame.clientHeight, frame.scrollHeight);
  document.documentElement.style.setProperty('--zoom', String(zoom));
  frame.scrollTo(
    across * frame.scrollWidth - frame.clientWidth / 2,
    down * frame.scrollHeight - frame.clientHeight / 2,
  );
  find('[data-zoom="0"]')!.textContent = `${100 * zoom}%`;
  if (zoom > 1 && !image.src.includes('?')) image.src += '?large=true';
}

function stepZoom(step: number): void {
  zoom = step === 0 ? 1 : (ZOOMS[ZOOMS.indexOf(zoom) + step] ?? zoom);
  sessionStorage.setItem('zoom', String(zoom));
  applyZoom();
}

async function explainMissing(image: HTMLImageElement): Promise<void> {
  const response = await fetch(image.src).catch(() => undefined);
  if (!image.isConnected) return;
  const cause = !response ? UNREACHABLE : response.ok ? 'Reload to try again.' : (await problemIn(response)).detail;
  find('#no-image')!.textContent = `The page cannot be shown. ${cause}`;
  find('#viewer')!.dataset.show = 'text';
}

async function whenDrawn(image: HTMLImageElement): Promise<void> {
  if (!image.complete) await new Promise((resolve) => (image.onload = image.onerror = resolve));
  if (image.naturalWidth === 0) return explainMissing(image);
  reveal(find('#marks .doubtful'), find('.frame'));
  revealWholly(find('#marks .chosen') ?? find('#marks .passage'), find('.frame'));
}

/** For a viewer that has just come. */
function prepare(): void {
  applyZoom();
  reveal(find('.tabs [aria-current]'), find('.tabs'));
  revealWholly(find('.text .passage'), find('.text'));
  const image = find<HTMLImageElement>('.sheet img');
  if (image) void whenDrawn(image);
}

/** `turn` is offered each address within the document, and says whether it has gone there itself. */
export function followViewer(turn: (address: string) => boolean): void {
  addEventListener('click', (event) => {
    const target = event.target as Element;
    const step = target.closest<HTMLElement>('[data-zoom]')?.dataset.zoom;
    if (step) stepZoom(Number(step));
    const link = target.closest<HTMLAnchorElement>('#viewer .toolbar a');
    if (link && turn(link.href)) event.preventDefault();
  });
  addEventListener('submit', (event) => {
    const form = event.target as HTMLFormElement;
    if (!form.closest('#viewer')) return;
    event.preventDefault();
    const address = addressOfPage(form.querySelector('input')!.value);
    if (!turn(address)) location.assign(address);
  });
  // Each refresh puts in a new <main>.
  new MutationObserver(prepare).observe(document.body, { childList: true });
  prepare();
}
