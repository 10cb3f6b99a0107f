import { expect } from '@jest/globals';
import { KubeClient, kinds, toCrd } from '@trimtab/reconcile-kit';
import { eventually, startApp, startControlPlane, type RunningApp } from '@trimtab/testbed';
import { isFinished, SignalProcessing } from '../../src/api/signal-processing.ts';
import { app } from '../../src/app.ts';

export type Site = Awaited<ReturnType<typeof startSite>>;

export const production = { 'kubernaut.ai/environment': 'production' };

/** The types of the audit events of a signal that meets no error. */
export const nineEvents = [
  ...['phase.transition', 'phase.transition', 'enrichment.completed', 'phase.transition', 'classification.decision'],
  ...['phase.transition', 'business.classified', 'phase.transition', 'signal.processed'],
].map((type) => `signalprocessing.${type}`);

/** A real API server, and what tests do with its signals. */
export async function startSite(moreCrds = []) {
  const plane = await startControlPlane({ crds: [toCrd(SignalProcessing), ...moreCrds] });
  const client = KubeClient.connect({ name: 'test', kubeconfig: plane.kubeconfig });
  const replicas: RunningApp[] = [];
  const get = (name: string) => client.get(SignalProcessing, { name, namespace: 'default' });
  const stopReplicas = () => Promise.all(replicas.splice(0).map((replica) => replica.stop()));

  const create = (name: string, targetResource: object, signal = {}, spec = {}) =>
    client.create(SignalProcessing, {
      metadata: { name, namespace: 'default' },
      spec: {
        remediationRequestRef: { name },
        signal: {
          ...{
            fingerprint: 'a'.repeat(64),
            name: 'Down',
            type: 'alert',
            severity: 'critical',
            targetType: 'kubernetes',
          },
          ...{ targetResource, receivedTime: '2026-01-01T00:00:00Z', ...signal },
        },
        ...spec,
      },
    });

  const finished = (name: string) =>
    eventually(async () => {
      const signal = await get(name);
      if (!isFinished(signal)) throw new Error(`${name} is not finished: ${JSON.stringify(signal.status)}`);
      return signal.status!;
    });

  return {
    plane,
    client,
    get,
    create,
    finished,
    stopReplicas,
    process: (...args: Parameters<typeof create>) => create(...args).then(() => finished(args[0])),
    namespace: (name: string, labels = {}, annotations = {}) =>
      client.create(kinds.Namespace, { metadata: { name, labels, annotations } }),
    gone: (name: string) =>
      eventually(async () =>
        expect(await client.find(SignalProcessing, { name, namespace: 'default' })).toBeUndefined(),
      ),
    async start(env = {}, options = {}) {
      const replica = await startApp(app, {
        kubeconfig: plane.kubeconfig,
        env: { POLICY_TIMEOUT_MS: '30000', ...env },
        ...options,
      });
      replicas.push(replica);
      return replica;
    },
    /** So that no test's replica has the objects of earlier tests to work through. */
    async removeAll(kind, namespace = 'default') {
      const remove = async ({ metadata }) => {
        if (metadata.finalizers) await client.patch(kind, metadata, { metadata: { finalizers: null } });
        await client.delete(kind, metadata);
      };
      await Promise.all((await client.list(kind, { namespace })).map(remove));
    },
    /** Spares the wait for the expiry of a crashed replica's Lease. */
    releaseLeases: () => plane.request('DELETE', '/apis/coordination.k8s.io/v1/namespaces/default/leases'),
    async stop() {
      await stopReplicas();
      await client.close();
      await plane.stop();
    },
  };
}
