// Keeps what dynamic updates add as DNSRecords, one for each name and type, which the zone owns.
import { hash } from 'node:crypto';
import { messageOf, pause } from '@trimtab/reconcile-kit';
import { InvalidData, relativeTo, slugOf, type DomainName } from '@trimtab/zone-data/names';
import { spellValues } from '@trimtab/zone-data/record-data';
import { unpack } from '@trimtab/zone-data/wire-record';
import { MAX_RECORDS_PER_ZONE } from '@trimtab/zone-data/zone-compiler';
import { recordKinds, type DnsRecord } from '../api/records.ts';
import type { UpdateRule, Zone } from '../api/zone.ts';
import { RCODE, type Message } from '../hidden-primary/message.ts';
import type { TermContext } from '../leader/context.ts';
import type { Publication } from '../leader/publication.ts';
import { apexOf, ownedBy, UPDATED_WITH } from '../objects/selection.ts';
import { planUpdate, UpdateRefused, type RecordSet, type ZoneData } from './plan-update.ts';

/** For all of one update, with its wait for others. */
const DEADLINE_MS = 20_000;
const MAX_WAITING = 100;

function objectName({ metadata }: Zone, { owner, type }: Pick<RecordSet, 'owner' | 'type'>): string {
  return `${slugOf(owner)}-${hash('sha256', `${metadata.uid} ${owner} ${type}`).slice(0, 10)}`.replace(/^-/, '');
}

function dataOf({ content: { zone, compiler }, served }: Publication): ZoneData {
  const at = (owner: DomainName, isUpdated: boolean): RecordSet[] =>
    compiler
      .at(owner)
      .flatMap(({ id, data }) => ((id === `DNSRecord/${objectName(zone, data)}`) === isUpdated ? data : []));
  const { name } = compiler.apex;
  const soa = { owner: name, type: 'SOA', ttl: undefined, values: [unpack(served?.soa ?? '').rdata] };
  return {
    name,
    updatedAt: (owner) => at(owner, true),
    declaredAt: (owner) => [...at(owner, false), ...(owner === name ? [soa] : [])],
  };
}

async function store(
  set: RecordSet,
  publication: Publication,
  keyName: string,
  { manager, caches }: TermContext,
  signal: AbortSignal,
): Promise<void> {
  const { zone, compiler } = publication.content;
  const [client, { informer }] = [manager.client.with({ signal }), caches.records.DNS];
  const ref = { namespace: zone.metadata.namespace, name: objectName(zone, set) };
  const live = informer.get(ref);
  const spec = {
    name: relativeTo(set.owner, compiler.apex.name),
    type: set.type,
    ttl: set.ttl,
    values: spellValues(set),
  };
  const annotations = { [UPDATED_WITH]: keyName };
  let changed: DnsRecord | undefined = live;
  if (set.values.length > 0) {
    changed = await (live
      ? client.patch(recordKinds.DNS, ref, {
          metadata: { resourceVersion: live.metadata.resourceVersion, annotations },
          spec,
        })
      : client.create(recordKinds.DNS, { metadata: { ...ref, annotations, ownerReferences: [ownedBy(zone)] }, spec }));
    informer.remember(changed);
  } else if (live) {
    await client.delete(recordKinds.DNS, ref, { uid: live.metadata.uid });
    // The next update is judged by the cache.
    while (informer.get(ref)?.metadata.uid === live.metadata.uid && !signal.aborted) await pause(2, signal);
  }
  if (changed) publication.content.notice(changed);
}

/** Returns the reply's code, after all that the update changes is stored. It never rejects. */
export async function storeUpdate(
  request: Message,
  keyName: string,
  rules: readonly UpdateRule[],
  publication: Publication,
  context: TermContext,
): Promise<number> {
  const { manager, term } = context;
  const signal = AbortSignal.timeout(DEADLINE_MS);
  try {
    if (publication.inTurn.pendingCount >= MAX_WAITING) throw new Error(`${MAX_WAITING} updates are waiting`);
    await term.ensureFresh(signal);
    await publication.inTurn(async () => {
      const { content } = publication;
      term.publications.compile(content.zone, apexOf(content.zone).apex ?? content.compiler.apex);
      const sets = planUpdate(request, rules, dataOf(publication));
      if (content.recordCount >= MAX_RECORDS_PER_ZONE && sets.some(({ values }) => values.length > 0))
        throw new InvalidData('the zone is full');
      for (const set of sets) await store(set, publication, keyName, context, signal);
    });
    return RCODE.NOERROR;
  } catch (error) {
    manager.log.warn(
      { zone: request.question.name, key: keyName, cause: messageOf(error) },
      'refused a dynamic update',
    );
    if (error instanceof UpdateRefused) return error.rcode;
    return error instanceof InvalidData ? RCODE.REFUSED : RCODE.SERVFAIL;
  }
}
