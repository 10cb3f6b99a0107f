// Runs BIND pods as processes. The Deployment controller, the configuration and `named` are real; the pod's network
// is a relay from a loopback address of its own, because `named` listens only on addresses that an interface has.
import { randomInt } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { Alarm, Informer, kinds, objectPath, pause, type KubeClient, type ObjectOf } from '@trimtab/reconcile-kit';
import { pino } from 'pino';
import { startNamed, type Named } from './named.ts';

type Pod = ObjectOf<typeof kinds.Pod>;

export interface RunningPod {
  pod: Pod;
  named: Named;
  ip: string;
  /** In its Service: the container is up, every readiness gate is open, and the pod is not being deleted. */
  isReady: boolean;
  stop: () => Promise<void>;
}

export interface StandInKubelet {
  /** The running pods of an instance. */
  podsOf: (namespace: string, instance: string) => RunningPod[];
  /** Instances, by name, whose new pods stay pending. */
  held: Set<string>;
  /** Why the last pod that could not be started was not. */
  lastFailure: () => unknown;
  stop: () => Promise<void>;
}

/** Stands for the pod's preStop pause. */
const TERMINATION_MS = 2000;
/** No event tells that a hold was lifted, or that a pod's missing ConfigMap has come. */
const RETRY_MS = 200;

async function relay(port: number): Promise<{ ip: string; close: () => void }> {
  const ip = `127.${randomInt(1, 255)}.${randomInt(256)}.${randomInt(1, 255)}`;
  const front = createSocket('udp4');
  const backs = new Map<string, Socket>();
  front.on('message', (packet, peer) => {
    const key = `${peer.address}:${peer.port}`;
    const back =
      backs.get(key) ?? createSocket('udp4').on('message', (reply) => front.send(reply, peer.port, peer.address));
    backs.set(key, back);
    back.send(packet, port, '127.0.0.1');
  });
  await once(front.bind(5353, ip), 'listening');
  const overTcp = createServer((socket) => pipeline(socket, connect(port, '127.0.0.1'), socket, () => undefined));
  await once(overTcp.listen(5353, ip), 'listening');
  return { ip, close: () => [front, overTcp, ...backs.values()].forEach((socket) => socket.close()) };
}

async function projectedFiles(
  client: KubeClient,
  { metadata: { namespace }, spec }: Pod,
): Promise<Record<string, string>> {
  const files: Record<string, string> = {};
  for (const { configMap, secret } of spec?.volumes?.find(({ name }) => name === 'config')?.projected?.sources ?? []) {
    const { name = '', items = [] } = configMap ?? secret ?? {};
    const { data = {} } = await (secret
      ? client.get(kinds.Secret, { namespace, name })
      : client.get(kinds.ConfigMap, { namespace, name }));
    for (const { key, path } of items) {
      const content = data[key];
      if (content === undefined) throw new Error(`${name} has no entry ${key}`);
      files[path] = secret ? Buffer.from(content, 'base64').toString() : content;
    }
  }
  return files;
}

function holds(pod: Pod, type: string): boolean {
  return pod.status?.conditions?.some((condition) => condition.type === type && condition.status === 'True') ?? false;
}

/** Returns the pod as it now is. */
async function reportStatus(client: KubeClient, running: RunningPod): Promise<Pod> {
  const { pod, ip } = running;
  const isReady = pod.spec?.readinessGates?.every(({ conditionType }) => holds(pod, conditionType)) ?? true;
  running.isReady = isReady;
  if (pod.status?.podIP === ip && holds(pod, 'Ready') === isReady) return pod;
  const lastTransitionTime = new Date().toISOString();
  const conditions = [
    { type: 'ContainersReady', status: 'True', lastTransitionTime },
    { type: 'Ready', status: isReady ? 'True' : 'False', lastTransitionTime },
  ];
  return client.json<Pod>({
    method: 'PATCH',
    path: objectPath(kinds.Pod, pod.metadata, 'status'),
    contentType: 'application/strategic-merge-patch+json',
    body: { status: { phase: 'Running', podIP: ip, podIPs: [{ ip }], conditions } },
  });
}

export function startKubelet(client: KubeClient): StandInKubelet {
  const informer = new Informer(client, kinds.Pod, pino({ level: 'silent' }));
  const alarm = new Alarm();
  const running = new Map<string, RunningPod>();
  const held = new Set<string>();
  const terminating: Promise<void>[] = [];
  const stopping = new AbortController();
  let lastFailure: unknown;
  const noteFailure = (error: unknown): void => void (lastFailure = error);

  async function start(pod: Pod): Promise<RunningPod> {
    const named = await startNamed(
      await projectedFiles(client, pod),
      pod.spec?.containers[0]?.image?.endsWith(':9.20'),
    );
    const { ip, close } = await relay(named.port);
    return { pod, named, ip, isReady: false, stop: () => named.stop().finally(close) };
  }

  async function syncPod(pod: Pod): Promise<void> {
    const isHeld = held.has(pod.metadata.labels?.instance ?? '');
    const known = running.get(pod.metadata.uid) ?? (isHeld ? undefined : await start(pod));
    if (!known) return;
    running.set(pod.metadata.uid, Object.assign(known, { pod }));
    const reported = await reportStatus(client, known);
    if (reported !== pod) informer.remember(reported);
  }

  async function sync(): Promise<void> {
    const pods = informer.list().filter(({ metadata }) => !metadata.deletionTimestamp);
    for (const [uid, gone] of running) {
      if (pods.some(({ metadata }) => metadata.uid === uid)) continue;
      running.delete(uid);
      terminating.push(pause(TERMINATION_MS, stopping.signal).then(gone.stop));
    }
    await Promise.all(pods.map((pod) => syncPod(pod).catch(noteFailure)));
  }

  informer.onChange(() => alarm.ring());
  const watching = informer.run(stopping.signal);
  const loop = (async () => {
    while (!stopping.signal.aborted) {
      if (informer.synced) await sync();
      await alarm.sleep(RETRY_MS);
    }
  })();

  return {
    held,
    lastFailure: () => lastFailure,
    podsOf: (namespace, instance) =>
      [...running.values()].filter(
        ({ pod: { metadata } }) => metadata.namespace === namespace && metadata.labels?.instance === instance,
      ),
    async stop() {
      stopping.abort();
      alarm.ring();
      await Promise.all([loop, watching]);
      await Promise.all([...terminating, ...running.values().map((pod) => pod.stop())]);
    },
  };
}
