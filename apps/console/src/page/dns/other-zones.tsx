import { DNSZone, domainOf, selectsLabels } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { Callout } from '../components/notices.tsx';
import { useWatch } from '../server/watches.ts';

/** A record is served in every zone that selects it, so a change that is made in one zone's view reaches them all. */
export function OtherZones({ zone, labels }: { zone: DNSZone; labels: Record<string, string> | undefined }): ReactNode {
  const { objects: zones = [] } = useWatch(DNSZone, { namespace: zone.metadata.namespace });
  const others = zones.filter((other) => other.metadata.uid !== zone.metadata.uid && selectsLabels(other, labels));
  if (others.length === 0) return null;
  return (
    <Callout title="This reaches other zones too" colour="yellow">
      The same records are served in {others.map(domainOf).join(', ')}.
    </Callout>
  );
}
