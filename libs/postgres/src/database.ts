import { messageOf, type Logger } from '@trimtab/reconcile-kit';
import { Pool, type PoolConfig, type QueryResultRow } from 'pg';
import { migrate, type Schema } from './migrate.ts';
import { connectionFrom, type DatabaseSettings } from './settings.ts';

/** A frozen server must fail its callers, not hold them. */
const poolLimits: PoolConfig = { max: 4, connectionTimeoutMillis: 10_000, query_timeout: 20_000, keepAlive: true };

/** An app's own tables. It connects and migrates on first use, so the app starts and runs while Postgres is away. */
export class Database {
  readonly #pool: Pool;
  readonly #schema: Schema;
  #migrated: Promise<void> | undefined;

  private constructor(connection: PoolConfig, schema: Schema, log: Logger) {
    this.#schema = schema;
    this.#pool = new Pool({ ...connection, ...poolLimits, application_name: `trimtab ${schema.name}` });
    this.#pool.on('error', (error) => log.warn({ cause: messageOf(error) }, 'lost a connection to Postgres'));
    // The query in flight reports the same error, but without a listener it would also end the process.
    this.#pool.on('connect', (client) => client.on('error', () => undefined));
  }

  /** `undefined` if the settings name no database. The role and the database default to the schema's name. */
  static from(settings: DatabaseSettings, schema: Schema, log: Logger): Database | undefined {
    const connection = connectionFrom(settings, schema.name);
    return connection && new Database(connection, schema, log);
  }

  async query<Row extends QueryResultRow>(sql: string, values: unknown[] = []): Promise<Row[]> {
    await (this.#migrated ??= this.#migrate());
    return (await this.#pool.query<Row>(sql, values)).rows;
  }

  close(): Promise<void> {
    return this.#pool.end();
  }

  async #migrate(): Promise<void> {
    let client;
    try {
      client = await this.#pool.connect();
      await migrate(client, this.#schema);
      client.release();
    } catch (error) {
      client?.release(true);
      this.#migrated = undefined;
      throw error;
    }
  }
}
