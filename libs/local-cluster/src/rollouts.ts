import { eventually, type ClusterAdmin } from '@trimtab/test-kit/servers';

interface Deployment {
  metadata: { name: string; generation: number };
  spec: { replicas: number };
  status: { observedGeneration?: number; replicas?: number; updatedReplicas?: number; readyReplicas?: number };
}

interface Pod {
  metadata: { name: string };
  status: { containerStatuses?: { name: string; restartCount: number; state: { waiting?: { reason: string } } }[] };
}

/** More than a slow start explains. */
const crashLimit = 3;

function isRolledOut({ metadata, spec, status }: Deployment): boolean {
  const counts = [status.replicas, status.updatedReplicas, status.readyReplicas];
  return status.observedGeneration === metadata.generation && counts.every((count = 0) => count === spec.replicas);
}

/**
 * Waits until each Deployment of the namespace has only new and ready pods. It gives up early on a container that
 * keeps crashing, and quotes its log. `onWait` gets the names of those that are not ready, at each look.
 */
export async function waitForDeployments(
  admin: ClusterAdmin,
  namespace: string,
  onWait?: (names: string) => void,
): Promise<void> {
  const list = async <T>(api: string, plural: string): Promise<T[]> =>
    (await admin.request<{ items: T[] }>('GET', `${api}/namespaces/${namespace}/${plural}`)).items;
  const kubectl = (...args: string[]): Promise<string> => admin.kubectl([...args, `--namespace=${namespace}`]);
  const hopeless = new AbortController();
  const earlierRestarts = new Map<string, number>();

  async function watchForCrashes({ metadata: { name: pod }, status }: Pod): Promise<void> {
    for (const { name, restartCount } of status.containerStatuses ?? []) {
      const earlier = earlierRestarts.get(`${pod}/${name}`) ?? restartCount;
      earlierRestarts.set(`${pod}/${name}`, earlier);
      if (restartCount - earlier < crashLimit) continue;
      const log = await kubectl('logs', pod, `--container=${name}`, '--tail=20');
      hopeless.abort(new Error(`The pod ${namespace}/${pod} keeps crashing. The end of its log:\n${log}`));
    }
  }

  async function check(): Promise<void> {
    const late = (await list<Deployment>('/apis/apps/v1', 'deployments')).filter((each) => !isRolledOut(each));
    if (late.length === 0) return;
    for (const pod of await list<Pod>('/api/v1', 'pods')) await watchForCrashes(pod);
    const names = late.map(({ metadata }) => metadata.name).join(', ');
    onWait?.(names);
    throw new Error(`Not ready in ${namespace}: ${names}`);
  }

  try {
    await eventually(check, { timeoutMs: 170_000, intervalMs: 300, signal: hopeless.signal });
  } catch (error) {
    const report = [(error as Error).message, await kubectl('get', 'pods'), await kubectl('events', '--types=Warning')];
    throw new Error(report.join('\n'), { cause: error });
  }
}
