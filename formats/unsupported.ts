import { Refusal } from '../core/errors.ts';

const ADVICE_BY_MEDIA_TYPE: [RegExp, string, string][] = [
  [/^image\//, 'an image', 'Convert it to PNG, JPEG or TIFF.'],
  [/^(?:audio|video)\//, 'a recording', 'Upload a transcript instead.'],
  [/zip|rar|7z|tar|xz|zstd/, 'an archive', 'Unpack it and upload the files in it.'],
  [/sqlite|parquet|arrow/, 'a data file', 'Export it as CSV or JSON.'],
  [/^font\//, 'a font', 'Upload documents only.'],
  [/executable|elf|mach|java|wasm|dex/, 'a program', 'Upload documents only.'],
];

export function unknownType(seemsToBe: string, advice: string): Refusal {
  return new Refusal('unknown-type', `The file seems to be ${seemsToBe}, which is not supported. ${advice}`);
}

export function unknownBinary(mediaType: string | null, mayBeText: boolean): Refusal {
  const [, kind, advice] = ADVICE_BY_MEDIA_TYPE.find(([pattern]) => pattern.test(mediaType ?? '')) ?? [];
  // Text that starts like a binary format, or has many control characters, is told from one only by the mark.
  const ifText = 'If it is text, save it as UTF-8 with a byte-order mark.';
  return kind && advice
    ? unknownType(`${kind} (${mediaType})`, mayBeText ? `${advice} ${ifText}` : advice)
    : unknownType('binary data of no known type', `Convert it to PDF, or to an Office, image or text file. ${ifText}`);
}
