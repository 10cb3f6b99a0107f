import { group } from '../api/config.ts';
import { targetOfConfig } from '../plan/target.ts';
import { type Failure, type Plan, type Wanted } from '../plan/wanted.ts';
import { ownerOf, type Stores } from './open-stores.ts';
import type { Store } from '../stores/store.ts';
import type { Policy } from './decide.ts';
import { prune } from './sync-store.ts';
import type { SyncPass } from './memory.ts';

export const confirmAnnotation = `${group}/confirm-prune`;

/** A confirmation names its revision, so that one which is left in place allows no later commit. */
export function pruneGuard({ config: { metadata, spec }, memory }: SyncPass): Policy['refusePruning'] {
  const { revision = '' } = memory.results;
  return (count) =>
    count <= (spec.pruneLimit ?? Infinity) || metadata.annotations?.[confirmAnnotation] === revision
      ? undefined
      : `pruning ${count} is more than spec.pruneLimit allows; to go on, annotate the config with ${confirmAnnotation}=${revision}`;
}

/** The Secret that loose keys share counts as those keys, as it does when only some of them go. */
async function refusalOf(pass: SyncPass, store: Store, names: string[]): Promise<string | undefined> {
  const { secretStore, secretName = '' } = targetOfConfig(pass.config);
  const shared = secretStore === 'kubernetes' && names.includes(secretName) ? await store.read(secretName) : undefined;
  return pruneGuard(pass)?.(names.length + (shared ? Object.keys(shared.fields ?? {}).length - 1 : 0));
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
    failures.push(
      ...(await removeOwned(pass, kind, store, [...keep, ...refused], (names) => refusalOf(pass, store, names))),
    );
  }
  if (failures.length === 0) results.prunedFor = names;
  return failures;
}

export async function removeOwned(
  pass: SyncPass,
  kind: Wanted['store'],
  store: Store,
  keep: string[],
  refuse?: Parameters<typeof prune>[5],
): Promise<readonly Failure[]> {
  // Its listing can be five minutes old.
  const recent = kind === 'aws-secrets-manager' ? Object.keys(pass.run.status.sync?.secrets ?? {}) : [];
  const { removed, failures } = await prune(store, kind, ownerOf(pass), keep, recent, refuse);
  if (removed.length > 0) {
    pass.metrics.pruned.add(removed.length, { provider: kind });
    pass.run.log.info({ provider: kind, names: removed }, 'deleted secrets');
    pass.run.event({ type: 'Normal', reason: 'Pruned', message: `deleted ${removed.toSorted().join(', ')}` });
  }
  return failures;
}
