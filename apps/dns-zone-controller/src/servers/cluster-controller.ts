import {
  done,
  findCondition,
  isReady,
  kinds,
  wait,
  type KubeObject,
  type ManifestOf,
  type Outcome,
  type Run,
} from '@trimtab/reconcile-kit';
import { GROUP } from '@trimtab/zone-data/specs';
import { ALLOW_ZONE_NAMESPACES, bindyFinalizer } from '../api/group.ts';
import { Bind9Cluster, Bind9Instance, type Cluster, type Instance } from '../api/servers.ts';
import { setFindings } from '../objects/conditions.ts';
import { namespaceOf } from '../objects/caches.ts';
import type { Context } from '../leader/context.ts';
import { CLUSTER_LABEL, MANAGED_BY_LABEL, ROLE_LABEL } from './labels.ts';
import { PART_OF_BINDY, SERVER_LABELS } from '../objects/pods.ts';
import { enforceSpec } from './repairs.ts';

/** Owners hand this annotation down, since their children are not the user's to edit. */
export function inheritedAnnotations({ metadata }: KubeObject): Record<string, string> {
  const allowed = metadata.annotations?.[ALLOW_ZONE_NAMESPACES];
  return allowed === undefined ? {} : { [ALLOW_ZONE_NAMESPACES]: allowed };
}

/** Waits for all, so that one child's failure does not hold back its siblings, and then reports the first. */
export async function applyAll<T>(applies: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(applies);
  return Promise.all(applies);
}

export function whyNotReady(child: Instance | Cluster): string {
  const ready = findCondition(child, 'Ready');
  return ready?.status === 'False' && ready.message ? ready.message : 'It has not been reconciled yet';
}

export function sumUp(ready: number, wanted: number, firstCause: string | undefined): Outcome {
  const message = `${ready} of ${wanted} instances are ready`;
  if (firstCause !== undefined) return wait(ready === 0 ? 'NotReady' : 'PartiallyReady', `${message}. ${firstCause}`);
  return done({ reason: wanted === 0 ? 'NoChildren' : 'AllReady', message });
}

/** The rest of an instance's settings are not copied: it reads them from the cluster. */
function instancesOf(cluster: Cluster): ManifestOf<typeof Bind9Instance>[] {
  const { name } = cluster.metadata;
  return (['primary', 'secondary'] as const).flatMap((role) =>
    Array.from({ length: cluster.spec[role]?.replicas ?? 0 }, (_, index) => ({
      metadata: {
        name: `${name}-${role}-${index}`,
        labels: {
          ...cluster.spec[role]?.labels,
          ...PART_OF_BINDY,
          [MANAGED_BY_LABEL]: 'Bind9Cluster',
          [CLUSTER_LABEL]: name,
          [ROLE_LABEL]: role,
        },
        annotations: { ...inheritedAnnotations(cluster), [`${GROUP}/instance-index`]: String(index) },
      },
      spec: { clusterRef: name, role, replicas: 1, zonesFrom: cluster.spec.zonesFrom },
    })),
  );
}

/** A setting on the instance would hide the cluster's. Only what must differ between instances may be added to one. */
async function applyInstance(manifest: ManifestOf<typeof Bind9Instance>, run: Run<Cluster>): Promise<Instance> {
  const instance = await run.apply(Bind9Instance, manifest);
  const { service, storage } = instance.spec;
  return enforceSpec(run, Bind9Instance, instance, { ...manifest.spec, service, storage });
}

async function reconcile(cluster: Cluster, run: Run<Cluster>): Promise<Outcome> {
  const { name, generation } = cluster.metadata;
  const instances = await applyAll(instancesOf(cluster).map((manifest) => applyInstance(manifest, run)));
  await run.prune(Bind9Instance);
  await run.apply(kinds.PodDisruptionBudget, {
    metadata: { name, labels: { ...PART_OF_BINDY, [CLUSTER_LABEL]: name } },
    spec: {
      maxUnavailable: 1,
      unhealthyPodEvictionPolicy: 'AlwaysAllow',
      selector: { matchLabels: { ...SERVER_LABELS, [CLUSTER_LABEL]: name } },
    },
  });

  const findings = instances.map((instance, index) => {
    const status = isReady(instance) && instance.status?.observedParentGeneration === generation;
    const message = `Bind9Instance ${instance.metadata.name}${status ? ' is ready' : `: ${whyNotReady(instance)}`}`;
    return { type: `Bind9Instance-${index}`, status, reason: status ? 'Ready' : 'NotReady', message };
  });
  const readyInstances = findings.filter(({ status }) => status).length;
  setFindings(run, findings);
  Object.assign(run.status, {
    instanceCount: instances.length,
    readyInstances,
    instances: instances.map(({ metadata }) => metadata.name),
  });
  return sumUp(readyInstances, instances.length, findings.find(({ status }) => !status)?.message);
}

export function controlClusters({ manager }: Context): void {
  manager.control({
    kind: Bind9Cluster,
    obsoleteFinalizers: [bindyFinalizer('Bind9Cluster')],
    owns: [Bind9Instance, kinds.PodDisruptionBudget],
    tenantOf: namespaceOf,
    reconcile,
  });
}
