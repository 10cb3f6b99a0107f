import type { Pass } from '../context.ts';
import type { Failure, Plan, Wanted } from '../plan/plan.ts';
import type { Snapshot } from '../sources/snapshot.ts';
import { ownerOf, type Stores } from '../stores/open-stores.ts';
import { StoreError, type Store } from '../stores/store.ts';
import { prune, syncKeys, type KeyResult } from './sync-store.ts';

/** A slow store takes many passes. Each stops taking on keys after this long, so that new commits get their turn. */
export const passMs = 20_000;
const valuesPerRead = 100;

export interface Progress {
  /** The names that had been changed in the store, and were put right. */
  readonly repaired: string[];
  readonly pruneFailures: Failure[];
  /** Every key has had its turn in this round. */
  finished: boolean;
  /** Why a whole store could not be used. */
  outage?: string;
}

/** Works off the ledger's agenda, and then prunes. One store's outage does not keep the other from its keys. */
export async function syncPlan(pass: Pass, stores: Stores, plan: Plan, snapshot: Snapshot): Promise<Progress> {
  const progress: Progress = { repaired: [], pruneFailures: [], finished: true };
  const attempt = async (work: () => Promise<void>): Promise<void> => {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      progress.outage ??= error.message;
      progress.finished = false;
      // The login may be what has failed.
      if (error.failure === 'unavailable') pass.memory.connections.clear();
    }
  };
  for (const [kind, store] of stores) {
    const keys = plan.wanted.filter((wanted) => wanted.store === kind);
    await attempt(() => syncStore(pass, store, keys, progress));
  }
  if (!progress.finished) return progress;
  pass.memory.ledger.endRound();
  if (pass.config.spec.prune && isWholeView(plan, snapshot))
    await attempt(() => pruneStores(pass, stores, plan, progress));
  return progress;
}

async function syncStore(pass: Pass, store: Store, keys: readonly Wanted[], progress: Progress): Promise<void> {
  const {
    config,
    run,
    memory: { ledger },
    metrics,
  } = pass;
  const { triggerUpdate, overwriteUnmanaged, diffDiscovery } = config.spec;
  const policy = { owner: ownerOf(pass), triggerUpdate, overwriteUnmanaged };
  const endsAt = performance.now() + passMs;

  function* whileTimeLasts<Item>(items: Iterable<Item>): Generator<Item> {
    for (const item of items) {
      progress.finished &&= performance.now() < endsAt;
      if (performance.now() >= endsAt) return;
      yield item;
    }
  }

  function record(wanted: Wanted, result: KeyResult): void {
    const labels = { provider: wanted.store };
    const repaired = result.state === 'in-sync' && result.changed && ledger.wasInSync(wanted);
    const left = result.state === 'different' && ledger.resultOf(wanted)?.state !== 'different';
    if (diffDiscovery && (repaired || left)) metrics.drifted.add(1, labels);
    if (repaired) progress.repaired.push(wanted.name);
    if (result.state === 'in-sync') metrics.synced.add(1, labels);
    if (result.state === 'in-sync' && result.wrote) metrics.updated.add(1, labels);
    run.log.debug({ name: wanted.name, ...labels, ...result }, 'synced a key');
    ledger.record(wanted, result);
  }

  const { unsettled, due } = ledger.agenda(keys);
  await syncKeys(store, whileTimeLasts(unsettled), policy, record);
  for (const batch of whileTimeLasts(batchesOf(due, valuesPerRead))) {
    // A key that is known to be ours needs only its value compared, which is one request or less.
    const plain = batch.filter((wanted) => !wanted.disabled && ledger.wasInSync(wanted));
    const values = await store.readValues(plain.map(({ name }) => name));
    const unchanged = new Set(plain.filter(({ name, value }) => values.get(name) === value));
    for (const wanted of unchanged) record(wanted, { state: 'in-sync', wrote: false, changed: false });
    await syncKeys(store, whileTimeLasts(batch.filter((wanted) => !unchanged.has(wanted))), policy, record);
  }
}

function* batchesOf<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** A key that is missing from a failed, doubtful or empty read has not been removed by anyone. */
function isWholeView({ wanted, failures }: Plan, { doubt }: Snapshot): boolean {
  return doubt === undefined && wanted.length > 0 && failures.every(({ name }) => name !== undefined);
}

async function pruneStores(pass: Pass, stores: Stores, plan: Plan, progress: Progress): Promise<void> {
  const {
    run,
    memory: { ledger },
  } = pass;
  const refused = plan.failures.flatMap(({ name }) => name ?? []);
  const names = JSON.stringify([plan.wanted.map(({ name }) => name), refused]);
  if (ledger.prunedFor === names) return;
  await run.confirmCurrent();
  for (const [kind, store] of stores) {
    const keep = plan.wanted.filter((wanted) => wanted.store === kind).map(({ name }) => name);
    progress.pruneFailures.push(...(await removeOwned(pass, kind, store, [...keep, ...refused])));
  }
  if (progress.pruneFailures.length === 0) ledger.prunedFor = names;
}

export async function removeOwned(
  pass: Pass,
  kind: Wanted['store'],
  store: Store,
  keep: string[],
): Promise<readonly Failure[]> {
  const recent = kind === 'aws-secrets-manager' ? Object.keys(pass.run.status.sync?.secrets ?? {}) : [];
  const { removed, failures } = await prune(store, kind, ownerOf(pass), keep, recent);
  if (removed.length > 0) {
    pass.metrics.pruned.add(removed.length, { provider: kind });
    pass.run.log.info({ provider: kind, names: removed }, 'deleted secrets');
    pass.run.event({ type: 'Normal', reason: 'Pruned', message: `deleted ${removed.toSorted().join(', ')}` });
  }
  return failures;
}
