import pMap from 'p-map';
import { type Failure, type Wanted } from '../plan/wanted.ts';
import { canonicalName, type StoreKind } from '../stores/rules.ts';
import { AccountPaused, StoreError, type Store } from '../stores/store.ts';
import { decide, structureFor, type Policy } from './decide.ts';

const concurrency = 16;

export type KeyResult =
  /** `wrote`: a value was written. `changed`: that, or the secret was disabled or restored. */
  | { readonly state: 'in-sync'; readonly wrote: boolean; readonly changed: boolean }
  /** Left as it is, because `triggerUpdate` is false. */
  | { readonly state: 'different' }
  | { readonly state: 'failed'; readonly message: string; readonly transient: boolean };

/**
 * Brings each key in line, and reports it as soon as it is done, so that an interrupted pass can be resumed.
 * A key that the store refuses does not stop the others. A store that is down throws, once all requests have ended.
 */
export async function syncKeys(
  store: Store,
  keys: Iterable<Wanted>,
  policy: Policy,
  report: (wanted: Wanted, result: KeyResult) => void,
): Promise<void> {
  await forEachName(keys, async (wanted) => {
    try {
      report(wanted, await syncKey(store, wanted, policy));
    } catch (error) {
      if (!(error instanceof StoreError) || error instanceof AccountPaused) throw error;
      const message = valuesOf(wanted).reduce(withoutValue, error.message).replace(/\s+/g, ' ').trim();
      // An error that looks like an outage may be this key's alone. As a failed key it goes last in the next pass.
      report(wanted, { state: 'failed', message, transient: true });
      if (error.failure !== 'refused') throw new StoreError(error.failure, message);
    }
  });
}

async function syncKey(store: Store, wanted: Wanted, policy: Policy): Promise<KeyResult> {
  const { name, value } = wanted;
  const taken = new Set<string>();
  for (;;) {
    const stored = await store.read(name);
    const step = decide(wanted, stored, policy);
    if (taken.has(step.action)) throw new StoreError('refused', `the store has not finished the ${step.action} yet`);
    taken.add(step.action);

    if (step.action === 'refuse') return { state: 'failed', message: step.reason, transient: false };
    if (step.action === 'leave-different') return { state: 'different' };
    if (step.action === 'none') return { state: 'in-sync', wrote: false, changed: taken.has('restore') };
    if (stored === undefined) await store.create(name, value, wanted.structure);
    else if (step.action === 'update') await store.update(name, value, stored, structureFor(wanted, stored));
    else if (step.action === 'disable') await store.disable?.(name, stored);
    else {
      await (step.action === 'mark' ? store.mark(name, stored) : store.restore?.(name, stored));
      continue;
    }
    return { state: 'in-sync', wrote: step.action !== 'disable', changed: true };
  }
}

export interface Pruned {
  readonly removed: readonly string[];
  readonly failures: readonly Failure[];
}

/** Removes what carries the owner's mark and is not among `keep`. A listing may lack the newest names: give `recent`. */
export async function prune(
  store: Store,
  kind: StoreKind,
  owner: string,
  keep: readonly string[],
  recent: readonly string[] = [],
  refuse?: (names: string[]) => Promise<string | undefined>,
): Promise<Pruned> {
  const kept = new Set(keep.map((name) => canonicalName(kind, name)));
  const isKept = (name: string): boolean => kept.has(canonicalName(kind, name));
  const removed: string[] = [];
  const failures: Failure[] = [];
  const listed = await store.listOwned(isKept);
  const isListed = new Set(listed.map((name) => canonicalName(kind, name)));
  const surplus = [...listed, ...recent.filter((name) => !isListed.has(canonicalName(kind, name)))].filter(
    (name) => !isKept(name),
  );
  const refusal = await refuse?.(listed.filter((name) => !isKept(name)));
  if (refusal !== undefined) return { removed, failures: [{ message: refusal }] };
  await forEachName(surplus, async (name) => {
    try {
      // A listing may be minutes old.
      const stored = await store.read(name);
      if (stored?.owner !== owner || (stored.withdrawn && !isListed.has(canonicalName(kind, name)))) return;
      await store.remove(name, stored);
      removed.push(name);
    } catch (error) {
      if (!(error instanceof StoreError) || error.failure !== 'refused') throw error;
      failures.push({ name, message: `cannot be removed: ${error.message}` });
    }
  });
  return { removed, failures };
}

/** After an error it starts no more work, but waits for what is under way: no write outlives its pass. */
async function forEachName<Item>(items: Iterable<Item>, work: (item: Item) => Promise<void>): Promise<void> {
  const errors: unknown[] = [];
  const attempt = async (item: Item): Promise<void> => {
    if (errors.length === 0) await work(item).catch((error: unknown) => errors.push(error));
  };
  await pMap(items, attempt, { concurrency });
  if (errors.length > 0) throw errors[0];
}

function valuesOf({ value, structure }: Wanted): string[] {
  return [value, ...Object.values(structure?.fields ?? {})];
}

/** Some stores quote the value that they refuse. Cutting out a very short one would show what it is. */
function withoutValue(message: string, value: string): string {
  if (value.length < 4) return message;
  const spellings = [value, JSON.stringify(value).slice(1, -1), Buffer.from(value).toString('base64')];
  return spellings.reduce((text, spelling) => text.replaceAll(spelling, '[value]'), message);
}
