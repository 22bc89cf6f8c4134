import { pino, type Logger } from 'pino';
import type { Settings } from './settings.ts';

export type Log = Logger;

/** JSON lines on standard error, written at once so that a killed pod keeps its last words. */
export function createLog({ logLevel }: Pick<Settings, 'logLevel'>): Log {
  return pino(
    {
      level: logLevel,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    pino.destination({ fd: 2, sync: true }),
  );
}
