import { isReady, keyOf, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { bindyFinalizer, MAX_LISTED } from '../api/group.ts';
import { Bind9Cluster, ClusterBind9Provider, type Cluster, type Instance, type Provider } from '../api/servers.ts';
import { namespaceOf } from '../objects/caches.ts';
import type { Context } from '../leader/context.ts';
import { isLive, isOwnedBy } from '../objects/selection.ts';
import { applyAll, inheritedAnnotations, sumUp, whyNotReady } from './cluster-controller.ts';
import { CLUSTER_LABEL, MANAGED_BY_LABEL } from './labels.ts';
import { PART_OF_BINDY } from '../objects/pods.ts';
import { enforceSpec } from './repairs.ts';

/** Each namespace with a user's instance that refers to the provider, or else its home. A cluster at home stays. */
function namespacesOf(provider: Provider, referring: readonly Instance[], { manager, caches }: Context): string[] {
  const home = provider.spec.namespace ?? manager.namespace;
  const clusterIn = (namespace: string): Cluster | undefined =>
    caches.clusters.get({ namespace, name: provider.metadata.name });
  const byUsers = referring.filter(
    (instance) => isLive(instance) && instance.metadata.labels?.[MANAGED_BY_LABEL] !== 'Bind9Cluster',
  );
  // Where a namespace has its own cluster of this name, that is the one meant.
  const namespaces = new Set(
    byUsers.map(namespaceOf).filter((namespace) => {
      const cluster = clusterIn(namespace);
      return !cluster || isOwnedBy(cluster, provider);
    }),
  );
  if (namespaces.size === 0 || clusterIn(home) || provider.status?.instances?.some((key) => key.startsWith(`${home}/`)))
    namespaces.add(home);
  return [...namespaces].sort();
}

async function reconcile(provider: Provider, run: Run<Provider>, namespaces: readonly string[]): Promise<Outcome> {
  const { name } = provider.metadata;
  const { namespace: _, ...spec } = provider.spec;
  const labels = { ...PART_OF_BINDY, [MANAGED_BY_LABEL]: 'ClusterBind9Provider', [CLUSTER_LABEL]: name };
  const annotations = inheritedAnnotations(provider);
  const clusters = await applyAll(
    namespaces.map(async (namespace) => {
      const cluster = await run.apply(Bind9Cluster, { metadata: { name, namespace, labels, annotations }, spec });
      return enforceSpec(run, Bind9Cluster, cluster, spec);
    }),
  );
  await run.prune(Bind9Cluster);

  const instances = clusters.flatMap((cluster) =>
    (cluster.status?.instances ?? []).map((each) => `${namespaceOf(cluster)}/${each}`),
  );
  const readyInstances = clusters.reduce((sum, { status }) => sum + (status?.readyInstances ?? 0), 0);
  Object.assign(run.status, {
    instanceCount: instances.length,
    readyInstances,
    instances: instances.slice(0, MAX_LISTED),
  });
  const lagging = clusters.find((cluster) => !isReady(cluster));
  return sumUp(
    readyInstances,
    instances.length,
    lagging && `Bind9Cluster ${keyOf(lagging.metadata)}: ${whyNotReady(lagging)}`,
  );
}

export function controlProviders(context: Context): void {
  const referringTo = context.caches.instances.index(({ spec }) => (spec.clusterRef ? [spec.clusterRef] : []));
  context.manager
    .control({
      kind: ClusterBind9Provider,
      // bindy gives providers the same finalizer as clusters.
      obsoleteFinalizers: [bindyFinalizer('Bind9Cluster')],
      owns: [Bind9Cluster],
      reconcile: (provider, run) =>
        reconcile(provider, run, namespacesOf(provider, referringTo(provider.metadata.name), context)),
    })
    .watch(context.caches.instances, ({ spec }) => (spec.clusterRef ? [{ name: spec.clusterRef }] : []));
}
