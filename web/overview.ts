import { groupBy } from '../core/collections.ts';
import { STATUSES, type Status } from '../core/document.ts';
import { CENSUS_DAYS, documentsIn, type Group } from '../store/census.ts';

export interface Count {
  name: string;
  count: number;
}

export interface Overview {
  total: number;
  toReview: number;
  statuses: Record<Status, number>;
  /** The commonest first. An empty name stands for none. */
  buckets: Count[];
  classes: Count[];
  languages: Count[];
  deadLetters: Count[];
  /** Documents by when their last step ran: hourly for a day, or daily if some are older. */
  throughput: { unit: 'hour' | 'day'; periods: { start: string; count: number }[] };
}

const [HOUR, DAY] = [3600, 86_400];

function countsBy(groups: Group[], nameOf: (group: Group) => string): Count[] {
  return [...groupBy(groups, nameOf)]
    .map(([name, alike]) => ({ name, count: documentsIn(alike) }))
    .sort((a, b) => b.count - a.count || a.name.localeCompare(b.name));
}

export function overviewOf(all: Group[], bucket?: string, now: number = Date.now() / 1000): Overview {
  const groups = all.filter((group) => (bucket ?? group.bucket) === group.bucket);
  const withStatus = (status: Status) => groups.filter((group) => group.status === status);
  const isDaily = groups.some(({ hour }) => hour > 0 && hour < now - DAY);
  const [seconds, length] = isDaily ? [DAY, CENSUS_DAYS] : [HOUR, 24];
  const byPeriod = groupBy(groups, ({ hour }) => Math.floor(hour / seconds));
  const periods = Array.from({ length }, (_, at) => Math.floor(now / seconds) - (length - 1 - at)).map((period) => ({
    start: new Date(period * seconds * 1000).toISOString(),
    count: documentsIn(byPeriod.get(period) ?? []),
  }));
  return {
    total: documentsIn(groups),
    toReview: documentsIn(groups.filter(({ isDoubtful }) => isDoubtful)),
    statuses: Object.fromEntries(
      STATUSES.map((status) => [status, documentsIn(withStatus(status))]),
    ) as Overview['statuses'],
    buckets: countsBy(all, ({ bucket }) => bucket),
    classes: countsBy(groups, ({ classes }) => classes[0] ?? ''),
    languages: countsBy(groups, ({ language }) => language),
    deadLetters: countsBy(withStatus('failed'), ({ cause }) => cause),
    throughput: { unit: isDaily ? 'day' : 'hour', periods },
  };
}
