import { parseArgs } from 'node:util';
import { messageOf } from '@trimtab/reconcile-kit';
import { convert, isSigned, ownRecords, type Destination, type Manifest } from '@trimtab/zone-data/files/manifests';
import { readZoneFile, type ZoneFile } from '@trimtab/zone-data/files/zone-file';
import { InvalidData, parseName } from '@trimtab/zone-data/names';
import { stringify } from 'yaml';
import type { TsigKey } from '../hidden-primary/tsig.ts';
import { compare } from './diff.ts';
import { findServer, readKeyFile, transferZone } from './live-zone.ts';

const USAGE = `Usage:
  dns-zone-controller                        run the controller
  trimtab import zone SOURCE                 print the manifests that serve a zone
  trimtab diff zone SOURCE --server SERVER   compare a zone with what a server answers
  dns-zone-controller import|diff ...        the same

SOURCE is a zone file or a provider's export, or --from SERVER --zone NAME for a transfer.
SERVER is an address or a host name, with :PORT if that is not 53.

Options:
  --zone NAME          the zone's name. Default: the owner of the SOA, or else the file's name
  --key FILE           the TSIG key for --from, or else for --server, as tsig-keygen writes it

Options of import:
  --namespace NAME     the objects' namespace. Default: none, so kubectl's
  --instance NAME      a Bind9Instance to serve it, as NAME or NAMESPACE/NAME. Repeat it for more
`;

export interface CommandResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

const options = {
  zone: { type: 'string' },
  namespace: { type: 'string' },
  instance: { type: 'string', multiple: true },
  from: { type: 'string' },
  server: { type: 'string' },
  key: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

/** Every value is quoted, because kubectl reads YAML 1.1, where `no` and `1_0` are not text. */
function toYaml(manifest: Manifest): string {
  const yaml = stringify(manifest, {
    defaultStringType: 'QUOTE_DOUBLE',
    defaultKeyType: 'PLAIN',
    doubleQuotedAsJSON: true,
  });
  // kubectl refuses these characters, or takes them for line breaks.
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `---\n${yaml.replaceAll(/[\x7F-\x9F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g, escape)}`;
}

function importZone(file: ZoneFile, destination: Destination): CommandResult {
  const { manifests, leftOut: refused } = convert(file, destination);
  const [leftOut, count] = [[...file.leftOut, ...refused], ownRecords(file).length + file.leftOut.length];
  const notes = [
    ...file.warnings,
    ...leftOut.map(({ line, cause }) => `Not carried over: ${line}\n  The cause: ${cause}.`),
    ...(isSigned(file)
      ? [
          'The zone is signed, and gets a new key beside the old ones. Before its delegation moves, follow docs/dns/moving.md.',
        ]
      : []),
    `Carried over ${count - leftOut.length} of the ${count} records of ${file.name}.`,
  ];
  return { exitCode: 0, stdout: manifests.map(toYaml).join(''), stderr: `${notes.join('\n')}\n` };
}

async function diffZone(file: ZoneFile, server: string, key: TsigKey | undefined): Promise<CommandResult> {
  const { differences, notes } = await compare(file, await findServer(server), key);
  return {
    exitCode: Number(differences.length > 0),
    stdout: differences.map((line) => `${line}\n`).join(''),
    stderr: `${notes.join('\n')}\n`,
  };
}

/** Runs the program's command line. It exits with 1 for a zone that it cannot use or that differs, and with 2 for a wrong call. */
export async function runCommand(args: string[]): Promise<CommandResult> {
  const failure = (exitCode: number, text: string): CommandResult => ({
    exitCode,
    stdout: '',
    stderr: `dns-zone-controller: ${text}\n`,
  });
  let parsed;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    return failure(2, `${messageOf(error)}\n\n${USAGE}`);
  }
  const { zone, namespace, instance: instances, from, server, key: keyFile, help } = parsed.values;
  const [command, path, ...extra] = parsed.positionals;
  if (help) return { exitCode: 0, stdout: USAGE, stderr: '' };
  const mistake = [
    command !== 'import' && command !== 'diff' && 'expected "import" or "diff"',
    (extra.length > 0 || (path === undefined) === (from === undefined)) && 'expected one file, or --from',
    from !== undefined && zone === undefined && '--from needs --zone',
    (command === 'diff') !== (server !== undefined) && 'diff needs --server, and import reads from a server by --from',
  ].find((each) => each !== false);
  if (mistake !== undefined) return failure(2, `${mistake}\n\n${USAGE}`);
  try {
    const key = keyFile === undefined ? undefined : readKeyFile(keyFile);
    const file =
      path === undefined ? await transferZone(from ?? '', parseName(zone ?? ''), key) : readZoneFile(path, zone);
    return server === undefined
      ? importZone(file, { namespace, instances })
      : await diffZone(file, server, from ? undefined : key);
  } catch (error) {
    if (error instanceof InvalidData) return failure(1, error.message);
    throw error;
  }
}
