import type { Settings } from '../core/settings.ts';

const SUFFIXES = {
  migrations: '_migrations',
  observations: '_observations',
  store: '_store',
  models: '_models',
  modelChoices: '_model_choices',
  queue: '_queue',
  events: '_events',
  runRecords: '_run_records',
  erasures: '_erasures',
  heartbeats: '_heartbeats',
  entries: '_search_entries',
  postings: '_search_postings',
  vectors: '_search_vectors',
  partitionings: '_search_partitionings',
  slices: '_slices',
  versions: '_versions',
  documents: '',
  pages: '_pages',
  parts: '_parts',
  blocks: '_blocks',
  cells: '_cells',
  runs: '_runs',
  catalog: '_catalog',
  chunks: '_chunks',
  fields: '_fields',
  invoices: '_invoices',
  lineItems: '_line_items',
  contracts: '_contracts',
};

export type Relation = keyof typeof SUFFIXES;
export const RELATIONS = Object.keys(SUFFIXES) as Relation[];

/** The names of one installation's tables and views. The settings have validated every part. */
export class Names {
  readonly database: string;
  readonly prefix: string;
  readonly cluster: string | undefined;
  readonly isInReplicatedDatabase: boolean;
  readonly #settings: Pick<Settings, 'clickhouse' | 'tableName'>;

  constructor(settings: Pick<Settings, 'clickhouse' | 'tableName'>, { isInReplicatedDatabase = false } = {}) {
    this.database = settings.clickhouse.database;
    this.prefix = settings.tableName;
    this.cluster = settings.clickhouse.cluster;
    this.isInReplicatedDatabase = isInReplicatedDatabase;
    this.#settings = settings;
  }

  /** Such a database spreads DDL and chooses Keeper paths by itself, and refuses to be told either. */
  inReplicatedDatabase(): Names {
    return new Names(this.#settings, { isInReplicatedDatabase: true });
  }

  /** For SQL. Always with the database, which the embedded engine does not take from the client. */
  of(relation: Relation): string {
    return `\`${this.database}\`.\`${this.bare(relation)}\``;
  }

  /** As the system tables give it. */
  bare(relation: Relation): string {
    return this.prefix + SUFFIXES[relation];
  }

  get all(): string[] {
    return RELATIONS.map((relation) => this.bare(relation));
  }

  /** The comment that tells our tables from somebody else's under the same name. */
  get ownerMark(): string {
    return `docai:${this.prefix}`;
  }

  /** For statements on tables and views. */
  get onCluster(): string {
    return this.isInReplicatedDatabase ? '' : this.onEveryServer;
  }

  /** For statements on what lies outside the database, such as roles. */
  get onEveryServer(): string {
    return this.cluster ? ` ON CLUSTER \`${this.cluster}\`` : '';
  }

  engine(family: 'ReplacingMergeTree' | 'AggregatingMergeTree', ...columns: string[]): string {
    if (this.isInReplicatedDatabase) return `Replicated${family}(${columns.join(', ')})`;
    // No {shard} in the path: there is no Distributed table, so every node holds all rows.
    const replication = this.cluster ? ["'/clickhouse/docai/{database}/{table}'", "'{replica}'"] : [];
    return `${this.cluster ? 'Replicated' : ''}${family}(${[...replication, ...columns].join(', ')})`;
  }
}
