// A file that was refused, or is not indexed yet, has no entries. Its name is all that it can be found by.
import { unindexedNamed, type FoundDocument } from '../store/search/found.ts';
import type { Scope } from '../store/search/scope.ts';
import type { Store } from '../store/store.ts';
import type { Question } from './question.ts';
import { phraseOf, tokensOf, wordsOfFileName } from './terms.ts';

export interface NamedDocument {
  document: FoundDocument;
  name: string;
  /** The question is the name, with or without its extension. */
  isWhole: boolean;
}

const MOST_NAMES = 200;
const LONGEST_NAME = 255;

/** Those whose name has every word of the question. */
export async function findByName(store: Store, scope: Scope, { text, phrases }: Question): Promise<NamedDocument[]> {
  if (text.length > LONGEST_NAME) return [];
  const asked = tokensOf(text);
  const typed = asked.map(({ start, end }) => text.slice(start, end));
  return (await unindexedNamed(store, scope, typed, MOST_NAMES)).flatMap((document) => {
    const name = document.file_path.slice(document.file_path.lastIndexOf('/') + 1);
    const spellings = [name, name.replace(/\.\w+$/, ''), wordsOfFileName(name)].map((each) => phraseOf(tokensOf(each)));
    const wanted = [...asked.map((token) => phraseOf([token])), ...phrases.texts];
    return wanted.every((words) => spellings.some((spelling) => spelling.includes(words)))
      ? [{ document, name, isWhole: spellings.includes(phraseOf(asked)) }]
      : [];
  });
}
