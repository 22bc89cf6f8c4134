/** Word, Excel and PowerPoint write who has a file open into a small file beside it, named `~$` and the rest of its name. */
const OWNER_FILE = /^~\$.*\.(?:do[ct]|xl[sat]|p[op][ts]|od[tsp]|rtf|vsd)[xmb]?$/is;
const WORKING_FILE = /^(?:~\w+\.tmp|(?:eh)?thumbs\.db|\.ds_store)$/i;

/** Whether a file of this name is one that a program leaves beside people's documents, on a disk or in a bucket. */
export const isLitter = (name: string): boolean => OWNER_FILE.test(name) || WORKING_FILE.test(name);

/** What operating systems keep on a disk for themselves. */
export const isSystemEntry = (name: string): boolean =>
  /^(?:desktop\.ini|__MACOSX|\$RECYCLE\.BIN|System Volume Information|lost\+found)$/i.test(name);
