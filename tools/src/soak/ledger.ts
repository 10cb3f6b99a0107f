// A client that writes numbered rows to a project throughout, and knows which of them were acknowledged.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { patiently, readSecret } from './cluster.ts';

async function session<T>(project: string, host: string, work: (client: pg.Client) => Promise<T>): Promise<T> {
  const password = (await readSecret(`supa-${project}`, `${project}-secrets`))['postgres-password'];
  const client = new pg.Client({
    host,
    user: 'postgres',
    password,
    connectionTimeoutMillis: 5000,
    query_timeout: 10_000,
  });
  // The query that is under way fails too.
  client.on('error', () => undefined);
  try {
    await client.connect();
    return await work(client);
  } finally {
    void client.end();
  }
}

const primaryOf = (project: string): string => `db.supa-${project}.svc`;

/** Postgres dates a commit in microseconds, and JavaScript rounds the time down, which can put it before that commit. */
export async function momentAfterCommits(): Promise<string> {
  await sleep(5);
  return new Date().toISOString();
}

/** The first column of each row. */
export async function query<T>(project: string, sql: string, host: string = primaryOf(project)): Promise<T[]> {
  const { rows } = await session(project, host, (client) => client.query<[T]>({ text: sql, rowMode: 'array' }));
  return rows.map(([value]) => value);
}

/** Throws unless the server holds rows 1 to `count`, each as it was written. */
export async function assertRows(project: string, count: number, host?: string): Promise<void> {
  const sql = `select n from generate_series(1, ${count}) n
    where not exists (select from ledger where id = n and body = md5(n::text)) limit 20`;
  assert.deepEqual({ [project]: await query(project, sql, host) }, { [project]: [] });
}

export class Ledger {
  /** Rows 1 to this number were acknowledged. */
  rows = 0;
  readonly #project: string;
  #writing: Promise<void> | undefined;
  #isClosed = false;

  constructor(project: string) {
    this.#project = project;
  }

  async open(): Promise<void> {
    await patiently(() => query(this.#project, 'create table if not exists ledger (id int primary key, body text)'));
    this.#writing = this.#write();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#writing;
  }

  async #write(): Promise<void> {
    // A row whose answer was lost is written again, but never one that was acknowledged.
    const insert = 'insert into ledger values ($1::int, md5($1::text)) on conflict do nothing';
    while (!this.#isClosed) {
      await session(this.#project, primaryOf(this.#project), async (client) => {
        while (!this.#isClosed) {
          await client.query(insert, [this.rows + 1]);
          this.rows++;
          await sleep(50);
        }
      }).catch(() => sleep(500));
    }
  }
}
