// Route 53's and Google's own exports, which are lists of record sets in JSON or YAML, as the text of a zone file.
import { parseAllDocuments } from 'yaml';
import { z } from 'zod';
import { InvalidData } from '../names.ts';

const route53Set = z.looseObject({
  Name: z.string(),
  Type: z.string(),
  TTL: z.number().default(0),
  ResourceRecords: z.array(z.object({ Value: z.string() })).default([]),
  AliasTarget: z.object({ DNSName: z.string() }).optional(),
  SetIdentifier: z.string().optional(),
  Failover: z.string().optional(),
});

const googleSet = z.object({
  name: z.string(),
  type: z.string(),
  ttl: z.number().default(0),
  rrdatas: z.array(z.string()).default([]),
});

const list = z.union([
  z
    .object({ ResourceRecordSets: z.array(route53Set) })
    .transform(({ ResourceRecordSets }) => ResourceRecordSets.flatMap(ofRoute53)),
  z.array(route53Set).transform((sets) => sets.flatMap(ofRoute53)),
  z.array(googleSet).transform((sets) => sets.flatMap(ofGoogle)),
  googleSet.transform(ofGoogle),
]);

/** Route 53's escapes are octal, and its hosts are full names with or without their dot. */
function ofRoute53({
  Name,
  Type,
  TTL,
  ResourceRecords,
  AliasTarget,
  SetIdentifier,
  Failover,
}: z.infer<typeof route53Set>): string[] {
  const decimal = (text: string): string =>
    text.replaceAll(/\\([0-3][0-7]{2}|[^])/g, (escape, code: string) =>
      code.length === 1 ? escape : `\\${String(parseInt(code, 8)).padStart(3, '0')}`,
    );
  const head = `${decimal(Name).replace(/^\\042/, '*')} ${TTL}`;
  const comment =
    SetIdentifier === undefined ? '' : Failover ? ` ; routing=failover failover=${Failover}` : ' ; routing=selective';
  if (AliasTarget) return [`${head} ALIAS ${Type} ${AliasTarget.DNSName}`];
  return ResourceRecords.map(({ Value }) => `${head} ${Type} ${decimal(Value)}${comment}`);
}

function ofGoogle({ name, type, ttl, rrdatas }: z.infer<typeof googleSet>): string[] {
  return rrdatas.length === 0
    ? [`${name} ${ttl} POLICY ${type}`]
    : rrdatas.map((data) => `${name} ${ttl} ${type} ${data}`);
}

/** Returns nothing for a text that is no such list. Text has one character for each byte. */
export function fromRecordList(path: string, text: string): string | undefined {
  if (!/^\s*([[{]|---|(- )?(kind|ResourceRecordSets):)/.test(text)) return undefined;
  const lines = parseAllDocuments(Buffer.from(text, 'latin1').toString()).flatMap((document) => {
    const [error] = document.errors;
    const parsed = error ? undefined : list.safeParse(document.toJS() ?? []).data;
    if (parsed) return parsed;
    const expected =
      'a zone file, or the output of `aws route53 list-resource-record-sets` or `gcloud dns record-sets export`';
    throw new InvalidData(`${path} is not ${expected}${error ? `: ${error.message.split('\n')[0] ?? ''}` : ''}`);
  });
  const broken = lines.find((line) => /[\r\n]|^\$/.test(line));
  if (broken !== undefined)
    throw new InvalidData(`${path} has a record that is more than one line of data: ${JSON.stringify(broken)}`);
  return Buffer.from(['$ORIGIN .', ...lines].join('\n')).toString('latin1');
}
