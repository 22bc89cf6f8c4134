/** A hash, a key or a signature value is shorter, and people search for those. */
const SHORTEST = 400;
const DATA_URI = /^data:[\w/+.;=-]{0,100};base64,/;
const OUTSIDE_ALPHABET = /[^\w+/=\s-]/;
/** Encoders break lines after 64 or 76 characters. */
const SHORTEST_LINE = 60;

/** A value that is a file in Base64 is no text to read or search, and gives way to a note of its size. */
export function withoutBase64(value: string): string {
  if (value.length < SHORTEST) return value;
  const data = value.trim().replace(DATA_URI, '');
  // A sequence of genes or of hexadecimal digits has letters of one case only.
  if (OUTSIDE_ALPHABET.test(data) || !/[a-z]/.test(data) || !/[A-Z]/.test(data) || !/\d/.test(data)) return value;
  const lines = data.split(/\s+/);
  const width = lines[0]!.length;
  if (width < SHORTEST_LINE || lines.slice(0, -1).some(({ length }) => length !== width)) return value;
  return `[Base64 data, ${Buffer.byteLength(lines.join(''), 'base64').toLocaleString('en')} bytes]`;
}
