// Keeps the form of a search and the address alike.
import { find } from './page.ts';

export function followFilters(): void {
  addEventListener('submit', (event) => {
    const form = event.target as HTMLFormElement;
    if (!form.matches('.filters')) return;
    event.preventDefault();
    const fields = [...new FormData(form)] as [string, string][];
    location.search = new URLSearchParams(fields.filter(([, value]) => value.trim() !== '')).toString();
  });

  // Arrow keys change a closed list at each press, so from the keyboard it is Search that sends the form.
  let isByPointer = false;
  addEventListener('pointerdown', () => (isByPointer = true));
  addEventListener('keydown', () => (isByPointer = false));
  addEventListener('change', ({ target }) => {
    if (isByPointer && target instanceof HTMLSelectElement) target.form?.requestSubmit();
  });

  addEventListener('pageshow', ({ persisted }) => {
    const form = find<HTMLFormElement>('form.filters');
    if (!form) return;
    // Going back brings the page as it was left: with the choice that led away from it.
    if (persisted) form.reset();
    // Deleting a document leads back here.
    sessionStorage.setItem('list', location.pathname + location.search);
  });
}
