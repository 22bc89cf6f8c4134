// Unpacks a file to its last level in one go, because the limits hold for the whole tree.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { sum } from '../../core/collections.ts';
import { INSIDE } from '../../core/document.ts';
import { messageOf, Refusal } from '../../core/errors.ts';
import type { Degradation } from '../../core/issues.ts';
import { tooLarge } from '../../core/sizes.ts';
import type { Tree, TreeLimits, TreeNode } from '../../core/tree.ts';
import { detectHolder } from '../file-type.ts';
import { membersIn, membersOf } from './index.ts';
import { checkMemberCount, DEEPEST_LEVEL, pastRoom, roomFor, tooDeep } from './limits.ts';
import type { Member } from './member.ts';

const MOST_NAMED = 20;

export interface Visitor {
  /** Gets the bytes of each file that can be read. */
  keep(path: string, bytes: Buffer): Promise<void>;
  /** Is asked before a member is searched for further files, which a damaged one can turn into a crash or a hang. */
  mayOpen(path: string): Promise<boolean>;
}

/**
 * A member that is past a limit by itself is refused alone.
 * Members that are only past it together have no one culprit, so a `Refusal` is thrown for the whole file.
 */
export async function unpackTree(bytes: Buffer, fileName: string, limits: TreeLimits, visitor: Visitor): Promise<Tree> {
  const walk = new Walk(limits, roomFor(bytes.length, limits.maxUnpackedBytes), visitor);
  const { members } = await membersOf(bytes, fileName, limits);
  return { nodes: walk.nodes, issues: await walk.through(members, '', 1) };
}

class Walk {
  readonly nodes: TreeNode[] = [];
  readonly #limits: TreeLimits;
  readonly #room: number;
  readonly #visitor: Visitor;
  readonly #spent = { members: 0, bytes: 0 };
  /** For each path that is taken, the last number that was given to a namesake. */
  readonly #paths = new Map<string, number>();

  constructor(limits: TreeLimits, room: number, visitor: Visitor) {
    this.#limits = limits;
    this.#room = room;
    this.#visitor = visitor;
  }

  /** Gives the issues of their container, which name the members that could not be taken out. */
  async through(members: Member[], parent: string, level: number): Promise<Degradation[]> {
    checkMemberCount((this.#spent.members += members.length));
    this.#spend(sum(members, ({ size }) => size));
    const refused: TreeNode[] = [];
    for (const member of members) {
      const path = this.#freePath(parent + INSIDE + member.name);
      const node: TreeNode = { path, parent, size: member.size, hash: '', members: 0, issues: [] };
      this.nodes.push(node);
      const inside = await this.#open(member, node, level);
      if (node.refusal) refused.push(node);
      node.members = inside.length;
      node.issues = await this.through(inside, path, level + 1);
    }
    const named = refused
      .slice(0, MOST_NAMED)
      .map(({ path, refusal }) => `"${path.slice(parent.length + INSIDE.length)}" was not read. ${refusal!.message}`);
    if (refused.length > MOST_NAMED) named.push(`${refused.length - MOST_NAMED} more files inside it were not read.`);
    return named.map((message) => ({ code: 'unread-member', message }));
  }

  /** Fills the node in, and gives the members of its file. */
  async #open(member: Member, node: TreeNode, level: number): Promise<Member[]> {
    const refuse = ({ code, message }: Refusal): Member[] => ((node.refusal = { code, message }), []);
    if (member.size > this.#limits.maxFileSize) return refuse(tooLarge(member.size, this.#limits.maxFileSize));
    const bytes = await member.read().catch(refusalOfMember);
    if (bytes instanceof Refusal) return refuse(bytes);
    node.size = bytes.length;
    node.hash = createHash('md5').update(bytes).digest('hex');
    await this.#visitor.keep(node.path, bytes);
    try {
      const name = posix.basename(node.path);
      const format = await detectHolder(bytes, name);
      if (!format?.members || !(await this.#visitor.mayOpen(node.path))) return [];
      const { members } = await membersIn(format, bytes, name, this.#limits);
      return members.length > 0 && level === DEEPEST_LEVEL ? refuse(tooDeep()) : members;
    } catch (error) {
      // The member's own steps meet any other fault again, and there it hurts only the member.
      if (!(error instanceof Refusal) || !['unpacks-too-large', 'too-many-members'].includes(error.code)) return [];
      // What was unpacked in vain counts too, or each of many bombs would get the whole room.
      if (error.cause) this.#spend(roomFor(bytes.length, this.#limits.maxUnpackedBytes) / 2);
      return refuse(error);
    }
  }

  #spend(bytes: number): void {
    if ((this.#spent.bytes += bytes) > this.#room) throw pastRoom(this.#room);
  }

  /** The second `a.pdf` becomes `a (2).pdf`. */
  #freePath(wanted: string): string {
    const extension = posix.extname(wanted);
    let [path, number] = [wanted, this.#paths.get(wanted) ?? 1];
    while (this.#paths.has(path))
      path = `${wanted.slice(0, wanted.length - extension.length)} (${++number})${extension}`;
    this.#paths.set(path, 1).set(wanted, number);
    return path;
  }
}

function refusalOfMember(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const message = `The file cannot be unpacked (${messageOf(error)}). Pack or attach it again.`;
  return new Refusal('corrupt', message.toWellFormed());
}
