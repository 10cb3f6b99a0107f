// The operator's sessions in a project's database. The project's superuser controls the server, so it is not trusted.
import { once } from 'node:events';
import { Socket } from 'node:net';
import pg from 'pg';
import type { DatabaseAddress } from '../stack/database-address.ts';

export interface Login extends DatabaseAddress {
  password: string;
  /** For `verify-full`. */
  ca?: string | undefined;
}

export interface Session {
  query: <Row extends object>(text: string, values?: unknown[]) => Promise<Row[]>;
  /** Runs a user's statement, and keeps none of its rows. */
  execute: (text: string) => Promise<void>;
}

/** The driver holds each message whole, and one may be a gigabyte. */
const mostAnsweredBytes = 32 * 2 ** 20;

export class AnswerTooLargeError extends Error {
  constructor() {
    super(`Postgres answered with over ${mostAnsweredBytes / 2 ** 20} MiB. Select a count in place of the rows`);
  }
}

/** The server ends the session of an operator that has died or frozen, and so frees its locks. */
const options = [
  'client_connection_check_interval=5s',
  'idle_in_transaction_session_timeout=60s',
  'idle_session_timeout=60s',
]
  .map((setting) => `-c ${setting}`)
  .join(' ');

/** Logs in as the database's owner. The signal cuts the connection, which rolls back what is open. */
export async function withSession<T>(
  { host, port, name, owner, password, sslMode, ca }: Login,
  signal: AbortSignal,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const socket = new Socket({ signal });
  socket.on('data', () => socket.bytesRead > mostAnsweredBytes && socket.destroy(new AnswerTooLargeError()));
  const client = new pg.Client({
    ...{ host, port, database: name, user: owner, password, options },
    ssl: sslMode !== 'disable' && { rejectUnauthorized: sslMode === 'verify-full', ca },
    application_name: 'supabase-operator',
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    stream: () => socket,
  });
  // The query that is running fails with the same error.
  client.on('error', () => undefined);
  try {
    await client.connect();
    return await work({
      query: async <Row extends object>(text: string, values?: unknown[]) =>
        (await client.query<Row>(text, values)).rows,
      async execute(text) {
        // With a listener, the driver does not collect the rows.
        await once(client.query(new pg.Query(text).on('row', () => undefined)), 'end');
      },
    });
  } finally {
    void client.end();
  }
}
