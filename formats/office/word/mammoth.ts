import mammoth from 'mammoth';

/** The part of mammoth's document model (lib/documents.js) that simplified XML gives rise to. */
export type WordNode =
  | { type: 'paragraph'; children: WordNode[] }
  | { type: 'run'; children: WordNode[]; verticalAlignment: string }
  | { type: 'text'; value: string }
  | { type: 'tab' | 'break' }
  | { type: 'bookmarkStart'; name: string }
  | { type: 'noteReference'; noteType: NoteType; noteId: string }
  | { type: 'commentReference'; commentId: string }
  | WordTable;

export type NoteType = 'footnote' | 'endnote';

export interface WordTable {
  type: 'table';
  children: { isHeader: boolean; children: { colSpan: number; rowSpan: number; children: WordNode[] }[] }[];
}

const MAIN_PART = 'word/document.xml';
const NAMESPACE = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';

/** Has mammoth read the paragraphs and tables of a body, and takes its document model in place of HTML. */
export async function readWithMammoth(body: string): Promise<{ nodes: WordNode[]; warnings: string[] }> {
  const xml = `<w:document xmlns:w="${NAMESPACE}"><w:body>${body}</w:body></w:document>`;
  // mammoth takes an opened archive as `file` (lib/unzip.js), which its types leave out.
  const input: unknown = { file: { exists: (name: string) => name === MAIN_PART, read: () => Promise.resolve(xml) } };
  let nodes: WordNode[] = [];
  const { messages } = await mammoth.convertToHtml(input as { buffer: Buffer }, {
    includeDefaultStyleMap: false,
    transformDocument(document: { children: WordNode[] }) {
      nodes = document.children;
      return { ...document, children: [] };
    },
  });
  return { nodes, warnings: messages.map(({ message }) => message) };
}
