import type { ProxySettings } from '@trimtab/controller-host';
import type { SourceKinds } from '@trimtab/event-bus';
import type { WatchedSources } from '@trimtab/flux-sources';
import type { Manager, SecretReader } from '@trimtab/reconcile-kit';
import type { Config, ConfigRun } from './api/config.ts';
import type { Metrics } from './metrics.ts';
import type { Settings } from './settings.ts';
import type { ArgoSecrets } from './sources/argo-secrets.ts';
import type { MemoryBudget } from './sources/memory-budget.ts';
import type { RateLimiters } from './stores/rate-limiter.ts';
import type { Tenant } from './tenancy/tenant.ts';

/** What all configs of one replica share. */
export interface Context {
  readonly manager: Manager;
  readonly settings: Settings & ProxySettings;
  readonly metrics: Metrics;
  readonly secrets: SecretReader;
  readonly argoSecrets: ArgoSecrets;
  readonly sources: WatchedSources;
  readonly sourceKinds: SourceKinds;
  readonly budget: MemoryBudget;
  readonly limiters: RateLimiters;
}

/** One run over one config. */
export interface Pass extends Context {
  readonly config: Config;
  readonly run: ConfigRun;
  readonly tenant: Tenant;
}
