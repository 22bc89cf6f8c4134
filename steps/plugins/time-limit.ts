import { Failure } from '../../core/errors.ts';

/** The plugin's own process reports this when the plugin heeds its signal, and the main process when it does not. */
export function pluginTimedOut(name: string, seconds: number): Failure {
  const message = `The plugin ${name} took more than ${seconds} s. Raise DOCAI_PLUGIN_TIMEOUT if it needs longer.`;
  return new Failure('timed-out', message, { retryable: false });
}
