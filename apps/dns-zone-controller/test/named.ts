import { execFile } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import {
  findProgram,
  newerNamedCommand,
  onFreePort,
  startServerProcess,
  tempFolder,
  type TempFolder,
} from '@trimtab/testbed';
import dnsPacket, { type Answer, type RecordType } from 'dns-packet';

export const run = promisify(execFile);

/** Debian keeps `named` where only root's PATH looks. */
export const bindEnvironment = { ...process.env, PATH: `${process.env.PATH ?? ''}:/usr/sbin` };

export interface Named {
  pid: number | undefined;
  port: number;
  folder: string;
  log: () => string;
  rndc: (command: string) => Promise<string>;
  signal: (signal: NodeJS.Signals) => void;
  stop: () => Promise<void>;
}

/** Writes a pod's files into a folder, changing only their paths. */
export function writeConfig(
  files: Record<string, string>,
  change: (text: string) => string = (text) => text,
): TempFolder {
  const folder = tempFolder('named');
  const moved = Object.entries(files).map(([name, text]) => [
    name,
    change(text.replaceAll(/\/etc\/bind|\/var\/cache\/bind/g, folder.path)),
  ]);
  folder.write(Object.fromEntries(moved) as Record<string, string>);
  return folder;
}

/**
 * On Ubuntu and Debian, AppArmor lets /usr/sbin/named read no configuration outside /etc/bind. A profile goes by the
 * program's path, so it does not apply to a copy.
 */
function copyNamed(folder: string): string {
  const copy = join(folder, 'named');
  copyFileSync(findProgram('named') ?? '/usr/sbin/named', copy);
  return copy;
}

/** Runs the real `named` on a pod's files. It listens on loopback alone, and rndc's port is the one after its own. */
export async function startNamed(files: Record<string, string>, isNewer = false): Promise<Named> {
  const newer = isNewer && (await newerNamedCommand());
  return onFreePort(async ({ port, release }) => {
    const folder = writeConfig(files, (text) =>
      text
        .replace(/listen-on port \d+ \{.*?\};/, `listen-on port ${port} { 127.0.0.1; };`)
        .replace(/listen-on-v6 port \d+ \{.*?\};/, 'listen-on-v6 { none; };')
        .replace('port 9530', `port ${port + 1}`),
    );
    const log = join(folder.path, 'named.log');
    const [program = '', ...args] = [
      ...(newer || [copyNamed(folder.path)]),
      '-g',
      '-n',
      '1',
      '-c',
      join(folder.path, 'named.conf'),
    ];
    const server = await startServerProcess({ program, args, log, ready: ' running\n' });
    return {
      pid: server.pid,
      port,
      folder: folder.path,
      signal: server.signal,
      log: () => readFileSync(log, 'utf8'),
      rndc: async (command) =>
        (await run('rndc', ['-c', join(folder.path, 'rndc.conf'), command], { env: bindEnvironment })).stdout,
      async stop() {
        await server.stop();
        folder.remove();
        release();
      },
    };
  });
}

/** The system's BIND as someone else runs it, with these statements and files. */
export function startStockNamed(statements: string, files: Record<string, string> = {}): Promise<Named> {
  const options = `options {
    directory "/var/cache/bind"; pid-file none; session-keyfile none; recursion no; dnssec-validation no; notify explicit;
    listen-on port 53 { any; };
    listen-on-v6 port 53 { any; };
  };`;
  return startNamed({ ...files, 'named.conf': `${options}\ncontrols { };\n${statements}` });
}

export interface Reply {
  rcode: string;
  authoritative: boolean;
  answers: Answer[];
  /** The data of each answer. */
  data: unknown[];
}

/** One plain UDP query to a loopback port. */
export async function query(port: number, name: string, type: RecordType = 'A', timeoutMs = 10_000): Promise<Reply> {
  const socket = createSocket('udp4');
  try {
    socket.send(dnsPacket.encode({ type: 'query', id: 1, questions: [{ name, type }] }), port, '127.0.0.1');
    const [packet] = (await once(socket, 'message', { signal: AbortSignal.timeout(timeoutMs) })) as [Buffer];
    const { answers = [], flag_aa: authoritative, ...rest } = dnsPacket.decode(packet);
    const data = answers.map((answer) => ('data' in answer ? answer.data : undefined));
    return { rcode: (rest as unknown as { rcode: string }).rcode, authoritative, answers, data };
  } finally {
    socket.close();
  }
}

/** The lines that `dig` prints, with single spaces between their fields. */
export async function dig(port: number, ...args: string[]): Promise<string[]> {
  const options = ['-r', '@127.0.0.1', '-p', String(port), '+norecurse', '+noall', '+answer', '+time=20'];
  const { stdout } = await run('dig', [...options, ...args], { maxBuffer: 2 ** 26 });
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => line.replace(/^[^"]*/, (fields) => fields.replaceAll(/\s+/g, ' ')));
}
