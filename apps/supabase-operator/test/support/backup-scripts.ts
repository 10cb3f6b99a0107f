import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Postgres, TempFolder } from '@trimtab/testbed';
import { scriptEnv, scriptFiles, stepRunner, type Script } from '../../src/backups/scripts.ts';

interface Step {
  scratch: TempFolder;
  /** The backup's, in `scratch`. */
  folder: string;
  server?: Postgres;
  args?: string[];
  /** A folder of programs that go before the toolchain's. */
  programs?: string;
}

let runs = 0;

const loginTo = async (server: Postgres) => ({
  PGHOST: server.host,
  PGPORT: String(server.port),
  PGUSER: server.user,
  PGPASSWORD: server.password,
  ROLE_PASSWORD: server.password,
  SYSTEM_IDENTIFIER: await server.psql('select system_identifier from pg_control_system()', 'template1'),
});

/** Starts a script as its Job does, under BusyBox's shell and commands, with only the files that the Job would have. */
export async function startScript(script: Script, step: Step, variables: Record<string, string> = {}) {
  const { scratch, server, folder, args = [], programs } = step;
  const job = `job-${(runs += 1)}`;
  const inputs = { ...scriptFiles([script]), 'keys.json': '{}', 'manifest.json': '{"formatVersion": 1}' };
  scratch.write(
    Object.fromEntries(Object.entries(inputs).map(([name, content]) => [join(job, 'inputs', name), content])),
  );
  scratch.write({ [join(job, 'result')]: '' });
  const home = join(scratch.path, job);
  const env = {
    ...scriptEnv,
    PATH: [programs ?? [], process.env.PATH].flat().join(delimiter),
    HOME: home,
    RESULT_FILE: join(home, 'result'),
    ROOT_KEY_FILE: 'no-root-key',
    FOLDER: join(scratch.path, folder),
    ...(server && (await loginTo(server))),
    CHECKSUM: '',
    IS_COPY: 'false',
    ...variables,
  };
  const command = ['sh', join(home, 'inputs', stepRunner), script, ...args];
  const child = spawn('busybox', command, { env, stdio: ['ignore', 'pipe', 'pipe'], detached: true });
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]).then(
    ([output, errors, [exitCode]]) => ({ exitCode, output, errors, result: readFileSync(env.RESULT_FILE, 'utf8') }),
  );
  function kill() {
    if (child.exitCode === null) process.kill(-child.pid!, 'SIGKILL');
    return ended;
  }
  return { ended, kill };
}

export const runScript = async (...args: Parameters<typeof startScript>) => (await startScript(...args)).ended;
