import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { readSettings } from '../../core/settings.ts';
import { createMcpServer } from '../../web/mcp/server.ts';
import { docai, example } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { startServer } from '../support/server.ts';

const LONG = Array.from({ length: 600 }, (_, at) => `Line ${at} of the minutes 😀 says nothing.`).join('\n\n');
const cwd = temporaryFolder({
  'in/invoice.pdf': readFileSync(example('invoice.pdf')),
  'in/lease.pdf': readFileSync(example('lease.pdf')),
  'in/empty.txt': '',
  'in/gone.txt': 'A secret that is deleted.',
  'long.txt': LONG,
});
const client = new Client({ name: 'test', version: '1' });
const ids: Record<string, string> = {};

async function ask(name: string, given: Record<string, unknown>, asker = client) {
  const { content, structuredContent, isError } = await asker.callTool({ name, arguments: given });
  const { text } = (content as { text: string }[])[0]!;
  if (isError) throw new Error(text);
  expect(structuredContent).toEqual(JSON.parse(text));
  return JSON.parse(text);
}

beforeAll(async () => {
  const env = { DOCAI_JOBS: '1' };
  await docai(['ingest', 'in', '--steps', 'text-extraction,classification,indexing,field-extraction'], { cwd, env });
  await docai(['ingest', 'long.txt', '--steps', 'text-extraction'], { cwd, env });
  const [configuration] = /(?<=```json\n)[^`]+/.exec(readFileSync(packageFile('docs/mcp.md'), 'utf8'))!;
  const { args } = JSON.parse(configuration.replace('/home/ada/papers', cwd)).mcpServers.docai;
  const { XDG_CACHE_HOME = '' } = process.env;
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [packageFile('dist/cli/main.js'), ...args],
      env: { ...getDefaultEnvironment(), XDG_CACHE_HOME },
    }),
  );
  for (let after: string | undefined; ;) {
    const { documents, next } = await ask('list_documents', { limit: 2, after });
    for (const { id, file_path } of documents) ids[basename(file_path)] = id;
    if (!(after = next)) break;
  }
});
afterAll(() => client.close());

test('its tools only read, and it lists every document, page by page or by a filter', async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => `${name} ${annotations!.readOnlyHint}`)).toEqual(
    ['search', 'list_documents', 'get_document', 'read_pages', 'get_fields'].map((name) => `${name} true`),
  );
  expect(tools[1]!.inputSchema.properties).toMatchObject({ after: { type: 'string' }, signed: { type: 'boolean' } });
  expect(Object.keys(ids)).toEqual(['empty.txt', 'gone.txt', 'invoice.pdf', 'lease.pdf', 'long.txt']);
  expect(await ask('list_documents', { class: 'invoice' })).toMatchObject({
    documents: [{ id: ids['invoice.pdf'] }],
    next: null,
  });
});

test('a search leads to its page, and calls may overlap', async () => {
  const id = ids['lease.pdf'];
  const [first, second, described] = await Promise.all([
    ask('search', { query: 'unpaid rent', type: 'PDF', limit: 1 }),
    ask('search', { query: 'unpaid rent', type: 'PDF', limit: 1, offset: 1 }),
    ask('get_document', { id }),
  ]);
  expect(first).toMatchObject({ hits: [{ id, page: 2 }], next: 1 });
  expect(second.hits[0].text).not.toBe(first.hits[0].text);
  expect(described).toMatchObject({ id, status: 'complete', classes: ['contract', 'lease'], pages: 2 });
  expect(await ask('read_pages', { id, page: 2 })).toMatchObject({
    pages: [{ page: 2, text: expect.stringMatching(/unpaid/i) }],
    next: null,
  });
  expect((await ask('read_pages', { id, last_page: 1 })).pages).toMatchObject([{ page: 1 }]);
});

test('a long text and the fields come in pieces that add up', async () => {
  const start = await ask('read_pages', { id: ids['long.txt'] });
  const rest = await ask('read_pages', { id: ids['long.txt'], ...start.next });
  expect([[...start.pages[0].text].length, rest.next]).toEqual([20_000, null]);
  expect(start.pages[0].text + rest.pages[0].text).toBe(LONG);

  const id = ids['invoice.pdf'];
  const [some, others] = await Promise.all([ask('get_fields', { id, limit: 3 }), ask('get_fields', { id, offset: 3 })]);
  expect([some.next, others.next, some.fields.length + others.fields.length]).toEqual([3, null, some.total]);
  expect(others.fields).toContainEqual(expect.objectContaining({ name: 'total', page: 1 }));
});

test('a wrong call is told its cause', async () => {
  await Promise.all([
    expect(ask('read_pages', { id: ids['lease.pdf'], page: 3 })).rejects.toThrow('The document has 2.'),
    expect(ask('read_pages', { id: ids['empty.txt'] })).rejects.toThrow(/no text.*refused.*empty/),
    expect(ask('get_fields', { id: crypto.randomUUID() })).rejects.toThrow('no document with this id'),
    expect(ask('search', { query: 'rent', limit: 500 })).rejects.toThrow(/limit/),
    expect(ask('list_documents', { folder: 'in' })).rejects.toThrow(/folder/),
  ]);
});

test('while an agent is connected, serve can take the data folder, and the agent reads on through it', async () => {
  rmSync(join(cwd, 'in/gone.txt'));
  await docai(['sync', 'in', '--steps', 'text-extraction'], { cwd });
  const server = await startServer(cwd);
  onTestFinished(async () => void (await server.stop()));
  await expect(ask('read_pages', { id: ids['gone.txt'] })).rejects.toThrow('overwritten or deleted');
  expect((await ask('search', { query: 'unpaid rent' })).hits[0].id).toBe(ids['lease.pdf']);
  await server.stop();
  expect((await ask('list_documents', {})).documents).toHaveLength(4);
});

test('a data folder that is missing is named, and not made', async () => {
  const missing = join(cwd, 'elsewhere');
  const [near, far] = InMemoryTransport.createLinkedPair();
  const other = new Client({ name: 'test', version: '1' });
  await Promise.all([createMcpServer(readSettings({ DOCAI_DATA_DIR: missing })).connect(far), other.connect(near)]);
  await expect(ask('list_documents', {}, other)).rejects.toThrow(`There is no data folder at ${missing}`);
  expect(existsSync(missing)).toBe(false);
});
