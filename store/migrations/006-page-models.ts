import type { Names } from '../names.ts';

const finishedIn = (json: string): string =>
  `toUInt64(toUnixTimestamp64Milli(parseDateTime64BestEffortOrZero(JSONExtractString(${json}, 'finishedAt'), 3, 'UTC')))`;
const lastFinish = (column: string, member: number): string =>
  `arrayMax((step, details) -> if(step = 'hand-off', 0, ${finishedIn(`details.${member}`)}), mapKeys(${column}), mapValues(${column}))`;

// The typed columns are defaults over what a write holds anyway. ClickHouse stores them at each insert, and works them
// out for older parts when it reads or merges those. So no row is rewritten, a migration that is killed has lost
// nothing, and the pods of the release before can go on writing.

export function addPageModels(names: Names): string[] {
  return [
    `ALTER TABLE ${names.of('store')}${names.onCluster}
  ADD COLUMN IF NOT EXISTS results SimpleAggregateFunction(maxMap, Map(String, Tuple(UInt64, String))), -- JSON, by step
  ADD COLUMN IF NOT EXISTS page_set SimpleAggregateFunction(max, Tuple(UInt64, UInt64, UInt32)), -- id, slices
  ADD COLUMN IF NOT EXISTS table_set SimpleAggregateFunction(max, Tuple(UInt64, String, UInt32)), -- digest, slices
  ADD COLUMN IF NOT EXISTS table_slices SimpleAggregateFunction(maxMap, Map(String, Tuple(UInt64, String))), -- by digest and place
  ADD COLUMN IF NOT EXISTS identity SimpleAggregateFunction(max, Tuple(UInt64, String)), -- inode and change time of a file on disk
  ADD COLUMN IF NOT EXISTS held SimpleAggregateFunction(max, Tuple(UInt64, UInt8)), -- its file is gone, but the guard holds the removal
  ADD COLUMN IF NOT EXISTS parent SimpleAggregateFunction(max, String), -- the id of the file that this one is inside, or empty
  ADD COLUMN IF NOT EXISTS root_id SimpleAggregateFunction(max, String), -- of the outermost file
  ADD COLUMN IF NOT EXISTS root_path SimpleAggregateFunction(max, String),
  ADD COLUMN IF NOT EXISTS origin SimpleAggregateFunction(max, Tuple(UInt64, String)), -- JSON
  ADD COLUMN IF NOT EXISTS dropped SimpleAggregateFunction(max, Tuple(UInt64, UInt8)), -- its root no longer unpacks to it
  ADD COLUMN IF NOT EXISTS holds_files SimpleAggregateFunction(max, UInt8), -- it is a root that has had children
  ADD COLUMN IF NOT EXISTS refused_members SimpleAggregateFunction(maxMap, Map(String, Tuple(UInt64, String))), -- name, by step and id
  ADD COLUMN IF NOT EXISTS field_set SimpleAggregateFunction(max, Tuple(UInt64, UInt64, UInt32, UInt32, Array(String), String)), -- id, slices, fields, the doubtful ones, invoice number
  ADD COLUMN IF NOT EXISTS field_corrections SimpleAggregateFunction(maxMap, Map(String, Tuple(UInt64, String))), -- JSON, by part, item and name
  ADD COLUMN IF NOT EXISTS field_lessons SimpleAggregateFunction(maxMap, Map(String, Tuple(UInt64, String))), -- what each of those teaches
  ADD COLUMN IF NOT EXISTS field_acceptance SimpleAggregateFunction(max, Tuple(UInt64, UInt8)),
  ADD COLUMN IF NOT EXISTS correctors SimpleAggregateFunction(maxMap, Map(UInt64, String)), -- who made a correction, by its stamp
  ADD COLUMN IF NOT EXISTS object_metadata SimpleAggregateFunction(max, Tuple(UInt64, String)), -- JSON
  ADD COLUMN IF NOT EXISTS form_fields SimpleAggregateFunction(max, Tuple(UInt64, String)), -- JSON
  ADD COLUMN IF NOT EXISTS handed_off SimpleAggregateFunction(max, Tuple(UInt64, String, String, String)), -- revision, message id, digest
  ADD COLUMN IF NOT EXISTS text_facts SimpleAggregateFunction(max, Tuple(UInt64, String, String, UInt8, UInt8)) -- type, language, was read, is degraded
    DEFAULT (properties.1, properties.2, JSONExtractString(properties.3, 'language', 'code'),
      outcomes['text-extraction'].2 = 'Succeeded', outcomes['text-extraction'].2 = 'Succeeded' AND outcomes['text-extraction'].3 = 1),
  ADD COLUMN IF NOT EXISTS found_classes SimpleAggregateFunction(max, Tuple(UInt64, UInt8, Array(String))) -- has an answer, classes
    DEFAULT (classification.1, classification.2 != '', JSONExtract(classification.2, 'Array(String)')),
  ADD COLUMN IF NOT EXISTS corrected_classes SimpleAggregateFunction(max, Tuple(UInt64, UInt8, Array(String)))
    DEFAULT (correction.1, correction.2 != '', JSONExtract(correction.2, 'Array(String)')),
  ADD COLUMN IF NOT EXISTS found_verdict SimpleAggregateFunction(max, Tuple(UInt64, UInt8, String)) -- has a signature, verdict
    DEFAULT (signatures.1, signatures.2, JSONExtractString(signatures.3, 'verdict')),
  ADD COLUMN IF NOT EXISTS finished SimpleAggregateFunction(max, UInt64) -- milliseconds
    DEFAULT greatest(${lastFinish('outcome_details', 2)},
      ${lastFinish('attempt_details', 3)})
`,

    `ALTER TABLE ${names.of('entries')}${names.onCluster}
  ADD COLUMN IF NOT EXISTS boxes Array(Tuple(page UInt32, box Array(Float64))),
  ADD COLUMN IF NOT EXISTS stamp UInt64,
  ADD INDEX IF NOT EXISTS by_time written_at TYPE minmax GRANULARITY 1024`,

    `CREATE TABLE IF NOT EXISTS ${names.of('partitionings')}${names.onCluster} (
  id UInt64,
  level Enum8('passage' = 1, 'document' = 2),
  model String,
  entry_count UInt64,
  group_centres Array(Array(Int8)),
  group_sizes Array(UInt32), -- in cells
  centres Array(Array(Int8)), -- of the cells, group after group
  sorted_until UInt32,
  written_at DateTime('UTC') DEFAULT now()
) ENGINE = ${names.engine('ReplacingMergeTree', 'sorted_until')}
ORDER BY id
SETTINGS index_granularity = 1
COMMENT '${names.ownerMark}'`,

    `CREATE TABLE IF NOT EXISTS ${names.of('vectors')}${names.onCluster} (
  partitioning UInt64,
  cell UInt16,
  set_id UInt64 CODEC(NONE),
  place UInt32,
${[0, 1, 2, 3, 4, 5].map((word) => `  signs_${word} UInt64 CODEC(NONE),`).join('\n')}
  code Array(Int8) CODEC(NONE) -- the embedding, in bytes
) ENGINE = ${names.engine('ReplacingMergeTree')}
PARTITION BY partitioning
ORDER BY (cell, set_id, place)
-- A search reads a few hundred codes, and the rest of each one's granule with it.
SETTINGS index_granularity = 64, min_compress_block_size = 16384
COMMENT '${names.ownerMark}'`,

    `CREATE TABLE IF NOT EXISTS ${names.of('events')}${names.onCluster} (
  received_at UInt64,
  id UUID,
  bucket String,
  file_path String,
  is_closed UInt8
) ENGINE = ${names.engine('ReplacingMergeTree', 'is_closed')}
ORDER BY (received_at, id)
TTL toDateTime(intDiv(received_at, 1000000)) + INTERVAL 1 DAY DELETE WHERE is_closed = 1
COMMENT '${names.ownerMark}'`,

    `CREATE TABLE IF NOT EXISTS ${names.of('slices')}${names.onCluster} (
  kind LowCardinality(String),
  bucket LowCardinality(String),
  file_path String,
  id UUID,
  set_id UInt64, -- a set counts once a row of the store names it
  place UInt32,
  stamp UInt64, -- of the result that the set belongs to
  data String CODEC(ZSTD(3)),
  written_at DateTime('UTC') DEFAULT now()
) ENGINE = ${names.engine('ReplacingMergeTree')}
ORDER BY (kind, bucket, file_path, id, set_id, place)
-- A slice can be large, and a reader wants those of one document.
SETTINGS index_granularity = 64, index_granularity_bytes = 1048576
COMMENT '${names.ownerMark}'`,
  ];
}
