// One request to the receiver, signed as Standard Webhooks describes.
import { createHmac } from 'node:crypto';
import { packageVersion } from '../../core/package-files.ts';
import type { Settings } from '../../core/settings.ts';
import type { Message } from './message.ts';

export type Endpoint = NonNullable<Settings['handOff']>;

const TIME_LIMIT_SECONDS = 15;

/** `problem` holds nothing that the receiver has sent, and of its address only the origin. The rest may be a secret. */
export interface Answer {
  /** Undefined when there was no answer. */
  status?: number;
  problem?: string;
  timedOut?: boolean;
  retryAfterMs?: number;
}

function signedHeaders({ id, body }: Message, keys: Buffer[]): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signatures = keys.map((key) => createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64'));
  return {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': signatures.map((signature) => `v1,${signature}`).join(' '),
  };
}

/** The header holds seconds, or a date. */
function waitIn(retryAfter: string | null): number | undefined {
  if (!retryAfter) return undefined;
  const wait = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return wait > 0 ? wait : undefined;
}

/** Posts the message. Without one, it only asks whether anything answers there. It never throws. */
export async function send({ url, authorization, keys }: Endpoint, message?: Message): Promise<Answer> {
  const { origin } = new URL(url);
  try {
    const response = await fetch(url, {
      method: message ? 'POST' : 'HEAD',
      headers: {
        'user-agent': `docai/${packageVersion()}`,
        ...(authorization && { authorization }),
        ...(message && signedHeaders(message, keys)),
      },
      body: message?.body,
      // A document's fields must go only to the address that the user has named.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIME_LIMIT_SECONDS * 1000),
    });
    await response.body?.cancel().catch(() => {});
    const { ok, status, headers } = response;
    if (ok) return { status };
    const advice = status < 400 ? ' Redirects are not followed: give the final address.' : '';
    const problem = `${origin} answered with status ${status}.${advice}`;
    return { status, problem, retryAfterMs: waitIn(headers.get('retry-after')) };
  } catch (error) {
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    if (name === 'TimeoutError')
      return { problem: `${origin} did not answer within ${TIME_LIMIT_SECONDS} seconds.`, timedOut: true };
    return { problem: `${origin} could not be reached (${cause?.code ?? cause?.message ?? name}).` };
  }
}
