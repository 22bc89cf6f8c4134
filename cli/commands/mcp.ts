import { once } from 'node:events';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createMcpServer } from '../../web/mcp/server.ts';
import { EXIT } from '../exit.ts';
import type { Run } from '../program.ts';

/** Standard output belongs to the protocol. Calls that are under way when the input ends still get their answers. */
export const run: Run = async (_words, _options, settings) => {
  await Promise.all([once(process.stdin, 'end'), createMcpServer(settings).connect(new StdioServerTransport())]);
  return EXIT.done;
};
