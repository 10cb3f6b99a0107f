import { keyOf, sameJson, type Run } from '@trimtab/reconcile-kit';
import { CATALOG_NAME, type DomainName } from '@trimtab/zone-data/names';
import { chooseSerial, contradicts } from '@trimtab/zone-data/serial';
import { MAX_LISTED, referenceTo } from '../api/group.ts';
import type { Instance } from '../api/servers.ts';
import type { Zone } from '../api/zone.ts';
import type { Term } from '../leader/term.ts';
import { catalogHash, type Members } from '../hidden-primary/catalog.ts';
import { serialsIn } from '../leader/fleet.ts';
import { transferKeyName } from '../objects/pods.ts';

function membersOf(zones: ReadonlyMap<DomainName, Zone>): Members {
  return new Map(zones.entries().map(([name, zone]) => [name, zone.metadata.uid]));
}

/** Offers the instance's pods the list of their zones, under a serial that is first put on record. */
export async function publishCatalog(instance: Instance, run: Run<Instance>, term: Term): Promise<void> {
  const { placement, primary, fleet } = term;
  const keyName = transferKeyName(instance.metadata);
  const versions = { recorded: run.status.catalog ?? {}, served: primary.catalogVersion(keyName) };
  const placed = (): ReadonlyMap<DomainName, Zone> | undefined =>
    placement.current.catalogs.get(keyOf(instance.metadata));
  if (contradicts(catalogHash(membersOf(placed() ?? new Map())), versions)) await term.ensureFresh(run.signal);
  const zones = placed();
  // The instance is on its way out. An empty catalog would make its pods drop every zone.
  if (!zones) return;
  const members = membersOf(zones);
  const contentHash = catalogHash(members);
  const serial = chooseSerial(contentHash, {
    ...versions,
    seen: serialsIn(fleet.readings(instance.metadata, CATALOG_NAME)),
    floor: 0,
    unixTime: Math.floor(run.now().getTime() / 1000),
  });

  const listed = [...zones].sort(([a], [b]) => (a < b ? -1 : 1)).slice(0, MAX_LISTED);
  const selectedZones = listed.map(([zoneName, zone]) => ({ ...referenceTo(zone), zoneName }));
  const catalog = { serial, contentHash };
  const fields = { catalog, selectedZones, zones: selectedZones, zonesCount: zones.size };
  if (sameJson(catalog, run.status.catalog)) Object.assign(run.status, fields);
  else await run.checkpoint('PublishCatalog', fields);
  run.signal.throwIfAborted();
  primary.publishCatalog(keyName, serial, members);
}
