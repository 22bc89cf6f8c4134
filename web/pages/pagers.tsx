// The ways through a document: by page, by sheet, by the parts of a packet, and by the portions of a long text.
import type { FC } from 'hono/jsx';
import type { StoredDocument } from '../../store/reports.ts';
import type { PageView } from './page-view.ts';
import { words } from './parts.tsx';

interface StepProps {
  /** Without it, this is the end. */
  to?: string | false | null;
  name: string;
  direction: 'back' | 'on';
  shortcut?: string;
}

export const Step: FC<StepProps> = ({ to, name, direction, shortcut }) => {
  const arrow = direction === 'back' ? '‹' : '›';
  return to ? (
    <a class="button step" href={to} aria-label={name} title={name} aria-keyshortcuts={shortcut}>
      {arrow}
    </a>
  ) : (
    <span class="button step" aria-hidden="true">
      {arrow}
    </span>
  );
};

export const Pager: FC<{ view: PageView }> = ({ view: { place, pages, linkTo } }) => (
  <nav class="pager" aria-label="Pages">
    <Step to={place > 1 && linkTo(place - 1)} name="Previous page" direction="back" shortcut="ArrowLeft" />
    <form>
      <input
        name="page"
        type="number"
        min={1}
        max={pages.length}
        value={place}
        required
        aria-label="Page"
        aria-keyshortcuts="g"
      />
      {` of ${pages.length}`}
    </form>
    <Step to={place < pages.length && linkTo(place + 1)} name="Next page" direction="on" shortcut="ArrowRight" />
  </nav>
);

export const Portions: FC<{ view: PageView }> = ({ view: { portion, portions, address } }) => (
  <nav class="pager" aria-label="Portions of the text">
    <Step to={portion > 1 && address({ portion: portion - 1 })} name="Earlier text" direction="back" />
    {`Text ${portion} of ${portions}`}
    <Step to={portion < portions && address({ portion: portion + 1 })} name="Later text" direction="on" />
  </nav>
);

export interface ShownPart {
  /** From 1. */
  part: number;
  firstPage: number;
  lastPage: number;
  classes: string[];
}

/** A file of one document has one. The first has the file's class, which a person may have set. */
export function partsOf({ classes, metadata }: StoredDocument): ShownPart[] {
  const { parts = [{ firstPage: 1, lastPage: Infinity, class: '' }] } = metadata.classification ?? {};
  return parts.map((found, at) => ({
    ...found,
    part: at + 1,
    classes: at === 0 ? classes : [found.class].filter(Boolean),
  }));
}

export const nameOfPart = ({ part, classes }: ShownPart): string => `${part}. ${words(classes.at(-1) ?? 'no class')}`;

export const Tabs: FC<{ view: PageView }> = ({ view: { document, pages, place, linkTo } }) => {
  const parts = partsOf(document);
  const hasSheets = pages.some(({ name }) => name);
  if (!hasSheets && parts.length < 2) return null;
  const tabs = hasSheets
    ? pages.map(({ name }, at) => ({ name: name ?? `Sheet ${at + 1}`, firstPage: at + 1, lastPage: at + 1 }))
    : parts.map((part) => ({ ...part, name: nameOfPart(part) }));
  return (
    <nav class="tabs" aria-label={hasSheets ? 'Sheets' : 'Documents in this file'}>
      {tabs.map(({ name, firstPage, lastPage }) => (
        <a href={linkTo(firstPage)} aria-current={firstPage <= place && place <= lastPage ? 'true' : undefined}>
          {name}{' '}
          {!hasSheets && (
            <span class="quiet">{lastPage > firstPage ? `p. ${firstPage}–${lastPage}` : `p. ${firstPage}`}</span>
          )}
        </a>
      ))}
    </nav>
  );
};
