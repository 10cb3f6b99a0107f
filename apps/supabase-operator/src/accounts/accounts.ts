import { SettingsError } from '@trimtab/controller-host';
import { Database, databaseSettings } from '@trimtab/postgres';
import type { Logger } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { ApiKeys } from './api-keys.ts';
import { LoginAttempts } from './login-attempts.ts';
import { LoginTokens } from './login-tokens.ts';
import { accountsSchema } from './schema.ts';
import { Users } from './users.ts';

export const accountsSettings = databaseSettings.extend({
  JWT_SECRET: z.string().min(32, 'must have at least 32 characters').optional(),
  ADMIN_USERNAME: z.string().trim().min(1).max(255).default('admin'),
  ADMIN_PASSWORD: z
    .string()
    // A Secret made from a file keeps the file's last line break, which nobody means.
    .overwrite((password) => password.replace(/\r?\n$/, ''))
    .min(12, 'must have at least 12 characters')
    .optional(),
});

/** SupaControl's users and their keys. Nothing about instances is kept here. */
export class Accounts {
  readonly users: Users;
  readonly apiKeys: ApiKeys;
  readonly loginTokens: LoginTokens;
  readonly loginAttempts: LoginAttempts;
  readonly #database: Database;

  private constructor(database: Database, users: Users, jwtSecret: string) {
    this.#database = database;
    this.users = users;
    this.apiKeys = new ApiKeys(database);
    this.loginTokens = new LoginTokens(jwtSecret);
    this.loginAttempts = new LoginAttempts(database);
  }

  /** `undefined` if the settings name no database. */
  static from(settings: z.infer<typeof accountsSettings>, log: Logger): Accounts | undefined {
    const { JWT_SECRET, ADMIN_USERNAME: username, ADMIN_PASSWORD: password } = settings;
    const database = Database.from(settings, accountsSchema, log);
    if (!database) {
      if (password !== undefined) throw new SettingsError('Bad setting. ADMIN_PASSWORD: needs a database in DB_HOST');
      return undefined;
    }
    if (JWT_SECRET === undefined) throw new SettingsError('Bad setting. JWT_SECRET: is required with a database');
    return new Accounts(database, new Users(database, password ? { username, password } : undefined), JWT_SECRET);
  }

  /** Nest calls this once the last request has been answered. */
  onApplicationShutdown(): Promise<void> {
    return this.#database.close();
  }
}
