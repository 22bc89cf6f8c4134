import type { Hono } from 'hono';
import type { FC } from 'hono/jsx';
import { sum } from '../../core/collections.ts';
import { STATUSES } from '../../core/document.ts';
import { latestRuns } from '../../store/run-records.ts';
import type { Env, Services } from '../context.ts';
import { overviewOf, type Count, type Overview } from '../overview.ts';
import { Empty, Layout, UploadButton } from './layout.tsx';
import { Action, Badge, href, languageName, number, words } from './parts.tsx';

const SHOWN = { counts: 8, runs: 5 };

type Scoped = { bucket: string | undefined };

export function addOverviewPage(app: Hono<Env>, { census, store }: Services): void {
  app.get('/', async (c) => {
    const bucket = c.req.query('bucket') || undefined;
    const [overview, runs] = [overviewOf(await census(), bucket), await latestRuns(store, SHOWN.runs)];
    const { mayWrite } = c.var;
    const isLive = overview.statuses.pending > 0 || runs.some(({ status }) => status === 'running');
    return c.html(
      <Layout title="Overview" section="/" mayWrite={mayWrite} isLive={isLive}>
        <div class="heading">
          <h1>Overview</h1>
          {overview.buckets.length > 1 && <Buckets buckets={overview.buckets} bucket={bucket} />}
        </div>
        {overview.total === 0 ? (
          <Empty title="No documents yet">
            <p>Drop PDFs, Office files, scans or text files anywhere on this page, and watch them being read.</p>
            {mayWrite && <UploadButton />}
            <p class="quiet">
              For a whole folder or bucket, use <code>docai ingest</code>.
            </p>
          </Empty>
        ) : (
          <>
            <Totals overview={overview} bucket={bucket} />
            {overview.deadLetters.length > 0 && (
              <DeadLetters causes={overview.deadLetters} bucket={bucket} mayWrite={mayWrite} />
            )}
            <Throughput {...overview.throughput} />
            <div class="columns">
              <Shares
                title="Classes"
                counts={overview.classes}
                filter="class"
                bucket={bucket}
                nameOf={(name) => words(name) || 'No class'}
              />
              <Shares
                title="Languages"
                counts={overview.languages}
                filter="language"
                bucket={bucket}
                nameOf={languageName}
              />
              <Runs runs={runs} />
            </div>
          </>
        )}
      </Layout>,
    );
  });
}

const Buckets: FC<Scoped & { buckets: Count[] }> = ({ buckets, bucket }) => (
  <nav class="choices" aria-label="Buckets">
    {[undefined, ...buckets.map(({ name }) => name)].map((name) => (
      <a href={href('/', { bucket: name })} aria-current={name === bucket ? 'true' : undefined}>
        {name ?? 'All buckets'}
      </a>
    ))}
  </nav>
);

const Totals: FC<Scoped & { overview: Overview }> = ({ overview, bucket }) => (
  <div class="totals">
    <a class="card" href={href('/documents', { bucket })}>
      <strong>{number(overview.total)}</strong> documents
    </a>
    {STATUSES.map((status) => (
      <a class="card" href={href('/documents', { bucket, status })}>
        <strong>{number(overview.statuses[status])}</strong> <Badge value={status} />
      </a>
    ))}
    <a class="card" href={href('/review', { bucket })}>
      <strong>{number(overview.toReview)}</strong> to review
    </a>
  </div>
);

const DeadLetters: FC<Scoped & { causes: Count[]; mayWrite: boolean }> = ({ causes, bucket, mayWrite }) => (
  <section class="card">
    <h2>Dead letters</h2>
    <ul class="rows">
      {causes.map(({ name: cause, count }) => (
        <li>
          <a
            href={href('/documents', { bucket, status: 'failed', cause })}
          >{`${number(count)} failed: ${words(cause)}`}</a>
          {mayWrite && <Action url={href('/api/dead-letters/retry', { bucket, cause })}>Retry</Action>}
        </li>
      ))}
    </ul>
  </section>
);

const Throughput: FC<Overview['throughput']> = ({ unit, periods }) => {
  const most = Math.max(1, ...periods.map(({ count }) => count));
  const total = sum(periods, ({ count }) => count);
  const span = `${periods.length} ${unit}s`;
  return (
    <section class="card">
      <div class="heading">
        <h2>{`Processed per ${unit}`}</h2>
        <span class="quiet">{`${number(total)} in the last ${span}, at most ${number(total && most)} per ${unit}`}</span>
      </div>
      <svg
        class="chart"
        viewBox={`0 0 ${periods.length} 100`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`${total} documents in the last ${span}`}
      >
        {periods.map(({ start, count }, at) => {
          const height = Math.max(1, (100 * count) / most);
          return (
            <rect class={count > 0 ? undefined : 'none'} x={at + 0.12} y={100 - height} width="0.76" height={height}>
              <title>{`${start.slice(0, unit === 'day' ? 10 : 16).replace('T', ' ')} UTC: ${number(count)}`}</title>
            </rect>
          );
        })}
      </svg>
      <div class="heading quiet">
        <span>{`${span} ago`}</span>
        <span>now</span>
      </div>
    </section>
  );
};

type SharesProps = Scoped & { title: string; counts: Count[]; filter: string; nameOf: (name: string) => string };

const Shares: FC<SharesProps> = ({ title, counts, filter, bucket, nameOf }) => (
  <section class="card">
    <h2>{title}</h2>
    <ul class="shares">
      {counts.slice(0, SHOWN.counts).map(({ name, count }) => (
        <li>
          {name ? (
            <a href={href('/documents', { bucket, [filter]: name })}>{nameOf(name)}</a>
          ) : (
            <span>{nameOf(name)}</span>
          )}
          <progress value={count} max={counts[0]!.count} aria-hidden="true" />
          <span>{number(count)}</span>
        </li>
      ))}
    </ul>
    {counts.length > SHOWN.counts && <p class="quiet">{`and ${counts.length - SHOWN.counts} more`}</p>}
  </section>
);

const Runs: FC<{ runs: Awaited<ReturnType<typeof latestRuns>> }> = ({ runs }) => (
  <section class="card">
    <h2>Runs</h2>
    <ul class="rows">
      {runs.map(({ run, status, total, progress }) => (
        <li>
          <span>
            {run}
            <small>{`${number(total)} ${total === 1 ? 'document' : 'documents'}`}</small>
            {status === 'interrupted' && <small>It stopped early. The next run takes up what it left.</small>}
          </span>
          {status === 'running' ? (
            <progress value={progress} max={1} aria-label={`Progress of ${run}`} />
          ) : (
            <Badge value={status} />
          )}
        </li>
      ))}
    </ul>
    {runs.length === 0 && <p class="quiet">Batches and local runs appear here.</p>}
  </section>
);
