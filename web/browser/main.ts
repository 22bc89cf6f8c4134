import { followActions } from './actions.ts';
import { followFields, turnBesideFields } from './fields.ts';
import { find, settle } from './page.ts';
import { acceptUploads } from './uploads.ts';
import { followViewer } from './viewer.ts';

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
addEventListener('change', ({ target }) => {
  if (isByPointer && target instanceof HTMLSelectElement) target.form?.requestSubmit();
});

addEventListener('keydown', () => (isByPointer = false));

followActions();
followFields();
followViewer(turnBesideFields);
if (find('#tray')) acceptUploads();
settle();
