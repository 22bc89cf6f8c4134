import type { FC } from 'hono/jsx';
import { INSIDE } from '../../core/document.ts';
import type { ListedDocument } from '../../store/browse.ts';
import type { StoredDocument } from '../../store/reports.ts';
import { Badge, href } from './parts.tsx';

/** The first files inside a file, and a link to all of them. */
export const Members: FC<{ parent: StoredDocument; members: ListedDocument[] }> = ({ parent, members }) => (
  <section class="card">
    <h2>Files inside</h2>
    <ul class="rows">
      {members.map(({ id, file_path, status }) => (
        <li>
          <a href={`/documents/${id}`}>{file_path.slice(parent.file_path.length + INSIDE.length)}</a>
          <Badge value={status} />
        </li>
      ))}
    </ul>
    {members.length < (parent.metadata.members ?? 0) && (
      <a href={href('/documents', { parent: parent.id })}>{`All ${parent.metadata.members} files`}</a>
    )}
  </section>
);
