import { ISSUE_CODES, type Issue } from './issues.ts';

/** The exit code of a step that Argo must not retry. The chart's retry expression names it. */
export const EXIT_NO_RETRY = 65;

/** What a failing pod leaves in its termination log. Argo appends it to the node's message. */
export function terminationMessage({ code, message }: Issue): string {
  return `${code}: ${message}`;
}

/** The inverse, from a node's message such as `main: Error (exit code 65): corrupt: ...`. */
export function issueInNodeMessage(nodeMessage: string): Issue | undefined {
  const [, word, message = ''] = /\(exit code \d+\): ([a-z-]+): (.*)/s.exec(nodeMessage) ?? [];
  const code = ISSUE_CODES.find((known) => known === word);
  return code && { code, message: message.trim() };
}
