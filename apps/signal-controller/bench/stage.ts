import { KubeClient, kinds, toCrd, type KubeObject, type ManifestMetadata } from '@trimtab/reconcile-kit';
import { startControlPlane } from '@trimtab/testbed';
import { inPool } from '@trimtab/testbed/bench';
import { SignalProcessing } from '../src/api/signal-processing.ts';

export interface Stage {
  client: KubeClient;
  kubeconfig: string;
  /** One for each pod. */
  alerts: object[];
}

const podsPerDeployment = 20;
const deploymentsPerNamespace = 5;

function ownedBy(
  { apiVersion, kind, metadata: { name, namespace, uid } }: KubeObject,
  suffix: string,
): ManifestMetadata {
  return { name: `${name}-${suffix}`, namespace, ownerReferences: [{ apiVersion, kind, name, uid, controller: true }] };
}

async function createPods(client: KubeClient, count: number): Promise<KubeObject[]> {
  const labels = { app: 'web' };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'web:1' }] } };
  const spec = { selector: { matchLabels: labels }, template };
  const pods: KubeObject[] = [];
  await inPool(count / podsPerDeployment, 16, async (index) => {
    const namespace = `team-${Math.floor(index / deploymentsPerNamespace)}`;
    await client.apply(kinds.Namespace, {
      metadata: { name: namespace, labels: { 'kubernaut.ai/environment': 'production' } },
    });
    const deployment = await client.create(kinds.Deployment, { metadata: { name: `web-${index}`, namespace }, spec });
    const replicaSet = await client.create(kinds.ReplicaSet, { metadata: ownedBy(deployment, 'a'), spec });
    for (let pod = 0; pod < podsPerDeployment; pod++) {
      pods.push(
        await client.create(kinds.Pod, {
          metadata: { ...ownedBy(replicaSet, String(pod)), labels },
          spec: template.spec,
        }),
      );
    }
  });
  return pods;
}

/** Runs `work` on a control plane of its own, so that no run inherits another's objects. */
export async function onStage<T>(pods: number, work: (stage: Stage) => Promise<T>): Promise<T> {
  const { kubeconfig, stop } = await startControlPlane({ crds: [toCrd(SignalProcessing)] });
  const client = KubeClient.connect({ name: 'bench', kubeconfig });
  try {
    const alerts = (await createPods(client, pods)).map(({ metadata: { name, namespace } }) => ({
      labels: { alertname: 'KubePodCrashLooping', severity: 'critical', namespace, pod: name, container: 'web' },
      annotations: { summary: 'Pod is crash looping.' },
      startsAt: new Date().toISOString(),
    }));
    return await work({ client, kubeconfig, alerts });
  } finally {
    await client.close();
    await stop();
  }
}
