import { hash } from 'node:crypto';
import type { Database } from '@trimtab/postgres';
import { clientNetworkOf } from './client-network.ts';

export interface Attempt {
  username: string;
  address: string;
}

const windowSeconds = 300;

/** Narrowest first: one address is stopped long before it could lock a user out for everyone. */
function allowancesOf({ username, address }: Attempt): { subject: string; most: number }[] {
  // People type passwords into the name field, so names are not stored.
  const user = hash('sha256', username, 'base64url');
  const client = clientNetworkOf(address);
  return [
    { subject: `${user} from ${client}`, most: 10 },
    { subject: client, most: 100 },
    { subject: user, most: 100 },
  ];
}

/** Limits failed logins. The counts are in Postgres, so they hold across replicas and restarts. */
export class LoginAttempts {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Counts an attempt before it is judged, so parallel ones gain nothing. Returns the seconds to wait, or 0. */
  async count(attempt: Attempt): Promise<number> {
    await this.#database.query('delete from trimtab_login_attempts where resets_at <= now()');
    for (const { subject, most } of allowancesOf(attempt)) {
      const [row] = await this.#database.query<{ attempts: number; seconds: number }>(
        `insert into trimtab_login_attempts as known values ($1, 1, now() + interval '${windowSeconds} seconds')
         on conflict (subject) do update set attempts = least(known.attempts, $2) + 1
         returning attempts, ceil(extract(epoch from resets_at - now()))::integer as seconds`,
        [subject, most],
      );
      if (row && row.attempts > most) return Math.max(row.seconds, 1);
    }
    return 0;
  }

  /** Takes back the count of an attempt that succeeded. */
  async forgive(attempt: Attempt): Promise<void> {
    for (const { subject, most } of allowancesOf(attempt)) {
      const sql = 'update trimtab_login_attempts set attempts = least(attempts, $2) - 1 where subject = $1';
      await this.#database.query(sql, [subject, most]);
    }
  }
}
