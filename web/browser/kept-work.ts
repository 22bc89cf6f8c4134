// Carries what a person has done on a page over to its new version.

/** An element's counterpart has the same name. Among those that share one, the order counts. */
function byName<Found extends Element>(root: Element, selector: string, nameOf: (element: Found) => unknown) {
  const counts = new Map<string, number>();
  return new Map(
    [...root.querySelectorAll<Found>(selector)].map((element) => {
      const name = JSON.stringify(nameOf(element));
      counts.set(name, (counts.get(name) ?? 0) + 1);
      return [`${counts.get(name)} ${name}`, element];
    }),
  );
}

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

function isEdited(control: Control): boolean {
  if (!(control instanceof HTMLSelectElement)) return control.value !== control.defaultValue;
  const preset = [...control.options].findIndex(({ defaultSelected }) => defaultSelected);
  return control.selectedIndex !== Math.max(preset, 0);
}

/** A form's address and hidden fields say which document and which field it is about. */
const nameOfControl = ({ id, name, ariaLabel, form }: Control) => [
  [id, name, ariaLabel, form?.dataset.url],
  [...(form?.querySelectorAll('input[type=hidden]') ?? [])].map(({ outerHTML }) => outerHTML),
];

/** Keeps the focus, where the new version has the same element. */
export function replace(old: Element, fresh: Element): void {
  const focused = old.querySelector(':focus')?.outerHTML;
  old.replaceWith(fresh);
  [...fresh.querySelectorAll<HTMLElement>('a, button, summary, [tabindex]')]
    .find(({ outerHTML }) => outerHTML === focused)
    ?.focus({ preventScroll: true });
}

/** Also keeps what was typed, unfolded and scrolled. It is not for after an action, which may lead to another document. */
export function replaceKeepingWork(old: Element, fresh: Element): void {
  function pairs<Found extends Element>(selector: string, nameOf: (element: Found) => unknown): [Found, Found][] {
    const now = byName(fresh, selector, nameOf);
    return [...byName(old, selector, nameOf)].flatMap(([name, was]) => (now.has(name) ? [[was, now.get(name)!]] : []));
  }
  for (const [was, now] of pairs('input:not([type=hidden]), select, textarea', nameOfControl))
    if (isEdited(was)) now.value = was.value;
  for (const [was, now] of pairs<HTMLDetailsElement>('details', (each) => each.firstElementChild?.textContent))
    now.open = was.open;
  const scrolled = pairs('[tabindex]', (each) => each.ariaLabel).map(
    ([{ scrollLeft, scrollTop }, now]) => [now, scrollLeft, scrollTop] as const,
  );
  replace(old, fresh);
  for (const [now, left, top] of scrolled) now.scrollTo(left, top);
}
