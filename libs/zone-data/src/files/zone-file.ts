// Reads a zone file. BIND's own `named-checkzone` parses it, and prints one record per line, in full.
import { spawnSync } from 'node:child_process';
import { mkdtempDisposableSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '@trimtab/reconcile-kit';
import { InvalidData, parseName, type DomainName } from '../names.ts';
import { TOKEN } from '../rdata/tokens.ts';
import { readEntries } from './entries.ts';
import { mend, type Mended } from './providers.ts';
import { fromRecordList } from './record-lists.ts';

const MAX_BYTES = 64 * 1024 * 1024;
const MAX_SECONDS = 30;
/** For an upload, since nothing else bounds the memory that BIND takes for it. */
const MAX_GENERATED = 2048;
/** Integrity checks would look names up on the network, and the others only judge style. */
const PARSE_ONLY = ['-i', 'none', ...['-k', '-m', '-n', '-r'].flatMap((check) => [check, 'ignore'])];

/** A signer makes these anew, so they are neither carried over nor missed. */
export const OF_THE_SIGNER = ['RRSIG', 'NSEC', 'NSEC3', 'NSEC3PARAM', 'ZONEMD', 'TYPE65534'];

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
  /** What BIND dropped or changed, and what may not be as it was meant, each with its file and line number. */
  readonly warnings: readonly string[];
  /** The records that only their provider can serve. */
  readonly leftOut: Mended['leftOut'];
}

interface Checked {
  readonly isLoaded: boolean;
  readonly dump: string;
  readonly messages: string[];
}

function readBytes(path: string): Buffer {
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 2 ** 20} MiB`);
    return readFileSync(path);
  } catch (error) {
    throw new InvalidData(`cannot read ${path}: ${messageOf(error)}`);
  }
}

function zoneTextOf(path: string, bytes: Buffer): string {
  // BIND takes the bytes as they are, and would read a UTF-8 byte order mark as part of a name.
  const text = bytes.toString('latin1').replace(/^\xEF\xBB\xBF/, '');
  if (text.includes('\0'))
    throw new InvalidData(`cannot read ${path}: it is UTF-16, or no text at all. Save it as UTF-8`);
  return fromRecordList(path, text) ?? text;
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
  const soa = readEntries(text, '').find(({ type }) => type === 'SOA');
  // Cloudflare leaves the dot off this one name.
  const written = soa?.writtenOwner.includes('.') && !soa.writtenOwner.endsWith('.') ? soa.writtenOwner : undefined;
  const owner =
    written ??
    /SOA record not at top of zone \((.+)\)/.exec(check(path, text, '.').messages.join('\n'))?.[1] ??
    (soa?.owner.slice(0, -1) || undefined);
  const inHeader = /^; +Database file \S+ for (\S+) zone\./m.exec(text)?.[1];
  const named = inHeader?.includes('.')
    ? inHeader
    : basename(path)
        .replace(/^db\./, '')
        .replace(/(\.(dns|db|hosts|txt|bak))+$|\.zone(\.txt)?$/i, '');
  if (owner !== undefined || named.includes('.')) return owner ?? named;
  throw new InvalidData(`found no SOA record that names the zone in ${path}. Give the name with --zone`);
}

function parseLine(line: string): FileRecord {
  const [owner = '', ttl = '', klass = '', type = '', ...fields] = line.match(TOKEN) ?? [];
  return { line: [owner, ttl, klass, type, ...fields].join(' '), owner, ttl: Number(ttl), type, fields };
}

/** Throws `InvalidData`, with BIND's own words if it is BIND that refuses the text. */
export function parseZoneText(path: string, text: string, name: DomainName): ZoneFile {
  const { text: mended, notes, leftOut } = mend(text, name);
  const { isLoaded, dump, messages } = check(path, mended, name);
  if (!isLoaded)
    throw new InvalidData(`${path} does not load as the zone ${name}:\n${messages.slice(0, 20).join('\n')}`);
  const lines = dump.split('\n').filter((line) => line !== '' && !line.startsWith(';'));
  const warnings = [
    ...messages.filter((message) => /:\d+: /.test(message)),
    ...notes.map(({ line, text: note }) => `${path}:${line}: ${note}`),
  ];
  return { name, records: lines.map(parseLine), warnings, leftOut };
}

export function readZoneFile(path: string, zoneName: string | undefined): ZoneFile {
  const text = zoneTextOf(path, readBytes(path));
  return parseZoneText(path, text, parseName(zoneName ?? findName(path, text)));
}

/** For a file from someone who may not read the files of this machine, which BIND would quote in its complaints. */
export function readUploadedZone(fileName: string, bytes: Buffer, zoneName: string | undefined): ZoneFile {
  const name = basename(fileName);
  const text = zoneTextOf(name, bytes);
  // Wherever it stands, so that nothing depends on reading the text just as BIND does.
  if (/\$INCLUDE/i.test(text)) throw new InvalidData(`${name} has $INCLUDE. Put the other file's records in its place`);
  const ranges = text.matchAll(/\$GENERATE(?:[ \t]+(\d+)-(\d+))?/gi);
  const generated = ranges.reduce(
    (sum, [, first = 0, last = Infinity]) => sum + Math.abs(Number(last) - Number(first)) + 1,
    0,
  );
  if (generated > MAX_GENERATED)
    throw new InvalidData(
      `${name} has $GENERATE for over ${MAX_GENERATED} records, or with no plain range such as 1-254`,
    );
  return parseZoneText(name, text, parseName(zoneName ?? findName(name, text)));
}
