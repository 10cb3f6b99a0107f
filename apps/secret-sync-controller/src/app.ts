import type { ControllerApp } from '@trimtab/controller-host';
import { WatchedSources } from '@trimtab/flux-sources';
import { SecretReader } from '@trimtab/reconcile-kit';
import { Metrics } from './metrics.ts';
import { settings, type Settings } from './settings.ts';
import { ArgoSecrets } from './sources/argo-secrets.ts';
import { credentialsSubscription } from './sources/credentials.ts';
import { MemoryBudget } from './sources/memory-budget.ts';
import { RateLimiters } from './stores/rate-limiter.ts';
import { controlConfigs } from './sync/controller.ts';

export const app: ControllerApp<Settings> = {
  name: 'secret-sync-controller',
  settings,
  setUp({ manager, events, settings }) {
    const secrets = new SecretReader(manager);
    const { informer } = controlConfigs({
      manager,
      settings,
      metrics: new Metrics(manager.meter),
      secrets,
      argoSecrets: new ArgoSecrets(secrets, settings.ARGOCD_NAMESPACE),
      sources: new WatchedSources(manager),
      sourceKinds: events.sources,
      budget: new MemoryBudget(),
      limiters: new RateLimiters(manager.clock),
    });
    events.subscribe(credentialsSubscription(manager.client, events.sources, informer));
  },
};
