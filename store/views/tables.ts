// This SQL reads what store/packed-tables.ts writes.
import { IS_CURRENT, PACKED_TABLES } from '../derived.ts';
import type { Names } from '../names.ts';
import { SQL_SEPARATOR } from '../packed-tables.ts';

const { cell: CELL, field: FIELD, line: LINE } = SQL_SEPARATOR;
const packedHead = (line: 1 | 2): string => `splitByString(${LINE}, packed, 2)[${line}]`;
const PACKED_ROWS = `arraySlice(splitByString(${LINE}, packed), 3)`;
const ROW_PARTS = `splitByChar(${CELL}, line)`;
const ROW_CELLS = `arrayMap(cell -> splitByString(${FIELD}, cell), arraySlice(${ROW_PARTS}, 3))`;
const PLACES = `range(countSubstrings(line, ${CELL}) - 1)`;
const COL = 'toUInt32OrDefault(fields[3], toUInt32(col_place))';
const span = (field: 4 | 5): string => `greatest(toUInt32OrZero(fields[${field}]), 1)`;
const optional = (name: string, field: number, json = `fields[${field}]`): string =>
  `if(fields[${field}] = '', '', concat(',"${name}":', ${json}))`;

/** Each table as JSON, without its cells. */
export const TABLE_HEADS = `arrayMap(packed -> concat(${packedHead(1)}, '}'), ${PACKED_TABLES})`;

// A lambda copies what it captures for each element, so the inner one gets the row's index and not the row.
export const TABLES = `concat('[', arrayStringConcat(arrayMap(packed -> concat(
    ${packedHead(1)}, ',"cells":[',
    arrayStringConcat(arrayMap(line -> arrayStringConcat(arrayMap((fields, col_place, row_index) -> concat(
      '{"row":', row_index, ',"col":', toString(${COL}), ',"rowSpan":', toString(${span(4)}), ',"colSpan":', toString(${span(5)}),
      ',"text":', toJSONString(fields[1]), ${optional('value', 2)}, ${optional('currency', 6, 'toJSONString(fields[6])')},
      ${optional('box', 7)}, ${optional('confidence', 8)}, ${optional('hidden', 9)}, '}'),
      ${ROW_CELLS}, ${PLACES}, arrayWithConstant(length(${PLACES}), ${ROW_PARTS}[1])), ','), ${PACKED_ROWS}), ','),
    ']}'), ${PACKED_TABLES}), ','), ']')`;

// To look a cell's header up by its column, ClickHouse would copy all headers for each cell: gigabytes in a wide table.
// A row's columns rise, so its headers can be picked in one pass, by a mask with a 1 for each column that has a cell.
const COLUMN_MASK = `arrayFlatten(arrayMap(gap -> arrayPushBack(arrayWithConstant(toUInt32(greatest(gap - 1, 0)), 0), 1),
      arrayPopFront(arrayDifference(arrayPushFront(arrayMap(col -> toInt64(col), cols), -1)))))`;

export function cellsQuery(names: Names): string {
  return `WITH substring(fields[2], 2, 10) AS day
SELECT id, bucket, file_path, table_index, first_table_index, caption, sheet, page,
  row, col, ${span(4)} AS row_span, ${span(5)} AS col_span,
  toUInt8(row < header_rows) AS is_header,
  column_header,
  row_label,
  fields[1] AS text,
  toFloat64OrNull(fields[2]) AS number,
  -- The comparison keeps a day outside the range of Date32 from turning into the nearest one inside.
  if(startsWith(fields[2], '"') AND toString(toDate32OrNull(day)) = day, toDate32OrNull(day), NULL) AS date,
  JSONExtract(fields[7], 'Array(Float64)') AS box,
  toFloat64OrNull(fields[8]) AS confidence,
  fields[6] AS currency,
  toUInt8(fields[9] != '') AS is_hidden
FROM (
  WITH ${COLUMN_MASK} AS mask
  SELECT * EXCEPT (lines, headers), toUInt32OrZero(${ROW_PARTS}[1]) AS row, ${ROW_PARTS}[2] AS row_label,
    ${ROW_CELLS} AS row_cells,
    arrayMap((fields, col_place) -> ${COL}, row_cells, ${PLACES}) AS cols,
    arrayFilter((header, is_wanted) -> is_wanted, arrayResize(headers, length(mask)), mask) AS row_headers
  FROM (
    WITH JSONExtract(${packedHead(2)}, 'Tuple(UInt32, String, String, Nullable(UInt32), UInt32, Array(String))') AS about
    SELECT id, bucket, file_path, toUInt32(place - 1) AS table_index,
      about.1 AS first_table_index, about.2 AS caption, about.3 AS sheet, about.4 AS page, about.5 AS header_rows, about.6 AS headers,
      ${PACKED_ROWS} AS lines
    FROM (SELECT id, bucket, file_path, ${PACKED_TABLES} AS all_packed FROM ${names.of('store')} FINAL WHERE ${IS_CURRENT})
    ARRAY JOIN all_packed AS packed, arrayEnumerate(all_packed) AS place
  )
  ARRAY JOIN lines AS line
)
ARRAY JOIN row_cells AS fields, cols AS col, row_headers AS column_header`;
}
