import type { FC } from 'hono/jsx';
import { INSIDE, type DocumentKey } from '../../core/document.ts';
import type { ListedDocument } from '../../store/browse.ts';
import type { Siblings } from '../../store/reading.ts';
import type { StoredDocument } from '../../store/reports.ts';
import { Step } from './pagers.tsx';
import { Badge, fileNameOf, href, words } from './parts.tsx';

/** The first files inside a file, and a link to all of them. */
export const Members: FC<{ parent: StoredDocument; members: ListedDocument[] }> = ({ parent, members }) => (
  <section class="card">
    <h2>Files inside</h2>
    <ul class="rows">
      {members.map(({ id, file_path, status, classes }) => (
        <li>
          <span>
            <a href={`/documents/${id}`}>{file_path.slice(parent.file_path.length + INSIDE.length)}</a>
            <small>{words(classes.join(', '))}</small>
          </span>
          <Badge value={status} />
        </li>
      ))}
    </ul>
    {members.length < (parent.metadata.members ?? 0) && (
      <a href={href('/documents', { parent: parent.id })}>{`All ${parent.metadata.members} files`}</a>
    )}
  </section>
);

/** Leads from a file inside another to that one, and to its neighbours there. */
export const Inside: FC<{ parent: DocumentKey; siblings?: Siblings }> = ({ parent, siblings }) => {
  const link = <a href={`/documents/${parent.id}`}>{fileNameOf(parent.path)}</a>;
  if (!siblings || siblings.count < 2) return <p>Inside {link}</p>;
  const { place, count, previous, next } = siblings;
  return (
    <nav class="pager" aria-label="Files in the same file">
      <Step to={previous && `/documents/${previous}`} name="Previous file" direction="back" shortcut="k" />
      <Step to={next && `/documents/${next}`} name="Next file" direction="on" shortcut="j" />
      <span>
        {`File ${place} of ${count} inside `}
        {link}
      </span>
    </nav>
  );
};
