import { execFile } from 'node:child_process';
import type { Postgres } from '@trimtab/testbed';
import pg from 'pg';
import { bootstrapSql } from '../../src/bootstrap/bootstrap-sql.ts';

/** Runs the bootstrap as its container does, and returns what it printed. */
export function runBootstrap(server: Postgres, env: Record<string, string>, sql = bootstrapSql) {
  const login = { PGHOST: server.host, PGPORT: String(server.port), PGUSER: server.user, PGPASSWORD: server.password };
  const all = {
    PATH: process.env.PATH,
    ...login,
    PGDATABASE: 'postgres',
    PGCLIENTENCODING: 'UTF8',
    JWT_EXP: '3600',
    ...env,
  };
  return new Promise<string>((resolve, reject) => {
    const done = (error: Error | null, stdout: string, stderr: string) =>
      error ? reject(new Error(stderr)) : resolve(stdout);
    execFile('psql', ['--no-psqlrc', '--quiet', '--no-password', '--file', '-'], { env: all }, done).stdin!.end(sql);
  });
}

/** Logs in, and returns the rows of the last statement. */
export async function query(login: pg.ClientConfig, sql: string) {
  const client = new pg.Client(login);
  await client.connect();
  try {
    return [await client.query(sql)].flat().at(-1)!.rows;
  } finally {
    await client.end();
  }
}
