// The files that a person drops on the page, or picks in a dialog.
import { find } from './page.ts';

export interface Chosen {
  /** With its folders. */
  name: string;
  file?: File;
  /** Why there is no file. */
  note?: string;
}

/** Up to the first hidden or system name inside a folder. */
const HIDDEN = /^.+?\/(?:\.|~\$|desktop\.ini$|thumbs\.db$|__MACOSX)[^/]*/i;

const hidden = (name: string): Chosen => ({ name, note: 'Hidden and system files in a folder are left out.' });

async function filesIn(entry: FileSystemEntry): Promise<Chosen[]> {
  const name = entry.fullPath.slice(1);
  if (HIDDEN.test(name)) return [hidden(name)];
  try {
    if (entry.isFile)
      return [{ name, file: await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends)) }];
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const found: Chosen[][] = [];
    // A folder is read a hundred entries at a time.
    for (let some; (some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends))).length > 0;)
      found.push(...(await Promise.all(some.map(filesIn))));
    return found.flat();
  } catch {
    return [{ name, note: 'The browser cannot read it.' }];
  }
}

function picked(files: File[]): Chosen[] {
  const left = new Set(files.flatMap(({ webkitRelativePath }) => HIDDEN.exec(webkitRelativePath)?.[0] ?? []));
  const shown = files.filter(({ webkitRelativePath }) => !HIDDEN.test(webkitRelativePath));
  return [...shown.map((file) => ({ name: file.webkitRelativePath || file.name, file })), ...[...left].map(hidden)];
}

export function openDialog(kind: string): void {
  const input = find<HTMLInputElement>('#tray input')!;
  input.webkitdirectory = kind === 'folder';
  input.click();
}

export function onChosen(take: (chosen: Chosen[]) => void): void {
  const input = find<HTMLInputElement>('#tray input')!;
  input.addEventListener('change', () => {
    take(picked([...input.files!]));
    input.value = '';
  });
  addEventListener('click', ({ target }) => {
    const button = (target as Element).closest<HTMLElement>('[data-upload]');
    if (button) openDialog(button.dataset.upload!);
  });

  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.add('dropping');
  });
  addEventListener('dragleave', ({ relatedTarget }) => relatedTarget ?? document.body.classList.remove('dropping'));
  addEventListener('drop', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.remove('dropping');
    // The items can be read only while the event lasts.
    const items = [...event.dataTransfer.items].map(async (item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesIn(entry) : file ? [{ name: file.name, file }] : [];
    });
    void Promise.all(items).then((found) => take(found.flat()));
  });
}
