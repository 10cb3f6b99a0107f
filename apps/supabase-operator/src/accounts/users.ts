import type { Database } from '@trimtab/postgres';
import { decoyHash, hashPassword, isPassword } from './passwords.ts';

export interface User {
  id: number;
  username: string;
  role: string;
}

export interface Credentials {
  username: string;
  password: string;
}

export class Users {
  readonly #database: Database;
  /** From the settings, until it is known to be stored. */
  #administrator: Credentials | undefined;

  constructor(database: Database, administrator: Credentials | undefined) {
    this.#database = database;
    this.#administrator = administrator;
  }

  async find(id: number): Promise<User | undefined> {
    const [user] = await this.#database.query<User>('select id, username, role from users where id = $1', [id]);
    return user;
  }

  async withCredentials({ username, password }: Credentials): Promise<User | undefined> {
    await this.#storeAdministrator();
    // SupaControl seeds every database with this pair.
    if (username === 'admin' && password === 'admin') return undefined;
    const [row] = await this.#database.query<User & { hash: string }>(
      'select id, username, role, password_hash as hash from users where username = $1',
      [username],
    );
    const matches = await isPassword(password, row?.hash ?? decoyHash);
    return row && matches ? { id: row.id, username: row.username, role: row.role } : undefined;
  }

  /** It waits for the first login, so that an idle replica never spends the memory of a hash. */
  async #storeAdministrator(): Promise<void> {
    if (!this.#administrator) return;
    const { username, password } = this.#administrator;
    const [stored] = await this.#database.query<{ hash: string }>(
      `select password_hash as hash from users where username = $1 and role = 'admin'`,
      [username],
    );
    if (!stored || !(await isPassword(password, stored.hash))) {
      await this.#database.query(
        `insert into users (username, password_hash, role) values ($1, $2, 'admin')
         on conflict (username) do update set password_hash = $2, role = 'admin'`,
        [username, await hashPassword(password)],
      );
    }
    this.#administrator = undefined;
  }
}
