// Reads a zone file. BIND's own `named-checkzone` parses it, and prints one record per line, in full.
import { spawnSync } from 'node:child_process';
import { mkdtempDisposableSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '@trimtab/reconcile-kit';
import { InvalidData, parseName, type DomainName } from '../zone-data/names.ts';

const MAX_BYTES = 64 * 1024 * 1024;
const MAX_SECONDS = 30;
/** Integrity checks would look names up on the network, and the others only judge style. */
const PARSE_ONLY = ['-i', 'none', ...['-k', '-m', '-n', '-r'].flatMap((check) => [check, 'ignore'])];

export interface FileRecord {
  /** The whole record, as BIND prints it. */
  readonly line: string;
  readonly owner: string;
  readonly ttl: number;
  readonly type: string;
  /** Quotes and escapes are still in place. */
  readonly fields: readonly string[];
}

export interface ZoneFile {
  readonly name: DomainName;
  readonly records: readonly FileRecord[];
  /** What BIND itself dropped or changed, each with its file and line number. */
  readonly warnings: readonly string[];
}

interface Checked {
  readonly isLoaded: boolean;
  readonly dump: string;
  readonly messages: string[];
}

function readZoneText(path: string): string {
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 2 ** 20} MiB`);
    // BIND takes the bytes as they are, and would read a UTF-8 byte order mark as part of a name.
    return readFileSync(path, 'latin1').replace(/^\xEF\xBB\xBF/, '');
  } catch (error) {
    throw new InvalidData(`cannot read ${path}: ${messageOf(error)}`);
  }
}

function check(path: string, text: string, origin: string): Checked {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'zone-import-'));
  const copy = join(folder.path, 'zone');
  writeFileSync(copy, `${text}\n`, 'latin1');
  // $INCLUDE is relative to the working directory.
  const options = {
    cwd: dirname(path),
    encoding: 'latin1',
    maxBuffer: MAX_BYTES,
    timeout: MAX_SECONDS * 1000,
  } as const;
  const { error, status, stdout, stderr } = spawnSync(
    'named-checkzone',
    [...PARSE_ONLY, '-o', '-', '--', origin, copy],
    options,
  );
  if (error) {
    throw new InvalidData(
      'code' in error && error.code === 'ENOENT'
        ? 'named-checkzone is not on the PATH. It comes with BIND: on Debian, install bind9-utils'
        : `${path} expands to over ${MAX_BYTES / 2 ** 20} MiB, or takes over ${MAX_SECONDS} s to read (${error.message})`,
    );
  }
  return { isLoaded: status === 0, dump: stdout, messages: stderr.replaceAll(copy, path).trimEnd().split('\n') };
}

/** The owner of the file's SOA. If that is only `@`, the name is taken from the file's, such as `db.example.com`. */
function findName(path: string, text: string): string {
  const { messages } = check(path, text, '.');
  const owner = /SOA record not at top of zone \((.+)\)/.exec(messages.join('\n'))?.[1];
  const named = basename(path)
    .replace(/^db\./, '')
    .replace(/\.(zone|db|hosts|txt)$/, '');
  if (owner !== undefined || named.includes('.')) return owner ?? named;
  throw new InvalidData(`found no SOA record that names the zone in ${path}. Give the name with --zone`);
}

function parseLine(line: string): FileRecord {
  const [owner = '', ttl = '', klass = '', type = '', ...fields] = line.match(/"(?:\\.|[^"\\])*"|\S+/g) ?? [];
  return { line: [owner, ttl, klass, type, ...fields].join(' '), owner, ttl: Number(ttl), type, fields };
}

/** Throws `InvalidData`, with BIND's own words if it is BIND that refuses the file. */
export function readZoneFile(path: string, zoneName: string | undefined): ZoneFile {
  const text = readZoneText(path);
  const name = parseName(zoneName ?? findName(path, text));
  const { isLoaded, dump, messages } = check(path, text, name);
  if (!isLoaded)
    throw new InvalidData(`${path} does not load as the zone ${name}:\n${messages.slice(0, 20).join('\n')}`);
  const lines = dump.split('\n').filter((line) => line !== '' && !line.startsWith(';'));
  return { name, records: lines.map(parseLine), warnings: messages.filter((message) => /:\d+: /.test(message)) };
}
