// Peak memory of the whole command, with its child processes, on a generated workbook, beside read-excel-file.
// Also that of a query on the headers of a very wide table.
// Usage: npm run bench:xlsx-memory [-- --rows 300000 --no-peers]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as build from '../test/formats/office/build.ts';
import { COMMAND, measureNode } from './measure-node.ts';

const LIMIT_MIB = 1024;
const WIDE = { columns: 2000, rows: 200, limitMib: 600 };
const HEADER = ['Order', 'Reference', 'Customer', 'City', 'Date', 'Quantity', 'Price', 'Discount', 'Total', 'Status'];

/** Orders as Excel stores them: shared strings, one of them unique to each row, and formatted numbers. */
function workbook(rowCount: number): Buffer {
  const indexes = new Map<string, number>();
  const shared = (text: string): build.Value => {
    if (!indexes.has(text)) indexes.set(text, indexes.size);
    return { attributes: 't="s"', content: `<v>${indexes.get(text)}</v>` };
  };
  const rows = [build.sheetRow(HEADER.map(shared), 0)];
  for (let order = 1; order <= rowCount; order++) {
    const [quantity, cents] = [1 + (order % 40), (order * 7919) % 100_000];
    const values = [
      order,
      shared(`ORD-${(order * 104_729).toString(36).toUpperCase()}`),
      shared(`Customer ${order % 5003} Ltd`),
      shared(`City ${order % 211}`),
      build.styled(44_000 + (order % 1500), 1),
      quantity,
      build.styled(cents / 100, 2),
      build.styled((order % 30) / 200, 3),
      build.styled((quantity * cents) / 100, 2),
      shared(order % 3 ? 'shipped' : 'open'),
    ];
    rows.push(build.sheetRow(values, order));
  }
  const strings = build.sharedStrings([...indexes.keys()].map((text) => `<t>${text}</t>`));
  const styles = build.numberStyles('yyyy-mm-dd', '$#,##0.00', '0.0%');
  return build.zip(build.filesOf(build.xlsx({ Orders: build.sheet(rows.join('')) }, { strings, styles })));
}

const peakMemory = async (args: string[]): Promise<number> => (await measureNode(args)).mebibytes;

async function wideQueryMemory(folder: string): Promise<number> {
  const [file, data] = [join(folder, 'wide.csv'), ['--data-dir', join(folder, 'wide')]];
  const line = (cellOf: (col: number) => string | number) =>
    Array.from({ length: WIDE.columns }, (_, col) => cellOf(col)).join(',');
  const rows = Array.from({ length: WIDE.rows }, (_, row) => line((col) => row * col + 1));
  writeFileSync(file, [line((col) => `Reading of sensor ${col}`), ...rows].join('\n'));
  await measureNode([COMMAND, 'ingest', file, '--steps', 'text-extraction', ...data]);
  const query = `SELECT throwIf(count() != ${WIDE.rows}) FROM documents_cells WHERE column_header = 'Reading of sensor 1999' AND NOT is_header`;
  return peakMemory([COMMAND, 'sql', query, ...data]);
}

const options = { rows: { type: 'string', default: '300000' }, 'no-peers': { type: 'boolean' } } as const;
const { values } = parseArgs({ options });
const folder = mkdtempSync(join(tmpdir(), 'docai-bench-'));
try {
  const file = join(folder, 'orders.xlsx');
  const data = ['--data-dir', join(folder, 'data')];
  writeFileSync(file, workbook(Number(values.rows)));
  const peaks = {
    'docai ingest': await peakMemory([COMMAND, 'ingest', file, ...data]),
    'docai convert --to md': await peakMemory([COMMAND, 'convert', file, '--out', folder]),
    'docai convert --to json': await peakMemory([COMMAND, 'convert', file, '--to', 'json', '--out', folder]),
  };
  const count = [COMMAND, 'sql', 'SELECT count() FROM documents_cells', '--format', 'TSV', ...data];
  const stored = Number(execFileSync(process.execPath, count, { encoding: 'utf8' }));
  const expected = (Number(values.rows) + 1) * HEADER.length;
  const peer = values['no-peers']
    ? undefined
    : await peakMemory(['-e', "import('read-excel-file/node').then((peer) => peer.default(process.argv[1]))", file]);

  console.log(`${values.rows} rows of ${HEADER.length} columns; ${stored} of ${expected} cells stored`);
  if (peer) console.log(`read-excel-file, values only: ${peer} MiB`);
  for (const [name, peak] of Object.entries(peaks)) {
    console.log(`${name}: ${peak} MiB${peer ? `, ${(peak / peer).toFixed(2)} of the peer's` : ''}`);
  }
  const wide = await wideQueryMemory(folder);
  console.log(`A query on column_header over ${WIDE.columns} columns of ${WIDE.rows} rows: ${wide} MiB`);
  if (stored !== expected || wide >= WIDE.limitMib || Object.values(peaks).some((peak) => peak >= LIMIT_MIB))
    process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true });
}
