import { isInZone, recordKinds, type DnsRecord, type DNSZone } from '@trimtab/console-core';
import { useMemo } from 'react';
import { useIsInstalled } from '../server/session.ts';
import type { Watched } from '../server/watch-store.ts';
import { isForbidden, together, useWatches } from '../server/watches.ts';

/** The records that a zone selects, and the kinds of record that the user may not see. */
export function useZoneRecords(zone: DNSZone | undefined): Watched<DnsRecord> & { hiddenKinds: string[] } {
  const served = recordKinds.filter(useIsInstalled());
  const parts = useWatches<DnsRecord>(
    zone ? served.map(({ kind }) => ({ kind, namespace: zone.metadata.namespace })) : [],
  );
  const watched = useMemo(() => {
    const all = together(parts);
    return { ...all, objects: all.objects?.filter((record) => zone && isInZone(record, zone)) };
  }, [parts, zone]);
  return {
    ...watched,
    hiddenKinds: parts.flatMap((part, index) => (isForbidden(part) ? (served[index]?.kind ?? []) : [])),
  };
}
