// Compares a zone with what a server answers.
import { OF_THE_SIGNER, type ZoneFile } from '@trimtab/zone-data/files/zone-file';
import { attempt, InvalidData, type DomainName } from '@trimtab/zone-data/names';
import { parseRdata, spell } from '@trimtab/zone-data/rdata/rdata';
import { codeOf, mnemonicOf } from '@trimtab/zone-data/rdata/types';
import type { ResourceRecord } from '@trimtab/zone-data/wire-record';
import pLimit from 'p-limit';
import { FLAG, RCODE } from '../hidden-primary/message.ts';
import { ask, printServer, recordsIn, transfer, type Server } from '../hidden-primary/tcp-client.ts';
import type { TsigKey } from '../hidden-primary/tsig.ts';
import { failed } from './live-zone.ts';

const QUESTIONS_AT_ONCE = 8;

export interface Comparison {
  /** Each begins with `-` for a record that the server lacks, or `+` for one that only the server has. */
  readonly differences: string[];
  readonly notes: string[];
}

const lineOf = ({ owner, code, rdata }: ResourceRecord): string =>
  `${owner}. ${mnemonicOf(code)} ${spell(code, rdata)}`;

/** A server gives a delegation and its glue in a referral. */
async function askFor(server: Server, zone: DomainName, { owner, code }: ResourceRecord): Promise<ResourceRecord[]> {
  const reply = await ask(server, owner, code).catch(failed(`cannot ask for ${owner}`));
  const isReferral =
    reply.rcode === RCODE.NOERROR &&
    reply.authorities.some(({ name, type }) => type === codeOf('NS') && name.endsWith(`.${zone}`));
  if (!(reply.flags & FLAG.AUTHORITATIVE) && !isReferral)
    throw new InvalidData(`${printServer(server)} does not serve the zone ${zone}`);
  const all = [...reply.answers, ...reply.authorities, ...reply.additionals];
  return recordsIn(
    reply,
    all.filter(({ name, type }) => name === owner && (type === code || type === codeOf('CNAME'))),
  );
}

export async function compare(
  { name: zone, records, leftOut }: ZoneFile,
  server: Server,
  key: TsigKey | undefined,
): Promise<Comparison> {
  // These differ between any two providers.
  const isCompared = ({ owner, code }: Pick<ResourceRecord, 'owner' | 'code'>): boolean =>
    !OF_THE_SIGNER.includes(mnemonicOf(code)) &&
    !(owner === zone && ['SOA', 'NS', 'DNSKEY', 'CDS', 'CDNSKEY'].includes(mnemonicOf(code)));
  const notes = leftOut.map(({ line }) => `Not compared: ${line}`);
  const wanted = records.flatMap(({ line, owner: written, ttl, type, fields }) => {
    const record = attempt(() => {
      const place = { owner: written.slice(0, -1).toLowerCase(), code: codeOf(type) };
      return isCompared(place) ? { ...place, ttl, rdata: parseRdata(place.code, fields.join(' '), zone) } : [];
    });
    if (record instanceof InvalidData) notes.push(`Not compared: ${line}`);
    return record instanceof InvalidData ? [] : record;
  });

  let served = await transfer(server, zone, key).catch((error: unknown) =>
    key ? failed('the transfer failed')(error) : undefined,
  );
  if (!served) {
    notes.push('The server gives no transfer, so names and types that only it has are not found.');
    const sets = new Map(
      [{ owner: zone, code: codeOf('SOA'), ttl: 0, rdata: '' }, ...wanted].map((record) => [
        `${record.owner} ${record.code}`,
        record,
      ]),
    );
    served = (await pLimit(QUESTIONS_AT_ONCE).map(sets.values(), (record) => askFor(server, zone, record))).flat();
  }
  const [ours, theirs] = [wanted, served.filter(isCompared)].map(
    (all) => new Map(all.map((record) => [lineOf(record), record.ttl])),
  ) as [Map<string, number>, Map<string, number>];
  const only = (one: typeof ours, other: typeof ours, sign: string): string[] =>
    [...one.keys().filter((line) => !other.has(line))].map((line) => `${sign} ${line}`);
  const retimed = [...ours].filter(([line, ttl]) => (theirs.get(line) ?? ttl) !== ttl);
  if (retimed.length > 0)
    notes.push(`${retimed.length} of the records have another TTL on the server, such as ${retimed[0]?.[0] ?? ''}`);
  const differences = [...only(ours, theirs, '-'), ...only(theirs, ours, '+')].sort((a, b) =>
    a.slice(2) < b.slice(2) ? -1 : 1,
  );
  notes.push(
    `${printServer(server)} serves ${[...ours.keys()].filter((line) => theirs.has(line)).length} of the ${ours.size} records that were compared.`,
  );
  return { differences, notes };
}
