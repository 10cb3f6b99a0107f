import { sameJson, traceAnnotations, type KubeClient } from '@trimtab/reconcile-kit';
import pLimit from 'p-limit';
import { recordKinds, typeOf, type DnsRecord } from '../api/records.ts';
import type { Caches } from '../objects/caches.ts';
import type { PlannedRecord } from './plan.ts';

const WRITES_AT_ONCE = 8;

/** Makes the planned records of the existing ones. A write that fails holds up no other, and is thrown at the end. */
export async function writeRecords(
  client: KubeClient,
  caches: Caches,
  existing: readonly DnsRecord[],
  planned: readonly PlannedRecord[],
): Promise<void> {
  const unplanned = new Map(existing.map((record) => [`${typeOf(record)} ${record.metadata.name}`, record]));
  const limit = pLimit(WRITES_AT_ONCE);
  const applies = planned.flatMap(({ kind, manifest }) => {
    const key = `${kind} ${manifest.metadata.name}`;
    const live = unplanned.get(key);
    unplanned.delete(key);
    if (live && sameJson(live.spec, { ...live.spec, ...manifest.spec })) return [];
    const metadata = { ...manifest.metadata, annotations: { ...manifest.metadata.annotations, ...traceAnnotations() } };
    return limit(async () =>
      caches.records[kind].informer.remember(await client.apply(recordKinds[kind], { ...manifest, metadata })),
    );
  });
  const results: PromiseSettledResult<unknown>[] = await Promise.allSettled(applies);
  // A name that passes from one object to another is never without a record.
  const remove = (record: DnsRecord): Promise<unknown> =>
    client.delete(recordKinds[typeOf(record)], record.metadata, { uid: record.metadata.uid });
  results.push(...(await Promise.allSettled(unplanned.values().map((record) => limit(remove, record)))));
  const failure = results.find((result) => result.status === 'rejected');
  if (failure) throw failure.reason;
}
