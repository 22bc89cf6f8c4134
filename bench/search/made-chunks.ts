// Embedding a million chunks would take half a day. So each is made of three real ones: their terms
// together, and the direction of the weighted sum of their vectors.
import { SIGN_WORDS } from '../../store/entry-sets.ts';
import type { Store } from '../../store/store.ts';

const CHUNKS_PER_DOCUMENT = 20;
const CHUNKS_PER_INSERT = 100_000;

/** `real` has the corpus's chunks, numbered, each with all its terms. */
export async function prepareReal({ connection, names }: Store): Promise<number> {
  await connection.command(
    `CREATE TABLE IF NOT EXISTS real ENGINE = Join(ANY, LEFT, number) AS
     SELECT toUInt64(rowNumberInAllBlocks()) AS number, text, model, embedding, terms FROM ${names.of('entries')}
     JOIN (
       SELECT set_id, place, groupArrayArray(arrayWithConstant(count, term)) AS terms FROM ${names.of('postings')}
       ARRAY JOIN places AS place, counts AS count WHERE level = 'passage' GROUP BY set_id, place
     ) AS posted USING (set_id, place) WHERE level = 'passage' SETTINGS max_threads = 1`,
  );
  return (await connection.select<{ count: number }>('SELECT count() AS count FROM real'))[0]!.count;
}

export async function fill({ connection, names }: Store, real: number, size: number): Promise<void> {
  const parts = [0, 1, 2];
  const of = (part: number, column: string) =>
    `joinGet('default.real', '${column}', toUInt64(cityHash64(number, ${part}) % ${real}))`;
  const aThirdOf = (part: number) =>
    `arrayFilter((term, at) -> (at + number) % 3 = 0, ${of(part, 'terms')}, arrayEnumerate(${of(part, 'terms')}))`;
  const signs = Array.from({ length: SIGN_WORDS }, (_, word) => word);
  for (let start = 0; start < size; start += CHUNKS_PER_INSERT) {
    const made = `WITH intDiv(number, ${CHUNKS_PER_DOCUMENT}) AS document, intHash64(document + 1) AS set_id,
        number % ${CHUNKS_PER_DOCUMENT} AS place, reinterpretAsUUID(sipHash128(document)) AS id,
        arrayConcat(${parts.map(aThirdOf).join(', ')}) AS terms`;
    const numbers = `FROM numbers(${start}, ${CHUNKS_PER_INSERT})`;
    await connection.command(
      `INSERT INTO ${names.of('entries')} (written_at, level, bucket, set_id, place, id, kind, text, words, term_count, model, embedding, ${signs.map((word) => `signs_${word}`).join(', ')})
       ${made}, arrayMap((a, b, c) -> a + 0.7 * b + 0.5 * c, ${parts.map((part) => of(part, 'embedding')).join(', ')}) AS mixed,
         CAST(mixed / L2Norm(mixed) AS Array(Float32)) AS vector
       SELECT now() - 3600, 'passage', 'inbox', set_id, place, id, 'chunk', ${of(0, 'text')}, arrayStringConcat(terms, ' '), length(terms), ${of(0, 'model')}, vector,
         ${signs.map((word) => `arraySum((value, bit) -> bitShiftLeft(toUInt64(value > 0), bit), arraySlice(vector, ${64 * word + 1}, 64), range(64))`).join(', ')}
       ${numbers} SETTINGS max_block_size = 2000`,
    );
    await connection.command(
      `INSERT INTO ${names.of('postings')} SELECT 'passage', term, 'inbox', set_id, groupArray(place), groupArray(count), groupArray(size)
       FROM (${made} SELECT arrayJoin(terms) AS term, set_id, place, count() AS count, any(length(terms)) AS size ${numbers} GROUP BY term, set_id, place)
       GROUP BY term, set_id SETTINGS max_block_size = 2000`,
    );
  }
  await connection.command(
    `INSERT INTO ${names.of('store')} (id, bucket, file_path, file_hash, seen, properties, classification, entry_set, profile)
     SELECT reinterpretAsUUID(sipHash128(number)), 'inbox', concat('archive/', toString(number), '.pdf'), '1', (1, 1000, 0),
       (1, 'PDF', '{"language":{"code":"en"}}'), (1, if(number % 10 = 0, '["invoice"]', '["report"]'), 1, ''),
       (1, toString(intHash64(number + 1)), ${CHUNKS_PER_DOCUMENT}, '2024-01-01'), (1, '{"title":"Report"}')
     FROM numbers(${size / CHUNKS_PER_DOCUMENT})`,
  );
}
