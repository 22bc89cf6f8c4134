// Spherical k-means in two stages, on vectors in bytes.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupBy } from '../core/collections.ts';
import { DIMENSIONS } from '../core/search-index.ts';
import { CODE_SCALE, type CellGroup } from '../store/search/partitionings.ts';

const ROUNDS = 5;
const SAMPLES_PER_GROUP = 128;
/** A centre stays after a purge, so it must be the mean of several vectors and never a copy of one. */
const FEWEST_MEMBERS = 4;
/** Against a group of the mean size. It bounds the time when most documents are alike. */
const LARGEST_GROUP = 4;
/** A server must go on answering meanwhile. */
const VECTORS_PER_TURN = 500;

/** About `cells` centres, in about as many groups as each has cells. The sample must be in a random order. */
export async function findCentres(sample: Int8Array[], cells: number): Promise<CellGroup[]> {
  const groups = Math.ceil(Math.sqrt(cells));
  const centres = await centresOf(sample.slice(0, groups * SAMPLES_PER_GROUP), groups);
  const found: CellGroup[] = [];
  for (const [centre, members] of await membersOf(centres, sample)) {
    const count = Math.min(Math.ceil((cells * members.length) / sample.length), LARGEST_GROUP * groups);
    const own = await centresOf(members, count);
    found.push({ centre, cells: own.length > 0 ? own : [centre] });
  }
  return found;
}

async function centresOf(vectors: Int8Array[], count: number): Promise<Int8Array[]> {
  let centres = vectors.slice(0, count);
  for (let round = 1; round <= ROUNDS; round++) {
    const clusters = [...(await membersOf(centres, vectors)).values()];
    centres = clusters.filter(({ length }) => round < ROUNDS || length >= FEWEST_MEMBERS).map(meanOf);
  }
  return centres;
}

async function membersOf(centres: Int8Array[], vectors: Int8Array[]): Promise<Map<Int8Array, Int8Array[]>> {
  const nearest = new Map<Int8Array, Int8Array>();
  for (const vector of vectors) {
    nearest.set(vector, nearestOf(centres, vector));
    if (nearest.size % VECTORS_PER_TURN === 0) await nextTurn();
  }
  return groupBy(vectors, (vector) => nearest.get(vector)!);
}

function nearestOf(centres: Int8Array[], vector: Int8Array): Int8Array {
  let [best, greatest] = [centres[0]!, -Infinity];
  for (const centre of centres) {
    let product = 0;
    for (let at = 0; at < DIMENSIONS; at++) product += centre[at]! * vector[at]!;
    if (product > greatest) [best, greatest] = [centre, product];
  }
  return best;
}

function meanOf(vectors: Int8Array[]): Int8Array {
  const sum = new Int32Array(DIMENSIONS);
  for (const vector of vectors) for (let at = 0; at < DIMENSIONS; at++) sum[at]! += vector[at]!;
  const scale = CODE_SCALE / Math.hypot(...sum);
  return Int8Array.from(sum, (value) => Math.max(-127, Math.min(127, Math.round(value * scale))));
}
