import { expect } from '@jest/globals';
import { findCondition, hasCode, KubeClient, kinds, toCrd, type Kind, type ManifestOf } from '@trimtab/reconcile-kit';
import { eventually, startControlPlane, type ClusterAdmin } from '@trimtab/testbed';
import { resources } from '../../src/api/index.ts';
import { SupabaseInstance, type Phase } from '../../src/api/supabase-instance.ts';
import { decodeSecret } from '../../src/operator/references.ts';
import { managedBy } from '../../src/stack/layout.ts';

type Spec = Partial<ManifestOf<typeof SupabaseInstance>['spec']>;
const controllers = 'garbage-collector-controller,namespace-controller,persistentvolumeclaim-protection-controller';

/** Switches off all but the database and the gateway, for tests that are not about the services. */
export const fewComponents = Object.fromEntries(
  ['auth', 'rest', 'realtime', 'storage', 'meta', 'studio', 'functions'].map((name) => [name, { enabled: false }]),
);

export const changedBetween = (before: Record<string, unknown>, after: Record<string, unknown>) =>
  Object.keys(after)
    .filter((name) => after[name] !== before[name])
    .sort();

export const operatorEnv = { DEFAULT_INGRESS_DOMAIN: 'supabase.test' };

export type Fleet = ReturnType<typeof fleetOn>;

/** A real API server with no node. Its controller manager deletes what is to go, and runs `moreControllers`. */
export async function startFleet({ controllerManager = true, moreControllers = [] as string[] } = {}) {
  const plane = await startControlPlane({
    crds: resources.map(toCrd),
    controllerManager: controllerManager && [`--controllers=${[controllers, ...moreControllers].join()}`],
  });
  return fleetOn(plane, { hasNode: false });
}

/** What tests ask about the instances of a cluster. */
export function fleetOn(plane: ClusterAdmin & { stop(): Promise<void> }, { hasNode }: { hasNode: boolean }) {
  const client = KubeClient.connect({ name: 'test', kubeconfig: plane.kubeconfig });
  const patience = hasNode ? { timeoutMs: 600_000, intervalMs: 500 } : {};
  const gone = (kind: Kind, name: string, namespace?: string) =>
    eventually(async () => expect(await client.find(kind, { name, namespace })).toBeUndefined(), patience);
  const get = (name: string) => client.get(SupabaseInstance, { name });

  /** Says of each workload what a node would, once its pods had started. */
  async function startPods(namespace?: string, workloads: Kind[] = [kinds.StatefulSet, kinds.Deployment]) {
    const selection = { namespace, labelSelector: { matchLabels: managedBy } };
    for (const kind of workloads as (typeof kinds.Deployment)[]) {
      for (const { metadata, spec, status } of await client.list(kind, selection)) {
        if (status?.observedGeneration === metadata.generation) continue;
        const { replicas } = spec!;
        const counts = { replicas, updatedReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas };
        await client.patch(
          kind,
          metadata,
          { status: { observedGeneration: metadata.generation, ...counts } },
          'status',
        );
      }
    }
  }

  const inPhase = (name: string, phase: Phase, reason?: string) =>
    eventually(async () => {
      const instance = await get(name);
      if (!hasNode && phase === 'Running' && instance.status?.namespace) await startPods(instance.status.namespace);
      const { status, metadata } = instance;
      const ready = findCondition(instance, 'Ready');
      const seen = { phase: status?.phase, generation: status?.observedGeneration, reason: ready?.reason };
      const message = `${name}: ${ready?.message}`;
      expect({ ...seen, message }).toEqual({
        phase,
        generation: metadata.generation,
        reason: reason ?? seen.reason,
        message,
      });
      return instance;
    }, patience);

  const create = (name: string, spec: Spec = {}) =>
    client.create(SupabaseInstance, { metadata: { name }, spec: { projectName: name, ...spec } });

  return {
    plane,
    client,
    get,
    create,
    startPods,
    inPhase,
    running: (name: string, spec: Spec = {}) => create(name, spec).then(() => inPhase(name, 'Running')),
    change: (name: string, spec: object) => client.patch(SupabaseInstance, { name }, { spec }),
    keys: async (project: string, namespace = `supa-${project}`) =>
      decodeSecret(await client.get(kinds.Secret, { namespace, name: `${project}-secrets` })),
    /** A run that has just read the Secret puts it back as it was, so one deletion may not be enough. */
    loseKeys: (project: string) =>
      eventually(async () => {
        await client.delete(kinds.Secret, { namespace: `supa-${project}`, name: `${project}-secrets` });
        expect(findCondition(await get(project), 'SecretsReady')?.reason).toBe('KeysLost');
      }, patience),
    names: async (kind: Kind, namespace: string) =>
      (await client.list(kind, { namespace })).map(({ metadata }) => metadata.name).sort(),
    gone,
    /** The messages of an instance's Events that have this reason, each as often as it was recorded. */
    async events(name: string, reason: string) {
      const fieldSelector = `involvedObject.kind=SupabaseInstance,involvedObject.name=${name},reason=${reason}`;
      const events = await client.list(kinds.Event, { fieldSelector });
      return events.flatMap(({ message, count }) => Array(count).fill(message));
    },
    remove: (name: string) => client.delete(SupabaseInstance, { name }).then(() => gone(SupabaseInstance, name)),
    /** Deletes every object of the operator's kinds, with no clean-up. The garbage collector may get there first. */
    async forgetAll() {
      for (const kind of resources as Kind[]) {
        for (const { metadata } of await client.list(kind)) {
          await client.delete(kind, metadata);
          await client.patch(kind, metadata, { metadata: { finalizers: null } }).catch((error) => {
            if (!hasCode(error, 404)) throw error;
          });
        }
      }
    },
    /** Each workload's generation, which rises when its pods are to be replaced. */
    async generations(namespace: string) {
      const lists = [
        await client.list(kinds.StatefulSet, { namespace }),
        await client.list(kinds.Deployment, { namespace }),
      ];
      return Object.fromEntries(lists.flat().map(({ metadata }) => [metadata.name, metadata.generation]));
    },
    async stop() {
      await client.close();
      await plane.stop();
    },
  };
}
