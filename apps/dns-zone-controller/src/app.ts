import { once } from 'node:events';
import type { ControllerApp } from '@trimtab/controller-host';
import { createCaches } from './caches.ts';
import { EndpointRecords } from './endpoints/endpoint-records.ts';
import { HiddenPrimary } from './hidden-primary/hidden-primary.ts';
import { exposePrimary, serveTransfers } from './hidden-primary/primary-service.ts';
import { PlacementCache } from './placement/placement-cache.ts';
import { controlRecords } from './records/record-controller.ts';
import { controlClusters } from './servers/cluster-controller.ts';
import { Fleet } from './servers/fleet.ts';
import { controlInstances } from './servers/instance-controller.ts';
import { controlProviders } from './servers/provider-controller.ts';
import { controlReadinessGates } from './servers/readiness-gate.ts';
import { settings, type Settings } from './settings.ts';
import { CacheRefresh } from './cache-refresh.ts';
import { Publications } from './zones/publications.ts';
import { BurstThrottle } from './zones/burst-throttle.ts';
import { controlZones } from './zones/zone-controller.ts';
import { observeZones } from './zones/zone-metrics.ts';

export const app: ControllerApp<Settings> = {
  name: 'dns-zone-controller',
  settings,
  leaderOnly: true,
  setUp({ manager, events, settings }) {
    const caches = createCaches(manager);
    const primary = new HiddenPrimary();
    const fleet = new Fleet(caches, primary);
    const cacheRefresh = new CacheRefresh(caches);
    const context = { manager, settings, caches, primary, fleet, cacheRefresh, placement: new PlacementCache(caches) };
    const publications = new Publications(context);
    const endpoints = new EndpointRecords(context, events.sources);
    const zoneContext = { ...context, publications, endpoints, throttle: new BurstThrottle(manager.clock) };

    controlProviders(context);
    controlClusters(context);
    controlInstances(context, exposePrimary(context));
    controlReadinessGates(context);
    controlZones(zoneContext);
    controlRecords(zoneContext);
    observeZones(context, publications);
    events.subscribe(endpoints.subscription);
    serveTransfers(context, settings.HOST);
    manager.whileLeading('follow the pods', async (signal) => {
      fleet.start();
      await once(signal, 'abort');
      fleet.stop();
      publications.clear();
      primary.clear();
      cacheRefresh.endTerm();
    });
  },
};
