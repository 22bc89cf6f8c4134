// Gives the files inside a file their rows. It happens before the file's own outcome is written, so that no kill loses them.
import { childKey, type DocumentKey } from '../core/document.ts';
import type { Degradation } from '../core/issues.ts';
import type { Outcome, StepName } from '../core/step-state.ts';
import { findingsOf, type Tree } from '../core/tree.ts';
import { UNREAD } from '../sources/source.ts';
import { refuseBySize } from '../steps/create-or-find-row.ts';
import { childMarks, childRow, childStates, droppedRows, type Child } from '../store/children.ts';
import { keyColumns, wantedRow } from '../store/partial-rows.ts';
import type { DocumentState } from '../store/states.ts';
import { jobsFor, limitFor, limitsOfTree, withoutOutcome } from './plan.ts';
import type { DocumentRun } from './run-step.ts';
import { unpack } from './unpacked-roots.ts';

export const EMPTY_TREE: Tree = { nodes: [], issues: [] };

const NOT_UNPACKED: Degradation = {
  code: 'unread-member',
  message: 'The files inside it have no rows yet. Have its outermost file read again, with "docai backfill --force".',
};

/** What a step's outcome gains from the files inside its document. Only a root is unpacked, for all levels at once. */
export async function lookInside(
  holdsFiles: boolean,
  { document, inputs, dependencies }: DocumentRun,
): Promise<Pick<Outcome, 'issues' | 'unpackedWithin'> & { tree?: Tree }> {
  const { origin } = document;
  if (origin) return { issues: holdsFiles && origin.members === 0 ? [NOT_UNPACKED] : origin.issues };
  const tree = holdsFiles ? await unpack(document, await inputs.bytes.get(), dependencies) : EMPTY_TREE;
  const metLimit = tree.nodes.some(({ refusal }) => refusal && limitFor(refusal.code, dependencies.settings));
  return { tree, issues: tree.issues, unpackedWithin: metLimit ? limitsOfTree(dependencies.settings) : undefined };
}

/** Makes the rows inside a root equal to its tree, and hands the work that is due on them to the lane. */
export async function adoptChildren(tree: Tree, step: StepName, stamp: number, run: DocumentRun): Promise<void> {
  const { document: root, dependencies, inputs } = run;
  const { store, settings, pod } = dependencies;
  if (tree.nodes.length === 0 && !root.holdsFiles) return;
  const children = childrenOf(root, tree);
  const earlier = new Map((await childStates(store, [root], 'all')).map((state) => [state.id, state]));
  const ids = new Set(children.map(({ id }) => id));
  const wanted = [...new Set([...root.wanted, step])];
  const wishes = Object.fromEntries(wanted.map((name) => [name, true]));

  // The rows come first, and the root's looks are read after them. A look does it the other way round, so one of the
  // two always sees the other's write.
  const rows = store.insertsInto('store');
  await rows.write(
    [
      { ...keyColumns(root), holds_files: 1 },
      ...children.map((child) => ({ ...wantedRow(child, root.seenAt, wishes), ...childRow(child, stamp) })),
      ...[...earlier.values()].filter(({ id }) => !ids.has(id)).flatMap((child) => droppedRows(child, stamp)),
    ],
    inputs.canWait,
  );
  const marks = await store.marksOf(root);
  const marked = children.map((child) => ({ ...child, parent: child.origin.parent.id, size: child.origin.size }));
  // The root's marks are written too, in case the observer of its last look died before it could.
  await rows.write(
    [...marked.map((child) => childMarks(child, marks)), { ...keyColumns(root), ...marks }],
    inputs.canWait,
  );
  if (marks.gone) return;

  const states = children.map((child) => stateOf(child, earlier.get(child.id), root, wanted));
  const tooLarge = states.filter(({ size }) => size > settings.maxFileSize);
  await Promise.all(tooLarge.map((child) => refuseBySize(child, { ...dependencies, workflow: pod?.workflow })));
  await run.onChildren?.(states.flatMap((child) => jobsFor(child, dueOn(child, earlier.get(child.id)), settings)));
}

function childrenOf(root: DocumentState, { nodes, unopened }: Tree): Child[] {
  const rootKey = { id: root.id, bucket: root.bucket, path: root.path, hash: root.hash };
  const keys = new Map<string, DocumentKey>([['', rootKey]]);
  return nodes.map(({ path, parent: parentPath, hash, ...unpacked }) => {
    const parent = keys.get(parentPath)!;
    const key = childKey(parent, root.path + path, hash || `${UNREAD}${unpacked.size}`);
    keys.set(path, key);
    return { ...key, origin: { ...unpacked, unopened, parent, root: { ...rootKey, size: root.size } } };
  });
}

/** The row as it has just been written, which spares reading it back. */
function stateOf(
  child: Child,
  earlier: DocumentState | undefined,
  root: DocumentState,
  wanted: StepName[],
): DocumentState {
  const { seenAt, modifiedAt } = root;
  return {
    ...{
      fileIdentity: '',
      sha256: '',
      fileType: '',
      holdsFiles: false,
      correctedAt: { class: 0, signature: 0, extraction: 0, fields: 0 },
    },
    ...{ claim: [0, ''], outcomes: {}, attempts: {} },
    ...earlier,
    ...child,
    ...{ size: child.origin.size, seenAt, modifiedAt, wanted, isCurrent: true },
  };
}

/** A child's outcomes rest on what the unpacking said of it, so they are made again when that has changed. */
function dueOn(child: DocumentState, earlier: DocumentState | undefined): StepName[] {
  return earlier && findingsOf(earlier.origin!) !== findingsOf(child.origin!)
    ? child.wanted
    : withoutOutcome(child, child.wanted);
}
