import { statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder } from '@trimtab/test-kit/servers';
import { containerdSocket, stateInsideNode } from './layout.ts';
import { commaSeparated, type NodeNetwork } from './network.ts';

export const pauseImageName = 'docker.io/trimtab/pause:1';
const kubeconfig = join(stateInsideNode, 'control-plane', 'kubeconfig');
const overlayFileSystem = 0x794c7630;

/** An overlay cannot be stacked on another, which is what a folder inside a container usually is. */
export function snapshotterFor(folder: string): string {
  return statfsSync(folder).type === overlayFileSystem ? 'native' : 'overlayfs';
}

function configFile(folder: string, name: string, content: string | object): string {
  const path = join(makePrivateFolder(folder), name);
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

export function containerdFlags(network: NodeNetwork): string[] {
  // Routed rather than bridged, so that Services work without the host's br_netfilter module.
  const ipam = {
    type: 'host-local',
    dataDir: '/run/ipam',
    ranges: network.map(({ podRange }) => [{ subnet: podRange }]),
    routes: network.map(({ defaultRoute }) => ({ dst: defaultRoute })),
  };
  configFile('/run/cni', 'pods.conflist', { cniVersion: '0.4.0', name: 'pods', plugins: [{ type: 'ptp', ipam }] });
  const config = `version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "${pauseImageName}"
  restrict_oom_score_adj = true
  disable_apparmor = true
  disable_hugetlb_controller = true
  cni = { bin_dir = "/usr/lib/cni", conf_dir = "/run/cni" }
[plugins."io.containerd.grpc.v1.cri".containerd]
  snapshotter = "${snapshotterFor(stateInsideNode)}"
`;
  return ['--config', configFile('/run/config', 'containerd.toml', config)];
}

export function kubeletFlags(network: NodeNetwork): string[] {
  const config = {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    // Only the API server holds the key of this certificate.
    authentication: {
      anonymous: { enabled: false },
      webhook: { enabled: false },
      x509: { clientCAFile: join(stateInsideNode, 'control-plane', 'serving.crt') },
    },
    authorization: { mode: 'AlwaysAllow' },
    containerRuntimeEndpoint: `unix://${containerdSocket}`,
    cgroupDriver: 'cgroupfs',
    cgroupsPerQOS: false,
    enforceNodeAllocatable: [],
    failSwapOn: false,
    // Without CAP_SYS_RESOURCE, scores cannot be lowered, nor limits raised. The gate makes such failures warnings.
    oomScoreAdj: 0,
    featureGates: { KubeletInUserNamespace: true, KubeletCrashLoopBackOffMax: true },
    // By default, a container that has been killed a few times stays down for five minutes.
    crashLoopBackOff: { maxContainerRestartPeriod: '20s' },
    resolvConf: '',
    clusterDNS: [network[0].nodeAddress],
    clusterDomain: 'cluster.local',
    maxPods: 250,
    volumePluginDir: '/run/volume-plugins',
    // The disk is the host's, and a collected image could never be pulled again.
    evictionHard: { 'nodefs.available': '0%', 'imagefs.available': '0%' },
    imageGCHighThresholdPercent: 100,
  };
  const file = configFile('/run/config', 'kubelet.json', config);
  return [`--config=${file}`, `--kubeconfig=${kubeconfig}`, `--node-ip=${commaSeparated(network, 'nodeAddress')}`];
}

export function schedulerFlags(): string[] {
  return [`--kubeconfig=${kubeconfig}`, '--leader-elect=false', '--secure-port=0'];
}

export function proxyFlags(network: NodeNetwork): string[] {
  return [
    `--kubeconfig=${kubeconfig}`,
    `--cluster-cidr=${commaSeparated(network, 'podRange')}`,
    '--oom-score-adj=0',
    // Zero leaves the machine's connection tracking as it is.
    '--conntrack-max-per-core=0',
    '--conntrack-tcp-timeout-established=0',
    '--conntrack-tcp-timeout-close-wait=0',
  ];
}

export function corednsFlags([{ nodeAddress }]: NodeNetwork): string[] {
  const corefile = `cluster.local {
  bind ${nodeAddress}
  reload 2s 1s
  kubernetes cluster.local {
    kubeconfig ${kubeconfig} trimtab-local
  }
}
import ${stateInsideNode}/forwarded-zones/*.conf
`;
  return ['-conf', configFile('/run/config', 'Corefile', corefile)];
}
