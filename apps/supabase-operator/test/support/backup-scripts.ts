import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Postgres, TempFolder } from '@trimtab/testbed';
import { scriptEnv, scriptFiles, type Script } from '../../src/backups/scripts.ts';

let runs = 0;

/** Runs a script as its Job does, under BusyBox's shell and commands, on the backup in `folder`. */
export async function runScript(
  script: Script,
  { scratch, server, folder }: { scratch: TempFolder; server: Postgres; folder: string },
  variables: Record<string, string> = {},
) {
  const job = `job-${(runs += 1)}`;
  const inputs = { ...scriptFiles, 'keys.json': '{}', 'manifest.json': '{"formatVersion": 1}', result: '' };
  scratch.write(Object.fromEntries(Object.entries(inputs).map(([name, content]) => [join(job, name), content])));
  const home = join(scratch.path, job);
  const env = {
    ...scriptEnv,
    PATH: process.env.PATH,
    HOME: home,
    RESULT_FILE: join(home, 'result'),
    ROOT_KEY_FILE: 'no-root-key',
    FOLDER: join(scratch.path, folder),
    PGHOST: server.host,
    PGPORT: String(server.port),
    PGUSER: server.user,
    PGPASSWORD: server.password,
    ROLE_PASSWORD: server.password,
    SYSTEM_IDENTIFIER: await server.psql('select system_identifier from pg_control_system()'),
    CHECKSUM: '',
    IS_COPY: 'false',
    ...variables,
  };
  const child = spawn('busybox', ['sh', join(home, script)], { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const [output, errors, [exitCode]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { exitCode, output, errors, result: readFileSync(env.RESULT_FILE, 'utf8') };
}
