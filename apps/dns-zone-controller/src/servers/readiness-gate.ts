// Lets a pod into its Service once it serves its zones. The gate is never closed again.
import { done, keyOf, kinds, objectPath, timestamp, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { CATALOG_NAME } from '@trimtab/zone-data/names';
import type { Context, TermContext } from '../leader/context.ts';
import type { Wake } from '../leader/term.ts';
import { isLive } from '../objects/selection.ts';
import { hasCondition, instanceOf, SERVER_LABELS, type Pod, ZONES_LOADED } from '../objects/pods.ts';

/** How long a pod may load nothing before zones that have never loaded anywhere on its instance are given up on. */
export const PATIENCE_MS = 10_000;

export interface Loading {
  /** For each zone that the pod lacks: has the instance ever served it? */
  readonly missing: readonly { wasServed: boolean }[];
  readonly hasCatalog: boolean;
  readonly idleMs: number;
}

export function mayJoin({ missing, hasCatalog, idleMs }: Loading): boolean {
  if (missing.length === 0) return true;
  return hasCatalog && idleMs >= PATIENCE_MS && !missing.some(({ wasServed }) => wasServed);
}

function observe(pod: Pod, { caches, term: { placement, fleet } }: TermContext): Loading | undefined {
  const instance = keyOf(instanceOf(pod));
  const catalog = placement.current.catalogs.get(instance);
  const follower = fleet.followerOf(pod);
  if (!catalog) return undefined;
  const missing = [...catalog].filter(([name]) => !follower?.hasLoaded(name));
  return {
    missing: missing.map(([, zone]) => {
      const standings = caches.zones.get(zone.metadata)?.status?.bind9Instances ?? [];
      return { wasServed: standings.some((standing) => keyOf(standing) === instance && standing.lastReconciledAt) };
    }),
    hasCatalog: follower?.hasLoaded(CATALOG_NAME) ?? false,
    idleMs: follower?.idleMs ?? 0,
  };
}

async function reconcile(pod: Pod, run: Run<Pod>, context: TermContext): Promise<Outcome> {
  const isGated = pod.spec?.readinessGates?.some(({ conditionType }) => conditionType === ZONES_LOADED);
  if (!isGated || !isLive(pod) || hasCondition(pod, ZONES_LOADED)) return done();
  const loading = observe(pod, context);
  if (!loading || !mayJoin(loading)) return done({ recheckAfterMs: 1000 });

  // A strategic merge adds this one condition and leaves the kubelet's alone. The uid keeps it off a namesake.
  const condition = {
    type: ZONES_LOADED,
    status: 'True',
    reason: 'ZonesLoaded',
    lastTransitionTime: timestamp(run.now()),
  };
  const patched = await run.client.json<Pod>({
    method: 'PATCH',
    path: objectPath(kinds.Pod, pod.metadata, 'status'),
    contentType: 'application/strategic-merge-patch+json',
    body: { metadata: { uid: pod.metadata.uid }, status: { conditions: [condition] } },
  });
  context.caches.pods.remember(patched);
  return done();
}

export function controlReadinessGates(context: Context): Wake['pod'] {
  const controller = context.manager.control({
    kind: kinds.Pod,
    name: 'readiness-gate',
    labelSelector: { matchLabels: SERVER_LABELS },
    reconcile: (pod, run) => context.leadership.inTerm((term) => reconcile(pod, run, { ...context, term })),
  });
  return (pod) => controller.wake(pod);
}
