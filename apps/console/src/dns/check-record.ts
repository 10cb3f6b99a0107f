// From the form for a record to its object. The controller's own code judges it, so what passes here is served.
import { randomBytes } from 'node:crypto';
import type { RecordCheck, RecordFields, RecordManifest } from '@trimtab/console-core';
import { parseApex } from '@trimtab/zone-data/apex';
import { dataOf } from '@trimtab/zone-data/files/record-specs';
import { attempt, InvalidData, isWithin, parseOwner, relativeTo, slugOf } from '@trimtab/zone-data/names';
import { Tokens } from '@trimtab/zone-data/rdata/tokens';
import { codeOf, mnemonicOf } from '@trimtab/zone-data/rdata/types';
import { parseRecord, spellValues, type RecordData } from '@trimtab/zone-data/record-data';
import { GROUP, recordSpecs, VERSION, type ApexSpec, type RecordSpec, type RecordType } from '@trimtab/zone-data/specs';
import { ZoneCompiler } from '@trimtab/zone-data/zone-compiler';

export interface RecordDraft {
  zone: ApexSpec;
  fields: RecordFields;
  /** Of the object that is being edited, whose kind cannot change. */
  kind?: RecordType | undefined;
  /** The other records at its name that people made. Those that the controller made give way to it. */
  neighbours: { kind: RecordType; name: string; spec: RecordSpec }[];
}

type TypeWithKind = keyof typeof dataOf;

/** For the kinds that hold one record each. */
const examples: Partial<Record<TypeWithKind, string>> = {
  CAA: '0 issue "letsencrypt.org"',
  CNAME: 'app.example.com',
  MX: '10 mail.example.com',
  NS: 'ns1.example.com',
  PTR: 'host.example.com',
  SRV: '10 5 443 app.example.com',
};

function ownerOf(name: string, zone: string): string {
  const owner = parseOwner(name, zone);
  const relative = relativeTo(owner, zone);
  // Many providers take a full name here, so it is more likely meant as one than as www.example.com.example.com.
  if (!name.trim().endsWith('.') && isWithin(relative, zone))
    throw new InvalidData(`the zone is added to the name: write "${relativeTo(relative, zone)}", or end it with a dot`);
  return owner;
}

function ttlOf(text: string): number | undefined {
  if (text.trim() === '') return undefined;
  if (!/^\d+$/.test(text.trim()) || Number(text) >= 2 ** 31) throw new InvalidData('give whole seconds, such as 3600');
  return Number(text);
}

function fieldsOf(kind: TypeWithKind, lines: readonly string[], zone: string): object {
  if (kind === 'A' || kind === 'AAAA')
    return dataOf[kind](lines.flatMap((line) => line.split(/[\s,]+/)).filter(Boolean));
  const [line = '', ...more] = lines;
  if (more.length > 0) throw new InvalidData(`give one line, and add another record for each further value`);
  // Providers give a text to paste with no quotes, and its spaces and semicolons belong to it.
  if (kind === 'TXT' && !line.startsWith('"')) return { text: [line] };
  const words = kind === 'TXT' || kind === 'CAA' ? new Tokens(line, zone).rest() : line.split(/\s+/);
  const [fields, example] = [dataOf[kind](words), examples[kind]];
  const isWhole =
    words.length === example?.split(' ').length && recordSpecs[kind].safeParse({ name: '', ...fields }).success;
  if (example && !isWhole) throw new InvalidData(`write it as in ${example}`);
  return fields;
}

function checkAgainstOthers(data: RecordData, { zone, neighbours }: RecordDraft): void {
  const compiler = new ZoneCompiler(parseApex(zone));
  for (const { kind, name, spec } of neighbours) {
    const [id, other] = [`${kind}Record/${name}`, attempt(() => parseRecord(kind, spec, compiler.apex.name))];
    if (other instanceof InvalidData || other.owner !== data.owner) continue;
    if (other.type === data.type && data.values.every((value) => other.values.includes(value)))
      throw new InvalidData(`${id} has this already`);
    compiler.put({ id, createdAt: '0', data: other });
  }
  compiler.put({ id: 'this record', createdAt: '1', data });
  compiler.compile();
  const refusal = compiler.refusalOf('this record');
  if (refusal) throw new InvalidData(refusal.message);
}

export function checkRecord(draft: RecordDraft): RecordCheck {
  const { fields } = draft;
  const problems: RecordCheck['problems'] = {};
  function check<T>(field: keyof RecordFields, parse: () => T): T | undefined {
    const result = attempt(parse);
    if (!(result instanceof InvalidData)) return result;
    problems[field] = result.message;
    return undefined;
  }

  const apex = check('name', () => parseApex(draft.zone));
  const owner = apex && check('name', () => ownerOf(fields.name, apex.name));
  const type = check('type', () => mnemonicOf(codeOf(fields.type.trim())));
  const ttl = check('ttl', () => ttlOf(fields.ttl));
  const lines = fields.values
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  if (!apex || owner === undefined || type === undefined || lines.length === 0) return { problems };

  const kind = draft.kind ?? (Object.hasOwn(dataOf, type) ? (type as TypeWithKind) : 'DNS');
  const result = check('values', () => {
    const own = kind === 'DNS' ? { type, values: lines } : fieldsOf(kind, lines, apex.name);
    const spec = { name: relativeTo(owner, apex.name), ...own, ttl } as RecordSpec;
    const data = parseRecord(kind, spec, apex.name);
    checkAgainstOthers(data, draft);
    const served = spellValues(data).map((value) => `${owner}. ${type} ${value}`);
    const metadata = { name: `${slugOf(owner)}-${randomBytes(5).toString('hex')}`.replace(/^-/, '') };
    const manifest: RecordManifest = { apiVersion: `${GROUP}/${VERSION}`, kind: `${kind}Record`, metadata, spec };
    return { manifest, served };
  });
  return Object.keys(problems).length > 0 ? { problems } : { problems, result };
}
