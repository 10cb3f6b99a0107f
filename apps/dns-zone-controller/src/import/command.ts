import { parseArgs } from 'node:util';
import { messageOf } from '@trimtab/reconcile-kit';
import { stringify } from 'yaml';
import { attempt, InvalidData } from '../zone-data/names.ts';
import { convert, type Destination, type Manifest } from './manifests.ts';
import { readZoneFile } from './zone-file.ts';

const USAGE = `Usage:
  dns-zone-controller                    run the controller
  dns-zone-controller import ZONEFILE    print the manifests that serve a zone file
  trimtab import zone ZONEFILE           the same

Options of import:
  --zone NAME          the zone's name. Default: the owner of the SOA, or else the file's name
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

function importZone(path: string, zoneName: string | undefined, destination: Destination): CommandResult {
  const file = readZoneFile(path, zoneName);
  const { manifests, leftOut } = convert(file, destination);
  const notes = [
    ...file.warnings,
    ...leftOut.map(({ line, cause }) => `Not carried over, as ${cause}: ${line}`),
    ...(file.records.some(({ type }) => type === 'DNSKEY')
      ? [
          "The zone will be served unsigned. Remove its DS record from the parent first, and wait for that record's TTL.",
        ]
      : []),
    `Carried over ${file.records.length - leftOut.length} of the ${file.records.length} records of ${file.name}.`,
  ];
  return { exitCode: 0, stdout: manifests.map(toYaml).join(''), stderr: `${notes.join('\n')}\n` };
}

/** Runs the program's command line. It exits with 1 for a file that it cannot use, and with 2 for a wrong call. */
export function runCommand(args: string[]): CommandResult {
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
  const { zone, namespace, instance: instances, help } = parsed.values;
  const [command, path, ...extra] = parsed.positionals;
  if (help) return { exitCode: 0, stdout: USAGE, stderr: '' };
  if (command !== 'import' || path === undefined || extra.length > 0)
    return failure(2, `expected "import" and one file\n\n${USAGE}`);
  const result = attempt(() => importZone(path, zone, { namespace, instances }));
  return result instanceof InvalidData ? failure(1, result.message) : result;
}
