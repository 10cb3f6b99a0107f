// Runs inside the node's namespaces, under init.sh. It starts Kubernetes, and ends when any part of it does
// but the API server, which it starts again.
import { chmodSync, globSync, statSync, watch, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import {
  eventually,
  startControlPlaneIn,
  startServerProcess,
  type ClusterAdmin,
  type ControlPlane,
} from '@trimtab/test-kit/servers';
import { containerdFlags, corednsFlags, kubeletFlags, proxyFlags, schedulerFlags } from './components.ts';
import { apiServer, apiServerPidFile, dialSocket, readyLine, stateInsideNode } from './layout.ts';
import { networkOf } from './network.ts';
import { startDialer, startRelay } from './relay.ts';

interface Listed {
  metadata: { namespace?: string; name: string };
  spec: { taints?: unknown[] };
  status: { conditions?: { type: string; status: string }[] };
}

function fail(error: Error): never {
  console.error(error.message);
  process.exit(1);
}

async function start(program: string, args: string[], ready?: string): Promise<void> {
  const server = await startServerProcess({ program, args, ready, log: `/var/log/${program}.log` });
  void server.ended.then(fail);
}

async function keepApiServerRunning(controlPlane: ControlPlane): Promise<never> {
  for (;;) {
    const { pid, ended } = controlPlane.apiServer();
    writeFileSync(apiServerPidFile, String(pid));
    console.error((await ended).message);
    await controlPlane.startApiServer();
  }
}

/** After a crash, pods look ready until the kubelet gets to each, and whoever waits for them would be misled. */
async function markPodsUnready(admin: ClusterAdmin): Promise<void> {
  for (const { metadata, status } of (await admin.request<{ items: Listed[] }>('GET', '/api/v1/pods')).items) {
    const conditions = status.conditions?.map((each) => (each.type === 'Ready' ? { ...each, status: 'False' } : each));
    const path = `/api/v1/namespaces/${metadata.namespace ?? ''}/pods/${metadata.name}/status`;
    await admin.request('PATCH', path, { status: { conditions } });
  }
}

/** The host-path provisioner makes root-only folders and ignores `fsGroup`. */
function openNewVolumes(): void {
  watch('/tmp/hostpath_pv', () => {
    for (const volume of globSync('/tmp/hostpath_pv/*')) {
      try {
        // A change of mode is an event too.
        if ((statSync(volume).mode & 0o777) !== 0o777) chmodSync(volume, 0o777);
      } catch {
        // It is being deleted.
      }
    }
  });
}

const defaultStorageClass = {
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  metadata: { name: 'local', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
  provisioner: 'kubernetes.io/host-path',
};

async function startKubernetes(hostPort: number, durable: boolean, apiServerFlags: string[]): Promise<void> {
  const network = networkOf(stateInsideNode);
  const [primary, ...others] = network;
  openNewVolumes();
  const [controlPlane] = await Promise.all([
    startControlPlaneIn(join(stateInsideNode, 'control-plane'), {
      nodeAddress: primary.nodeAddress,
      serviceRanges: [primary.serviceRange, ...others.map(({ serviceRange }) => serviceRange)],
      durable,
      apiServerFlags: [
        '--kubelet-client-certificate=serving.crt',
        '--kubelet-client-key=serving.key',
        ...apiServerFlags,
      ],
      controllerManager: ['--enable-hostpath-provisioner', '--pvclaimbinder-sync-period=2s'],
    }),
    start('containerd', containerdFlags(network), 'containerd successfully booted'),
  ]);
  void controlPlane.ended.then(fail);
  keepApiServerRunning(controlPlane).catch(fail);
  await markPodsUnready(controlPlane);
  await Promise.all([
    start('kubelet', kubeletFlags(network), 'Started kubelet'),
    start('kube-scheduler', schedulerFlags()),
    start('kube-proxy', proxyFlags(network)),
    start('coredns', corednsFlags(network)),
    controlPlane.apply(defaultStorageClass),
  ]);

  // The host's port is served here too, so that one kubeconfig works on both sides.
  await startRelay({ host: '127.0.0.1', port: hostPort }, () => connect({ ...apiServer, noDelay: true }));
  await startDialer(dialSocket);
  await eventually(async () => {
    await controlPlane.request('GET', '/api/v1/namespaces/default/serviceaccounts/default');
    const { spec } = await controlPlane.request<Listed>('GET', '/api/v1/nodes/trimtab');
    if (spec.taints?.length) throw new Error(`The node takes no pods: ${JSON.stringify(spec.taints)}`);
  });
  console.log(readyLine);
}

await startKubernetes(Number(process.argv[2]), process.argv[3] === 'durable', process.argv.slice(4)).catch(fail);
