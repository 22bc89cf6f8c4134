import type { Settings } from '../core/settings.ts';

const SUFFIXES = {
  migrations: '_migrations',
  observations: '_observations',
  store: '_store',
  models: '_models',
  modelChoices: '_model_choices',
  queue: '_queue',
  runRecords: '_run_records',
  erasures: '_erasures',
  heartbeats: '_heartbeats',
  entries: '_search_entries',
  postings: '_search_postings',
  slices: '_slices',
  versions: '_versions',
  documents: '',
  pages: '_pages',
  blocks: '_blocks',
  cells: '_cells',
  runs: '_runs',
  catalog: '_catalog',
  chunks: '_chunks',
};

export type Relation = keyof typeof SUFFIXES;

/** The names of one installation's tables and views. The settings have validated every part. */
export class Names {
  readonly database: string;
  readonly prefix: string;
  readonly cluster: string | undefined;

  constructor({ clickhouse, tableName }: Pick<Settings, 'clickhouse' | 'tableName'>) {
    this.database = clickhouse.database;
    this.prefix = tableName;
    this.cluster = clickhouse.cluster;
  }

  /** For SQL. Always with the database, which the embedded engine does not take from the client. */
  of(relation: Relation): string {
    return `\`${this.database}\`.\`${this.prefix}${SUFFIXES[relation]}\``;
  }

  get all(): string[] {
    return Object.values(SUFFIXES).map((suffix) => this.prefix + suffix);
  }

  /** The comment that tells our tables from somebody else's under the same name. */
  get ownerMark(): string {
    return `docai:${this.prefix}`;
  }

  get onCluster(): string {
    return this.cluster ? ` ON CLUSTER \`${this.cluster}\`` : '';
  }

  engine(family: 'ReplacingMergeTree' | 'AggregatingMergeTree', ...columns: string[]): string {
    // No {shard} in the path: there is no Distributed table, so every node holds all rows.
    const replication = this.cluster ? ["'/clickhouse/docai/{database}/{table}'", "'{replica}'"] : [];
    return `${this.cluster ? 'Replicated' : ''}${family}(${[...replication, ...columns].join(', ')})`;
  }
}
