// Files inside files. docs/containers.md explains how their rows follow that of the outermost file, the root.
import type { DocumentKey } from './document.ts';
import type { Degradation, Issue, RefusalCode } from './issues.ts';

export interface TreeLimits {
  maxFileSize: number;
  maxUnpackedBytes: number;
}

/** What unpacking the root has found out about one file inside it. */
export interface Unpacked {
  size: number;
  /** Why it was not taken out. Each of its steps ends with this refusal. */
  refusal?: Issue<RefusalCode>;
  /** How many files it holds itself. */
  members: number;
  /** They name those of its own members that were not taken out. */
  issues: Degradation[];
}

export interface TreeNode extends Unpacked {
  /** What follows the root's path, such as `!/mail.eml!/invoice.pdf`. No other node has it. */
  path: string;
  /** The `path` of its container, which is empty for the root. */
  parent: string;
  /** The MD5 of its bytes, or empty if they could not be read. */
  hash: string;
}

export interface Tree {
  /** A container comes before its members. */
  nodes: TreeNode[];
  /** Those of the root. */
  issues: Degradation[];
  /** The nodes that killed the parser when they were searched for further files. */
  unopened?: string[];
}

/** Where a child comes from. Its bytes are read through its root. */
export interface Origin extends Unpacked, Pick<Tree, 'unopened'> {
  root: DocumentKey & { size: number };
  parent: DocumentKey;
}

/** Equal for two unpackings that say the same of a child. */
export function findingsOf({ refusal, members, issues }: Unpacked): string {
  return JSON.stringify([refusal, members, issues]);
}
