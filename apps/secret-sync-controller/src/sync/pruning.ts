import type { Failure, Plan, Wanted } from '../plan/plan.ts';
import { ownerOf, type Stores } from './open-stores.ts';
import type { Store } from '../stores/store.ts';
import { prune } from './sync-store.ts';
import type { SyncPass } from './memory.ts';

/** A key that is missing from a failed, doubtful or empty read has not been removed by anyone. */
export function isWholeView({ wanted, failures, warnings }: Plan): boolean {
  return (
    !warnings.some(({ holdsPruning }) => holdsPruning) &&
    wanted.length > 0 &&
    failures.every(({ name }) => name !== undefined)
  );
}

/** Listing a store is costly, so it is done only when the wanted names have changed. Returns what could not be removed. */
export async function pruneStores(pass: SyncPass, stores: Stores, plan: Plan): Promise<Failure[]> {
  const { results } = pass.memory;
  const refused = plan.failures.flatMap(({ name }) => name ?? []);
  const names = JSON.stringify([plan.wanted.map(({ name }) => name), refused]);
  if (results.prunedFor === names) return [];
  const failures: Failure[] = [];
  await pass.run.checkpoint('Prune');
  for (const [kind, store] of stores) {
    const keep = plan.wanted.filter((wanted) => wanted.store === kind).map(({ name }) => name);
    failures.push(...(await removeOwned(pass, kind, store, [...keep, ...refused])));
  }
  if (failures.length === 0) results.prunedFor = names;
  return failures;
}

export async function removeOwned(
  pass: SyncPass,
  kind: Wanted['store'],
  store: Store,
  keep: string[],
): Promise<readonly Failure[]> {
  // Its listing can be five minutes old.
  const recent = kind === 'aws-secrets-manager' ? Object.keys(pass.run.status.sync?.secrets ?? {}) : [];
  const { removed, failures } = await prune(store, kind, ownerOf(pass), keep, recent);
  if (removed.length > 0) {
    pass.metrics.pruned.add(removed.length, { provider: kind });
    pass.run.log.info({ provider: kind, names: removed }, 'deleted secrets');
    pass.run.event({ type: 'Normal', reason: 'Pruned', message: `deleted ${removed.toSorted().join(', ')}` });
  }
  return failures;
}
