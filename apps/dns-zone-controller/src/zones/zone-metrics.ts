import { namespaceOf } from '../objects/caches.ts';
import type { Context } from '../leader/context.ts';
import { isServing } from '../objects/pods.ts';

/** Three series for each zone, whatever it holds. Only the leader has compiled any. */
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
  meter.addBatchObservableCallback(
    (result) => {
      const { publications } = leadership.term ?? {};
      if (!publications) return;
      for (const zone of caches.zones.list()) {
        const publication = publications.of(zone);
        if (!publication?.served) continue;
        const {
          content,
          served: { name, serial },
        } = publication;
        const behind = publications
          .readings(publication)
          .filter(({ pod, reading }) => isServing(pod) && reading !== undefined && reading !== serial);
        const labels = { zone: name, object_namespace: namespaceOf(zone), object_name: zone.metadata.name };
        result.observe(records, content.recordCount, labels);
        result.observe(faulty, content.faultyRecords.size, labels);
        result.observe(stale, behind.length, labels);
      }
    },
    [records, faulty, stale],
  );
}
