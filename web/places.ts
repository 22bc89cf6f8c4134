// Where the server may write.
import { isAbsolute, join, sep } from 'node:path';
import { LOCAL_BUCKET, type Location } from '../core/document.ts';
import { leftOutBy } from '../core/file-filter.ts';
import type { Settings } from '../core/settings.ts';
import type { Scope } from '../store/states.ts';
import { Problem } from './problem.ts';

const LONGEST = { part: 255, name: 900 };
const MOST_COPIES = 1000;

const uploadFolder = ({ dataDir }: Settings): string => join(dataDir, 'uploads') + sep;

/** The folder or the prefixes that uploads go to. The first is the default. */
export function uploadPlaces(settings: Settings): Location[] {
  if (settings.buckets.length === 0) return [{ bucket: LOCAL_BUCKET, path: uploadFolder(settings) }];
  return settings.buckets.map((bucket) => ({ bucket, path: settings.web.uploadPrefix }));
}

/** `name` may have folders, but cannot leave the place. */
export function locationForUpload(name: string, bucket: string | undefined, settings: Settings): Location {
  const places = uploadPlaces(settings);
  const place = places.find((each) => (bucket ?? each.bucket) === each.bucket);
  if (!place) throw new Problem(400, `Uploads go to ${places.map((each) => each.bucket).join(' or ')} only.`);
  const isUnfit = (part: string) => /^\.{0,2}$|[\\\p{Cc}]/u.test(part) || Buffer.byteLength(part) > LONGEST.part;
  if (name.split('/').some(isUnfit) || Buffer.byteLength(name) > LONGEST.name || !name.isWellFormed()) {
    const rule = `no "..", no leading slash, no backslash, no control character, and at most ${LONGEST.part} bytes in a part`;
    throw new Problem(400, `The name must be a file name or a relative path, with ${rule}.`);
  }
  const location = {
    bucket: place.bucket,
    path: place.bucket === LOCAL_BUCKET ? join(place.path, name) : place.path + name,
  };
  if (leftOutBy(settings.filter, place.path)(location)) {
    const rule = 'it is outside DOCAI_PREFIXES, or matches DOCAI_EXCLUDE';
    throw new Problem(400, `This server leaves out ${shownPath(location, settings)}: ${rule}.`, { code: 'left-out' });
  }
  return location;
}

/** Files that were ingested from elsewhere on disk are the user's own. */
export function mayDelete({ bucket, path, origin }: Location & { origin?: unknown }, settings: Settings): boolean {
  if (origin) return false;
  return bucket === LOCAL_BUCKET ? path.startsWith(uploadFolder(settings)) : settings.buckets.includes(bucket);
}

/** As a person knows it: without the upload folder. */
export function shownPath({ bucket, path }: Location, settings: Settings): string {
  return bucket === LOCAL_BUCKET && mayDelete({ bucket, path }, settings)
    ? path.slice(uploadFolder(settings).length)
    : path;
}

/** As the lists show it: after its bucket, if it has one. */
export function listedPath(location: Location, settings: Settings): string {
  return location.bucket === LOCAL_BUCKET ? shownPath(location, settings) : `${location.bucket}/${location.path}`;
}

/** The filter for the paths that the lists show as starting with `prefix`. `buckets` are those that have documents. */
export function scopeOfListedPath({ bucket, prefix }: Scope, buckets: string[], settings: Settings): Scope {
  if (prefix === undefined) return {};
  const start = prefix
    .trim()
    .replace(/^s3:\/\//, '')
    .replace(/\*?$/, '*');
  const [, first = '', rest = ''] = /^([^/*]+)\/?(.*)$/s.exec(start) ?? [];
  const candidates = buckets.filter((each) => each === (bucket ?? each));
  if (candidates.includes(first)) return { bucket: first, prefix: rest };
  const isUpload = candidates.includes(LOCAL_BUCKET) && settings.buckets.length === 0 && !isAbsolute(start);
  return { prefix: isUpload ? uploadFolder(settings) + start : start };
}

/** The location itself, then `name (2).pdf` and so on. */
export function* numberedNames({ bucket, path }: Location): Generator<Location> {
  yield { bucket, path };
  const end = /(?<=[^/])(?:\.tar)?\.[^./]+$/i.exec(path)?.index ?? path.length;
  for (let copy = 2; copy <= MOST_COPIES; copy++)
    yield { bucket, path: `${path.slice(0, end)} (${copy})${path.slice(end)}` };
}
