// The fields beside a page: choosing one shows where it is printed, and what is typed or picked for it is saved.
import { act, alone, send } from './actions.ts';
import { find } from './page.ts';
import { followPicking, type Picked } from './picking.ts';
import { addressOfPage, mark, revealWholly, swap, type Box } from './viewer.ts';

const inputs = (): HTMLInputElement[] => [...document.querySelectorAll<HTMLInputElement>('#fields [data-field]')];
const chosen = (): HTMLInputElement | null => find('#fields .chosen');
const isChanged = (input: HTMLInputElement): boolean => input.value !== input.defaultValue || 'picked' in input.dataset;

function setChanged(input: HTMLInputElement, picked?: Omit<Picked, 'text'>): void {
  if (picked) input.dataset.picked = JSON.stringify(picked);
  else delete input.dataset.picked;
  input.classList.toggle('changed', isChanged(input));
  find('#fields [role=alert]')!.textContent = '';
}

/** A document without geometry has no box to mark, so each place in its text that reads the same is marked. */
function markInText(printed: string | undefined): void {
  const pane = find('.text');
  const ranges: Range[] = [];
  const nodes = pane && printed ? document.createTreeWalker(pane, NodeFilter.SHOW_TEXT) : undefined;
  for (let node; (node = nodes?.nextNode());) {
    const start = node.nodeValue!.indexOf(printed!);
    if (start === -1) continue;
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, start + printed!.length);
    ranges.push(range);
  }
  CSS.highlights.set('chosen', new Highlight(...ranges));
  revealWholly(ranges[0], pane);
}

function markChosen(): void {
  const { page, box, text, picked } = chosen()?.dataset ?? {};
  const place = picked
    ? (JSON.parse(picked) as Picked)
    : { page: Number(page), box: box ? (box.split(',').map(Number) as Box) : undefined };
  const isHere = place.page === Number(find('#viewer')?.dataset.page);
  revealWholly(mark('chosen', isHere ? place.box : undefined), find('.frame'));
  if (!picked) markInText(text);
}

async function choose(input: HTMLInputElement | undefined): Promise<void> {
  if (input === chosen()) return;
  chosen()?.classList.remove('chosen');
  input?.classList.add('chosen');
  find('#fields output')!.textContent = input ? `${input.ariaLabel}: ${input.ariaDescription}` : '';
  input?.scrollIntoView({ block: 'nearest' });
  const page = input && !isChanged(input) && input.dataset.page;
  const viewer = find('#viewer');
  if (page && viewer && page !== viewer.dataset.page) await swap(addressOfPage(page), '#viewer');
  markChosen();
}

/** Keys work again there, and Tab goes on from the same field. */
function leave(input: HTMLInputElement | null | undefined): void {
  input?.parentElement!.focus({ preventScroll: true });
  void choose(undefined);
}

function bodyFor(input: HTMLInputElement): object {
  const { field = '', picked } = input.dataset;
  const named = JSON.parse(field) as { field: string };
  // The parties are set together.
  const others =
    named.field === 'party' ? inputs().filter((other) => other !== input && other.dataset.field === field) : [];
  const value = [...others, input].map(({ value }) => value);
  return { ...named, value, picked: picked && (JSON.parse(picked) as object) };
}

/** Says whether all went well. A value that is refused stays as it was typed, with the cause under it. */
async function store(form: HTMLFormElement, bodies: [HTMLInputElement, object][]): Promise<boolean> {
  for (const [input, body] of bodies) {
    const problem = await send(form.dataset.corrections!, body);
    if (!problem) continue;
    input.focus();
    find('#fields [role=alert]')!.textContent = problem.detail;
    return false;
  }
  return true;
}

async function submit(form: HTMLFormElement, button: HTMLButtonElement | null): Promise<void> {
  const input = chosen();
  const cleared = button?.name === 'clear' ? input : null;
  const bodies = inputs()
    .filter((each) => isChanged(each) && each.dataset.field !== cleared?.dataset.field)
    .map((each): [HTMLInputElement, object] => [each, bodyFor(each)]);
  if (cleared) bodies.push([cleared, { ...(JSON.parse(cleared.dataset.field!) as object), value: null }]);
  if (!(await store(form, bodies))) return;
  if (button?.dataset.url) return act(button);
  if (bodies.length > 0) await swap(find('#viewer')?.dataset.address ?? location.href, '#fields', '#marks', '#legend');
  if (find('#fields')) leave(inputs().find(({ dataset }) => dataset.field === input?.dataset.field));
}

function cancel(): void {
  for (const input of inputs()) {
    input.value = input.defaultValue;
    setChanged(input);
  }
  leave(chosen());
}

/** While a field is being corrected, only the page is turned, so that its value can be picked from another. */
export function turnBesideFields(address: string): boolean {
  const isAtWork = chosen() !== null || inputs().some(isChanged);
  if (isAtWork) void swap(address, '#viewer').then(markChosen);
  return isAtWork;
}

export function followFields(): void {
  const fieldOf = ({ target }: Event) => (target as Element).closest<HTMLInputElement>('#fields [data-field]');
  addEventListener('focusin', (event) => {
    const input = fieldOf(event);
    if (input) void choose(input);
  });
  addEventListener('input', (event) => {
    const input = fieldOf(event);
    if (input) setChanged(input);
  });
  addEventListener('keydown', ({ key }) => key === 'Escape' && chosen() && cancel());
  // A phone's keyboard takes half of the window.
  addEventListener('resize', () => chosen() && markChosen());
  addEventListener('reset', ({ target }) => target === find('#fields') && cancel());
  addEventListener('submit', (event) => {
    if (event.target !== find('#fields')) return;
    event.preventDefault();
    void alone(() => submit(event.target as HTMLFormElement, event.submitter as HTMLButtonElement | null));
  });
  followPicking(
    () => chosen()?.readOnly === false,
    ({ text, ...place }, isByTouch) => {
      const input = chosen()!;
      input.value = text;
      setChanged(input, place);
      markChosen();
      // On a phone, the keyboard would cover the page.
      if (!isByTouch) input.focus({ preventScroll: true });
    },
  );
}
