import { once } from 'node:events';
import { readKeys, toDotenv, type ProjectKeys } from '@trimtab/console-core';
import { handOver } from '../hand-over.ts';
import { announce, UserError } from '../terminal.ts';
import { findProject, type TargetOptions } from './target.ts';
import { tunnel } from './tunnel.ts';

type Found = Awaited<ReturnType<typeof findProject>>;

async function variablesOf({ client, project }: Found): Promise<ProjectKeys['variables']> {
  const keys = await readKeys(client, project);
  if (!keys) throw new UserError(`${project.metadata.name} has no keys yet.`);
  return keys.variables;
}

/** The tunnel lasts as long as `use` does. The forward is encrypted already, and kubectl may exit when a TLS session ends. */
async function withTunnel(found: Found, port: number, use: (url: URL) => Promise<unknown>): Promise<void> {
  const url = new URL((await variablesOf(found)).DATABASE_URL);
  const finished = new AbortController();
  // The forwards are detached, so nothing else would end them when the terminal is closed.
  process.once('SIGHUP', () => process.exit(129)).once('exit', () => finished.abort());
  try {
    url.host = `127.0.0.1:${await tunnel(found, port, finished.signal)}`;
    url.search = 'sslmode=disable';
    await use(url);
  } finally {
    finished.abort();
  }
}

export async function env(name: string, options: TargetOptions): Promise<void> {
  const variables = await variablesOf(await findProject(name, options));
  process.stdout.write(options.json ? `${JSON.stringify(variables)}\n` : toDotenv(variables));
}

export async function psql(name: string, args: string[], options: TargetOptions): Promise<void> {
  await withTunnel(await findProject(name, options), 0, (url) => {
    // In the environment, since every user of a machine can read a command line.
    const PGPASSWORD = decodeURIComponent(url.password);
    url.password = '';
    return handOver({ program: 'psql', args: [`--dbname=${url.href}`, ...args], env: { PGPASSWORD } });
  });
}

export async function proxy(name: string, options: TargetOptions & { port?: number }): Promise<void> {
  await withTunnel(await findProject(name, options), options.port ?? 0, ({ href: url }) => {
    const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
    console.log(options.json ? JSON.stringify({ url }) : url);
    announce('Give it to psql, or to the Supabase CLI as --db-url. Ctrl-C ends it.');
    return stopped;
  });
}
