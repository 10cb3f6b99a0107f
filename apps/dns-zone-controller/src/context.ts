import type { Manager } from '@trimtab/reconcile-kit';
import type { Caches } from './caches.ts';
import type { HiddenPrimary } from './hidden-primary/hidden-primary.ts';
import type { PlacementCache } from './placement/placement-cache.ts';
import type { Fleet } from './servers/fleet.ts';
import type { Settings } from './settings.ts';
import type { CacheRefresh } from './cache-refresh.ts';

/** What the app's controllers share. */
export interface Context {
  readonly manager: Manager;
  readonly settings: Settings;
  readonly caches: Caches;
  /** Where zones should be. */
  readonly placement: PlacementCache;
  /** What the controller offers to pods. */
  readonly primary: HiddenPrimary;
  /** What pods answer. */
  readonly fleet: Fleet;
  readonly cacheRefresh: CacheRefresh;
}
