import type { ControllerApp } from '@trimtab/controller-host';
import { SecretReader } from '@trimtab/reconcile-kit';
import { EndpointRecords } from './endpoints/endpoint-records.ts';
import { BurstThrottle } from './leader/burst-throttle.ts';
import { Leadership } from './leader/context.ts';
import { exposePrimary, serveTransfers } from './leader/primary-service.ts';
import { Term } from './leader/term.ts';
import { createCaches } from './objects/caches.ts';
import { controlRecords } from './records/record-controller.ts';
import { controlClusters } from './servers/cluster-controller.ts';
import { controlInstances } from './servers/instance-controller.ts';
import { controlProviders } from './servers/provider-controller.ts';
import { controlReadinessGates } from './servers/readiness-gate.ts';
import { settings, type Settings } from './settings.ts';
import { controlZones } from './zones/zone-controller.ts';
import { observeZones } from './zones/zone-metrics.ts';

export const app: ControllerApp<Settings> = {
  name: 'dns-zone-controller',
  settings,
  leaderOnly: true,
  setUp({ manager, events, settings }) {
    const caches = createCaches(manager);
    const leadership = new Leadership();
    const context = {
      manager,
      settings,
      caches,
      leadership,
      secrets: new SecretReader(manager),
      throttle: new BurstThrottle(manager.clock),
    };
    const endpoints = new EndpointRecords(context, events.sources);

    controlProviders(context);
    controlClusters(context);
    const locatePrimary = exposePrimary(context);
    const wake = {
      instance: controlInstances(context, locatePrimary),
      pod: controlReadinessGates(context),
      zone: controlZones(context, { endpoints, locatePrimary }),
      records: controlRecords(context),
    };
    observeZones(context);
    events.subscribe(endpoints.subscription);
    serveTransfers(context, settings.HOST);
    const parts = { caches, clock: manager.clock, mustListNamespaces: settings.REQUIRE_INSTANCE_NAMESPACES };
    manager.whileLeading('follow the pods', (signal) => leadership.hold(new Term(parts, wake), signal));
  },
};
