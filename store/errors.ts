import { Failure, messageOf, Outage, UsageError } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';

const LOGIN_ERRORS = ['AUTHENTICATION_FAILED', 'UNKNOWN_USER', 'WRONG_PASSWORD', 'REQUIRED_PASSWORD'];
const PASSING_ERRORS = [
  'TIMEOUT_EXCEEDED',
  'TOO_MANY_SIMULTANEOUS_QUERIES',
  'TOO_MANY_PARTS',
  'MEMORY_LIMIT_EXCEEDED',
  'TABLE_IS_READ_ONLY',
  'KEEPER_EXCEPTION',
  'NO_ZOOKEEPER',
  // Another pod is altering the same replicated table.
  'CANNOT_ASSIGN_ALTER',
  'NETWORK_ERROR',
  'SOCKET_TIMEOUT',
  'UNKNOWN_STATUS_OF_INSERT',
];

const DISK_FULL = /NOT_ENOUGH_SPACE|not enough space|No space left on device|Disk quota exceeded/i;
/** The pages with which proxies answer 413 and 414. */
const TOO_LARGE = /(?:Entity|Payload|Content|URI) Too (?:Large|Long)/i;
/** The client's words when it gives up waiting, and Node's when an answer breaks off. */
const [TIMED_OUT, BROKE_OFF] = ['Timeout error.', 'aborted'];

/** ClickHouse's name for an error. The embedded engine has its own copy of ClickHouseError, so instanceof would miss its errors. */
export function errorTypeOf(error: unknown): string | undefined {
  return error instanceof Error && 'type' in error && typeof error.type === 'string' ? error.type : undefined;
}

export const isTimeout = (error: unknown): boolean => messageOf(error) === TIMED_OUT;

/** Names the cause, and decides whether another try can help. */
export function explainStoreError(error: unknown, settings: Pick<Settings, 'clickhouse' | 'dataDir'>): Error {
  const { origin, user } = settings.clickhouse;
  const server = origin ? `ClickHouse at ${origin}` : `Embedded ClickHouse in ${settings.dataDir}`;
  const cause = messageOf(error).trim();
  const type = errorTypeOf(error);

  if (DISK_FULL.test(cause)) {
    const message = `${server} cannot write, because its disk is full. Free some space and run the command again: what was stored is safe.`;
    return new Outage(message, { code: 'store-unavailable', cause: error });
  }
  if (type === undefined) {
    const trouble = origin ? troubleOnTheWay(cause) : `failed: ${cause}`;
    const retryable = origin !== undefined && !TOO_LARGE.test(cause);
    return new Failure('store-unavailable', `${server} ${trouble}`, { cause: error, retryable });
  }
  if (LOGIN_ERRORS.includes(type)) {
    return new UsageError(
      `${server} refused the password of user "${user}". Check CLICKHOUSE_USER and CLICKHOUSE_PASSWORD.`,
    );
  }
  if (type === 'ACCESS_DENIED') {
    return new UsageError(
      `${server} denied access: ${cause} "docai migrate --print" lists the grants that docai needs.`,
    );
  }
  if (type === 'READONLY') {
    return new UsageError(`${server} lets the user "${user}" only read, with the settings of its profile: ${cause}`);
  }
  return new Failure('store-unavailable', `ClickHouse answered ${type}: ${cause}`, {
    cause: error,
    retryable: PASSING_ERRORS.includes(type),
  });
}

function troubleOnTheWay(cause: string): string {
  if (cause === TIMED_OUT) return 'took too long to answer.';
  if (cause === BROKE_OFF) return 'broke off its answer.';
  if (TOO_LARGE.test(cause))
    return 'is behind a proxy that refuses requests of this size. Lift its limit, which is client_max_body_size in nginx.';
  return `cannot be reached: ${cause}. CLICKHOUSE_URL must name its HTTP port, usually 8123 or 8443.`;
}
