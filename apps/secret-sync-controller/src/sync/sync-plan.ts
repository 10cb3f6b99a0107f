import { isWholeView, type Failure, type Plan, type Wanted } from '../plan/wanted.ts';
import { ownerOf, type Stores } from './open-stores.ts';
import { AccountPaused, StoreError, type Store } from '../stores/store.ts';
import { endCheck } from './drift-checks.ts';
import { pruneGuard, pruneStores } from './pruning.ts';
import { syncKeys, type KeyResult } from './sync-store.ts';
import type { SyncPass } from './memory.ts';

/** A slow store takes many passes. Each stops taking on keys after this long, so that new commits get their turn. */
const passMs = 20_000;
const valuesPerRead = 100;

export interface Progress {
  /** The names that had been changed in the store, and were put right. */
  readonly repaired: string[];
  pruneFailures: Failure[];
  /** Every key has had its turn in this check. */
  finished: boolean;
  /** Why a whole store could not be used. */
  outage?: string;
  /** How long a store's account takes no requests, if that cut the pass short. */
  pausedMs?: number | undefined;
}

/** Works off the agenda, and then prunes. One store's outage does not keep the other from its keys. */
export async function syncPlan(pass: SyncPass, stores: Stores, plan: Plan): Promise<Progress> {
  const progress: Progress = { repaired: [], pruneFailures: [], finished: false };
  const attempt = async (work: () => Promise<void>): Promise<void> => {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      if (error instanceof AccountPaused) progress.pausedMs ??= error.retryAfterMs;
      else progress.outage ??= error.message;
    }
  };
  for (const [kind, store] of stores) {
    const keys = plan.wanted.filter((wanted) => wanted.store === kind);
    await attempt(() => syncStore(pass, store, keys, progress));
  }
  const { unknown, due } = pass.memory.results.agenda(plan.wanted);
  progress.finished = unknown.length + due.length === 0;
  if (!progress.finished) return progress;
  endCheck(pass);
  if (pass.config.spec.prune && progress.outage === undefined && isWholeView(plan)) {
    await attempt(async () => void (progress.pruneFailures = await pruneStores(pass, stores, plan)));
  }
  return progress;
}

async function syncStore(pass: SyncPass, store: Store, keys: readonly Wanted[], progress: Progress): Promise<void> {
  const { config, run, metrics, manager } = pass;
  const { results } = pass.memory;
  const { triggerUpdate, overwriteUnmanaged, diffDiscovery } = config.spec;
  const policy = { owner: ownerOf(pass), triggerUpdate, overwriteUnmanaged, refusePruning: pruneGuard(pass) };
  const endsAt = manager.clock.now() + passMs;

  function* whileTimeLasts<Item>(items: Iterable<Item>): Generator<Item> {
    for (const item of items) {
      if (manager.clock.now() >= endsAt) return;
      yield item;
    }
  }

  function record(wanted: Wanted, result: KeyResult): void {
    const labels = { provider: wanted.store };
    const repaired = result.state === 'in-sync' && result.changed && results.wasInSync(wanted);
    const left = result.state === 'different' && results.resultOf(wanted)?.state !== 'different';
    metrics.drifted.add(Number(diffDiscovery && (repaired || left)), labels);
    if (repaired) progress.repaired.push(wanted.name);
    if (result.state === 'in-sync') metrics.synced.add(1, labels);
    metrics.updated.add(Number(result.state === 'in-sync' && result.wrote), labels);
    run.log.debug({ name: wanted.name, ...labels, ...result }, 'synced a key');
    results.record(wanted, result);
  }

  const { unknown, due, failed } = results.agenda(keys);
  await syncKeys(store, whileTimeLasts(unknown), policy, record);
  for (const batch of whileTimeLasts(batchesOf(due, valuesPerRead))) {
    // A key that is known to be ours needs only its value compared, which is one request or less.
    const plain = batch.filter((wanted) => !wanted.disabled && !wanted.structure && results.wasInSync(wanted));
    const values = await store.readValues(plain.map(({ name }) => name));
    const unchanged = new Set(plain.filter(({ name, value }) => values.get(name) === value));
    for (const wanted of unchanged) record(wanted, { state: 'in-sync', wrote: false, changed: false });
    await syncKeys(store, whileTimeLasts(batch.filter((wanted) => !unchanged.has(wanted))), policy, record);
  }
  await syncKeys(store, whileTimeLasts(failed), policy, record);
}

function* batchesOf<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
