import type { Watch } from '@trimtab/console-core';
import type { Kind, KubeObject, ObjectRef } from '@trimtab/reconcile-kit/objects';
import { useEffect, useMemo, useSyncExternalStore } from 'react';
import { useSession } from './session.ts';
import type { Watched, WatchState } from './watch-store.ts';

type Selection = Omit<Watch, 'kind'>;

const loading: Watched<never> = { total: 0 };
const nothing: Watched<never> = { objects: [], total: 0 };

function useWatchState(): WatchState {
  const { store } = useSession();
  return useSyncExternalStore(store.subscribe, store.state);
}

export function useOutage(): string | undefined {
  return useWatchState().outage;
}

export function useWatches<T extends KubeObject>(watches: readonly Watch[]): Watched<T>[] {
  const { store } = useSession();
  const { byWatch } = useWatchState();
  // Callers make the list anew at each render, so its text is what tells whether it has changed.
  const text = JSON.stringify(watches);
  const keys = useMemo(() => (JSON.parse(text) as Watch[]).map((watch) => JSON.stringify(watch)), [text]);
  useEffect(() => {
    const releases = keys.map((key) => store.hold(key));
    return () => releases.forEach((release) => release());
  }, [store, keys]);
  return useMemo(() => keys.map((key) => (byWatch.get(key) ?? loading) as Watched<T>), [byWatch, keys]);
}

/** With `false` for a selection, nothing is watched, and the result is empty. */
export function useWatch<T extends KubeObject>({ kind }: Kind<T>, selection: Selection | false = {}): Watched<T> {
  return useWatches<T>(selection ? [{ kind, ...selection }] : [])[0] ?? nothing;
}

export function fieldIs(field: string, value: string): string {
  return `${field}=${value.replaceAll(/[\\,=]/g, '\\$&')}`;
}

export function useObject<T extends KubeObject>(kind: Kind<T>, { namespace, name }: ObjectRef): Watched<T> {
  return useWatch(kind, { namespace, fieldSelector: fieldIs('metadata.name', name) });
}

export const isForbidden = ({ failure }: Watched<unknown>): boolean => failure?.code === 403;

/** One list of several. Those that the user may not see are left out, unless that is all of them. */
export function together<T>(parts: readonly Watched<T>[]): Watched<T> {
  const allowed = parts.every(isForbidden) ? parts : parts.filter((part) => !isForbidden(part));
  return {
    objects: allowed.every(({ objects }) => objects) ? allowed.flatMap(({ objects = [] }) => objects) : undefined,
    total: allowed.reduce((sum, { total }) => sum + total, 0),
    failure: allowed.find(({ failure }) => failure)?.failure,
  };
}
