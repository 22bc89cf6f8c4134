import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { germanInvoice } from '../fields/documents.ts';
import { docx, filesOf, para, part, zip } from '../formats/office/build.ts';
import { attached, mailOf } from '../support/containers.ts';
import { docai, example, sql } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { startServer, type Server } from '../support/server.ts';

const cwd = temporaryFolder({ 'own.txt': 'A file of my own, which was ingested.' });
const filesIn = (folder: string) => readdirSync(join(cwd, '.docai', folder), { recursive: true }).sort();
const LEASE = readFileSync(example('lease.pdf'));

let server: Server;
let lease: { id: string };
beforeAll(async () => {
  await docai(['ingest', 'own.txt', '--steps', 'text-extraction'], { cwd });
  server = await startServer(cwd, { DOCAI_MAX_FILE_SIZE: '1MiB', DOCAI_JOBS: '1' });
  lease = await server.add('legal/lease "2026".pdf', LEASE);
});
afterAll(() => server.stop());

async function problemOf(answer: Promise<Response>) {
  const response = await answer;
  expect(response.headers.get('content-type')).toBe('application/problem+json');
  return { ...JSON.parse(await response.text()), status: response.status };
}

test('an upload is processed by itself, and is found', async () => {
  expect(lease).toMatchObject({ status: 'complete', classes: ['contract', 'lease'], bucket: '_local' });
  const { hits } = await server.json('/api/search?q=unpaid+rent&type=pdf');
  expect(hits[0]).toMatchObject({ id: lease.id, page: 2 });
  expect((await server.json('/api/documents?class=lease')).documents).toMatchObject([{ id: lease.id, pages: 2 }]);
  const [{ run }] = await server.json('/api/runs');
  expect(await server.json(`/api/runs/${run}`)).toHaveLength(5);
  expect(await (await server.call('/metrics')).text()).toMatch(
    /docai_documents\{bucket="_local",status="complete"\} 2\n[^]*docai_step_duration_seconds\{step="indexing"/,
  );
});

test('a form uploads one file, and is turned away whole if it has two', async () => {
  const form = (...names: string[]) => {
    const body = new FormData();
    for (const name of names) body.append('file', new Blob([`Notes about ${name}`]), name);
    return server.call('/api/documents', { method: 'POST', body });
  };
  expect(await problemOf(form('a.txt', 'b.txt'))).toMatchObject({
    status: 400,
    detail: expect.stringContaining('one file'),
  });
  expect(await problemOf(form())).toMatchObject({ status: 400 });
  const response = await form('résumé.txt');
  expect(response.status).toBe(202);
  expect(await server.json(response.headers.get('location')!)).toMatchObject({
    file_path: join(cwd, '.docai/uploads/résumé.txt'),
  });
  expect(filesIn('uploads')).not.toContain('a.txt');
});

test('what is turned away leaves nothing behind', async () => {
  const before = filesIn('uploads');
  expect(await problemOf(server.send('big.txt', 'x'.repeat(2 ** 20 + 1)))).toMatchObject({ status: 413 });
  expect(await problemOf(server.send('page.ps', '%!PS-Adobe-3.0'))).toMatchObject({
    status: 415,
    code: 'unknown-type',
  });
  expect(await problemOf(server.send('empty.txt', ''))).toMatchObject({ status: 415, code: 'empty' });
  expect(await problemOf(server.send('again.pdf', LEASE))).toMatchObject({
    status: 409,
    code: 'duplicate',
    id: lease.id,
  });
  for (const name of ['../up.txt', '/etc/x.txt', 'a/../../x.txt', 'a\\..\\x.txt', 'a\0.txt', 'a/', 'x'.repeat(300), ''])
    expect(await problemOf(server.send(name, 'Some text.'))).toMatchObject({ status: 400 });
  expect(await problemOf(server.send('a.txt', 'Some text.', '&bucket=other'))).toMatchObject({ status: 400 });

  const cut = request(`${server.url}/api/documents?name=cut.txt`, {
    method: 'POST',
    headers: { 'content-length': 5000 },
  });
  cut.on('error', () => {}).write('The beginning');
  await vi.waitFor(() => expect(filesIn('incoming')).toHaveLength(1), 10_000);
  cut.destroy();
  await vi.waitFor(() => expect(filesIn('incoming')).toEqual([]), 10_000);
  expect(filesIn('uploads')).toEqual(before);
});

test('of racing uploads of the same bytes, or to the same name, one wins', async () => {
  const statuses = async (sent: Promise<Response>[]) => (await Promise.all(sent)).map(({ status }) => status).sort();
  expect(await statuses([1, 2, 3].map((n) => server.send(`same-${n}.txt`, 'The same bytes.')))).toEqual([
    202, 409, 409,
  ]);
  expect(await statuses([1, 2, 3].map((n) => server.send('one.txt', `Text ${n}.`)))).toEqual([202, 409, 409]);
});

test('a file is overwritten only when asked, and keeps its versions until it is deleted', async () => {
  const first = await server.add('draft.txt', 'The first draft.');
  expect(await problemOf(server.send('draft.txt', 'The second draft.'))).toMatchObject({
    status: 409,
    code: 'name-taken',
  });
  const second = await server.add('draft.txt', 'The second draft.', '&overwrite=true');
  expect(await server.json(`/api/documents/${second.id}/versions`)).toMatchObject([
    { id: second.id, version_state: 'current', gone_at: null },
    { id: first.id, version_state: 'overwritten' },
  ]);
  const remove = (id: string) => server.call(`/api/documents/${id}`, { method: 'DELETE' });
  expect((await remove(first.id)).status).toBe(410);
  expect((await remove(second.id)).status).toBe(204);
  expect(existsSync(second.file_path)).toBe(false);
  expect(await sql(`SELECT 1 FROM documents WHERE id = '${second.id}'`, { cwd })).toEqual([]);

  const [own] = (await server.json(`/api/documents?prefix=${join(cwd, 'own.txt')}`)).documents;
  expect((await remove(own.id)).status).toBe(403);
  expect(existsSync(join(cwd, 'own.txt'))).toBe(true);
});

test('process runs what is missing, once', async () => {
  const [own] = (await server.json(`/api/documents?prefix=${join(cwd, 'own.txt')}`)).documents;
  const process = async () => (await server.json(`/api/documents/${own.id}/process`, { method: 'POST' })).work;
  expect((await Promise.all([process(), process()])).sort()).toEqual(['started', 'under-way']);
  expect(Object.keys((await server.settled(own.id)).metadata.steps)).toHaveLength(5);
  expect(await process()).toBe('none');
});

test('paging gives every document once, also while files come', async () => {
  const all = (await server.json('/api/documents')).documents.map(({ id }: { id: string }) => id);
  const paged: string[] = [];
  for (let after: string | null = ''; after !== null;) {
    const page = await server.json(`/api/documents?limit=2${after && `&after=${after}`}`);
    paged.push(...page.documents.map(({ id }: { id: string }) => id));
    if (after === '') await server.send('!first.txt', 'It sorts before the page that was read.');
    after = page.next;
  }
  expect(paged).toEqual(all);
  expect(all.length).toBeGreaterThan(3);
});

test('the original is an attachment, a page is an image in colour, and a CSV has no formula', async () => {
  const original = await server.call(`/api/documents/${lease.id}/original`);
  expect(Buffer.from(await original.arrayBuffer())).toEqual(LEASE);
  expect(Object.fromEntries(original.headers)).toMatchObject({
    'content-disposition': 'attachment; filename="lease \\"2026\\".pdf"',
    'content-security-policy': expect.stringMatching(/default-src 'none'.*sandbox/),
    'x-content-type-options': 'nosniff',
  });
  expect((await server.call(`/api/documents/${lease.id}/pages/3/image`)).status).toBe(404);

  const pdf = await (await import('@cantoo/pdf-lib')).PDFDocument.create();
  const page = pdf.addPage([200, 100]);
  page.drawRectangle({ width: 200, height: 100, color: (await import('@cantoo/pdf-lib')).rgb(1, 0, 0) });
  page.drawText('Text enough for this page not to be taken for a scan of any kind', { size: 5, x: 5, y: 50 });
  const red = await server.add('red.pdf', await pdf.save());
  const image = sharp(await (await server.call(`/api/documents/${red.id}/pages/1/image`)).arrayBuffer());
  expect([...(await image.raw().toBuffer()).subarray(0, 3)].map((value) => Math.round(value / 255))).toEqual([1, 0, 0]);

  const sheet = await server.add('sheet.csv', 'Name,Amount\n=1+1,-5\n@cmd,+A1\nÉtienne,7\n');
  const csv = await server.call(`/api/documents/${sheet.id}/tables/0/csv`);
  expect(await csv.text()).toBe("Name,Amount\r\n'=1+1,-5\r\n'@cmd,'+A1\r\nÉtienne,7\r\n");
  expect(await server.json(`/api/documents/${sheet.id}/tables`)).toMatchObject([{ headerRows: 1 }]);
});

test('a link to a later page of a Word file shows its text, which has no pages', async () => {
  const app = 'app:Properties xmlns:app="http://schemas.openxmlformats.org/officeDocument/2006/extended-properties"';
  const pages = part('docProps/app.xml', 'extended-properties', app, '<app:Pages>3</app:Pages>');
  const { id } = await server.add('long.docx', zip(filesOf(docx(para('Signed by the walrus')), pages)));
  expect(await (await server.call(`/documents/${id}?page=3`)).text()).toContain('>Signed by the walrus</p>');
});

test("a correction shows in SQL as a person's, outlasts the steps, and can be taken back", async () => {
  const correct = (body: object) => server.post(`/api/documents/${lease.id}/corrections`, body);
  const row = async () => {
    const marks =
      "JSONHas(metadata, 'classification', 'correction') + JSONHas(signature_metadata, 'correction') AS marks";
    return (await sql(`SELECT classes, signature, ${marks} FROM documents WHERE id = '${lease.id}'`, { cwd }))[0];
  };
  expect(await problemOf(correct({ label: 'lase' }))).toMatchObject({ status: 400 });
  expect(await problemOf(correct({ verdict: 'maybe' }))).toMatchObject({ status: 400 });
  expect((await correct({ label: 'Purchase Order', verdict: 'signed' })).status).toBe(200);
  await server.call(`/api/documents/${lease.id}/process?force=true`, { method: 'POST' });
  const changes = async () => {
    const { steps } = (await server.json(`/api/documents/${lease.id}`)).metadata;
    return Object.entries<{ changed?: boolean }>(steps).filter(([, { changed }]) => changed !== false);
  };
  // Only the fields change, since they follow the corrected class.
  await vi.waitFor(async () => expect(await changes()).toMatchObject([['field-extraction', { changed: true }]]), {
    timeout: 60_000,
    interval: 300,
  });
  expect(await row()).toEqual({ classes: '["purchase_order"]', signature: 1, marks: 2 });
  await correct({ label: null, verdict: null });
  expect(await row()).toEqual({ classes: '["contract","lease"]', signature: 0, marks: 0 });
});

test('wrong requests get problems, and the OpenAPI document lists the routes', async () => {
  for (const [path, status] of [
    ['/api/documents?status=odd', 400],
    ['/api/documents/x', 400],
    ['/api/search?q=%3F', 400],
    [`/api/documents/${crypto.randomUUID()}`, 404],
    ['/api/sql', 404],
  ] as const)
    expect(await problemOf(server.call(path))).toMatchObject({ status });
  const { paths } = await server.json('/api/openapi.json');
  expect(Object.keys(paths['/documents'].post.responses)).toEqual(['202', '409', '413', '415', 'default']);
  expect(paths['/search'].get.parameters).toContainEqual(expect.objectContaining({ name: 'q', required: true }));
});

test('other sites and other host names are turned away', async () => {
  const statusWith = (headers: Record<string, string>, method = 'GET') =>
    new Promise((resolve) =>
      request(`${server.url}/api/dead-letters/retry`, { method, headers }, (response) =>
        resolve(response.resume().statusCode),
      ).end(),
    );
  expect(await statusWith({ host: 'rebound.example' })).toBe(403);
  expect(await statusWith({ origin: 'http://localhost:1' }, 'POST')).toBe(403);
  expect(await statusWith({ 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' }, 'POST')).toBe(403);
  expect(await statusWith({ origin: server.url }, 'POST')).toBe(202);
});

test('what was accepted is processed after a kill, and so is a file that got no row', async () => {
  const { id } = JSON.parse(await (await server.send('last.txt', 'Sent just before the end.')).text());
  await server.stop('SIGKILL');
  writeFileSync(join(cwd, '.docai/uploads/rowless.txt'), 'Stored, but never registered.');
  server = await startServer(cwd);
  expect((await server.settled(id)).status).toBe('complete');
  await vi.waitFor(
    async () => expect((await server.json('/api/search?q=registered&mode=keyword')).hits).toHaveLength(1),
    { timeout: 60_000, interval: 300 },
  );
});

test('the API, the pages and search lead from a mail to its attachment and back', async () => {
  const words = 'The zeppelin hangar is let for ten years.';
  const mail = await server.add('mail.eml', mailOf('See the terms.', attached('<b>terms.txt', words)));
  const child = await vi.waitFor(
    async () => {
      const { documents } = await server.json(`/api/documents?parent=${mail.id}`);
      expect(documents).toMatchObject([{ parent_id: mail.id, status: 'complete' }]);
      return documents[0];
    },
    { timeout: 60_000, interval: 200 },
  );
  const textAt = async (path: string) => (await server.call(path)).text();
  expect(await textAt(`/api/documents/${child.id}/original`)).toBe(words);
  expect((await server.json('/api/search?q=zeppelin')).hits[0]).toMatchObject({ id: child.id, parent_id: mail.id });
  expect(await textAt(`/documents/${mail.id}`)).toContain(`href="/documents/${child.id}">&lt;b&gt;terms.txt<`);
  expect(await textAt(`/documents/${child.id}`)).toContain(`href="/documents/${mail.id}">mail.eml<`);
  expect((await docai(['show', mail.id], { cwd })).stdout).toMatch(`${child.id}  <b>terms.txt (complete)`);

  const remove = async (id: string) => (await server.call(`/api/documents/${id}`, { method: 'DELETE' })).status;
  expect([await remove(child.id), await remove(mail.id), await remove(child.id)]).toEqual([409, 204, 410]);
});

test('a field is read, corrected and given back', async () => {
  const { id } = await server.add('bill.pdf', await germanInvoice());
  const correct = (body: object) => server.post(`/api/documents/${id}/corrections`, body);
  const total = async () =>
    (await server.json(`/api/documents/${id}/fields`)).find(({ name }: { name: string }) => name === 'total');
  const found = await total();
  expect(found).toMatchObject({ value: '1487.50', text: '1.487,50', page: 1, source: 'page' });

  expect(await problemOf(correct({ field: 'total' }))).toMatchObject({ status: 400 });
  expect(await problemOf(correct({ field: 'total', value: 'much' }))).toMatchObject({ status: 400 });
  await correct({ field: 'total', value: '1250.00' });
  expect(await total()).toMatchObject({ value: '1250.00', source: 'person', confidence: 1 });
  await correct({ field: 'total', value: '' });
  expect(await total()).toBeUndefined();
  await correct({ field: 'total', value: null });
  expect(await total()).toEqual(found);
});
