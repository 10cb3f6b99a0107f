import { namespaceOf } from '../objects/caches.ts';
import type { Context } from '../leader/context.ts';
import { isServing } from '../objects/pods.ts';
import { apexOf } from '../objects/selection.ts';

/** At most four series for each zone, whatever it holds. Only the leader has compiled any. */
export function observeZones({ manager: { meter }, caches, leadership }: Context): void {
  const records = meter.createObservableGauge('trimtab_dns_zone_records', {
    description: 'Record objects that a zone selects',
  });
  const faulty = meter.createObservableGauge('trimtab_dns_zone_faulty_records', {
    description: 'Selected records that are not served, being invalid or in conflict',
  });
  const stale = meter.createObservableGauge('trimtab_dns_zone_stale_pods', {
    description: "Ready pods that do not answer with a zone's current serial",
  });
  const expiry = meter.createObservableGauge('trimtab_dns_zone_signatures_expire_timestamp_seconds', {
    description: "When a signed zone's signatures expire",
  });
  meter.addBatchObservableCallback(
    (result) => {
      const { publications } = leadership.term ?? {};
      if (!publications) return;
      for (const zone of caches.zones.list()) {
        const labels = {
          zone: apexOf(zone).apex?.name,
          object_namespace: namespaceOf(zone),
          object_name: zone.metadata.name,
        };
        const expiresAt = zone.status?.dnssec?.signaturesExpireAt;
        if (expiresAt !== undefined) result.observe(expiry, Date.parse(expiresAt) / 1000, labels);
        const publication = publications.of(zone);
        if (!publication?.served) continue;
        const {
          content,
          served: { serial },
        } = publication;
        const behind = publications
          .readings(publication)
          .filter(({ pod, reading }) => isServing(pod) && reading !== undefined && reading !== serial);
        result.observe(records, content.recordCount, labels);
        result.observe(faulty, content.faultyRecords.size, labels);
        result.observe(stale, behind.length, labels);
      }
    },
    [records, faulty, stale, expiry],
  );
}
