import { hash, randomBytes } from 'node:crypto';
import type { Database } from '@trimtab/postgres';

export interface ApiKey {
  id: number;
  user_id: number;
  name: string;
  created_at: Date;
  expires_at: Date | null;
  last_used: Date | null;
}

export const apiKeyPrefix = 'sk_';
export const mostKeysPerUser = 1000;

const now = `(now() at time zone 'utc')`;
const times = ['created_at', 'expires_at', 'last_used'].map((column) => `${column} at time zone 'utc' as ${column}`);
const columns = ['id', 'user_id', 'name', ...times].join();

/** A key is looked up by its digest, so that has no salt. With 256 random bits it needs none. */
const digestOf = (key: string): string => `sha256:${hash('sha256', key)}`;

export class ApiKeys {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The key itself is not stored. `undefined` if the user has too many. */
  async issue(userId: number, name: string, expiresAt?: Date): Promise<{ key: string; record: ApiKey } | undefined> {
    const key = apiKeyPrefix + randomBytes(32).toString('base64url');
    const [record] = await this.#database.query<ApiKey>(
      `insert into api_keys (user_id, name, key_hash, created_at, expires_at)
       select $1, $2, $3, ${now}, $4::timestamptz at time zone 'utc'
       where (select count(*) from api_keys where user_id = $1) < ${mostKeysPerUser}
       returning ${columns}`,
      [userId, name, digestOf(key), expiresAt],
    );
    return record && { key, record };
  }

  /** Notes that a key was used, and returns its owner's id. An expired key is unknown. */
  async use(key: string): Promise<number | undefined> {
    const [used] = await this.#database.query<Pick<ApiKey, 'user_id'>>(
      `update api_keys set last_used = ${now}
       where key_hash = $1 and (expires_at is null or expires_at > ${now}) returning user_id`,
      [digestOf(key)],
    );
    return used?.user_id;
  }

  /** One user's keys, or everyone's, newest first. */
  list(userId?: number): Promise<ApiKey[]> {
    const sql = `select ${columns} from api_keys where $1::integer is null or user_id = $1 order by id desc`;
    return this.#database.query(sql, [userId]);
  }

  async find(id: number): Promise<ApiKey | undefined> {
    const [record] = await this.#database.query<ApiKey>(`select ${columns} from api_keys where id = $1::bigint`, [id]);
    return record;
  }

  async revoke(id: number): Promise<void> {
    await this.#database.query('delete from api_keys where id = $1', [id]);
  }
}
