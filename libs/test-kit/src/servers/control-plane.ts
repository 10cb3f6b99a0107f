import { generateKeyPairSync } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { clusterAdmin, type ClusterAdmin } from './cluster-admin.ts';
import { installCrds, type Crd } from './crds.ts';
import { makePrivateFolder, randomToken, readOrCreate, writePrivateFile } from './private-files.ts';
import { onFreePort, type ReservedPort } from './ports.ts';
import { findOrInstallPrograms, type Programs } from './programs.ts';
import { startServerProcess, type ServerCommand, type ServerProcess } from './server-process.ts';
import { inTempFolder } from './temp-folder.ts';

export interface ControlPlaneOptions {
  /** Installed and served before the control plane is returned. */
  crds?: readonly Crd[];
  /** Also run kube-controller-manager (garbage collection, namespace deletion), with these extra flags. Default no. */
  controllerManager?: boolean | readonly string[];
  /** Extra flags, which win over ours. */
  apiServerFlags?: readonly string[];
  /** Have etcd wait for the disk. Default false: its data then survives a killed process, but not a power cut. */
  durable?: boolean;
  /** Serve a node at this address, on port 6443 of every interface. Only for a network namespace of our own. */
  nodeAddress?: string;
  /** Where Services get their addresses: one range for each IP family, the primary first. Default IPv4 alone. */
  serviceRanges?: readonly [string, ...string[]];
}

export interface ControlPlane extends ClusterAdmin {
  /** Kills the API server, which drops every connection. etcd stays. */
  stopApiServer: () => Promise<void>;
  /** Brings it back on the same port and data, and waits until it is ready. */
  startApiServer: () => Promise<void>;
  /** The API server's present process. */
  apiServer: () => ServerProcess;
  /** Resolves when etcd or the controller manager ends. */
  ended: Promise<Error>;
  stop: () => Promise<void>;
}

const ipv4ServiceRange = '10.215.0.0/16';
// These name socket files in the private folder, so etcd, which has no password, is closed to other users.
const etcdClientUrl = 'unix://etcd:2379';
const etcdPeerUrl = 'unix://etcd:2380';

function privateKey(): string {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  return privateKey.export({ type: 'sec1', format: 'pem' }).toString();
}

/** Made once, so that kubeconfigs and the tokens in pods outlive a restart. */
async function credentialsIn(
  folder: string,
  openssl: string,
  options: ControlPlaneOptions,
): Promise<{ ca: string; token: string }> {
  const { nodeAddress = '127.0.0.1', serviceRanges = [ipv4ServiceRange] } = options;
  // The Service `kubernetes` gets the first address of the primary range.
  const apiServiceAddress = serviceRanges[0].replace(/0?\/\d+$/, '1');
  const token = readOrCreate(join(folder, 'admin.token'), randomToken);
  writePrivateFile(join(folder, 'tokens.csv'), `${token},admin,admin,system:masters\n`);
  readOrCreate(join(folder, 'service-accounts.key'), privateKey);
  readOrCreate(join(folder, 'serving.key'), privateKey);
  const names = [
    ...['127.0.0.1', nodeAddress, apiServiceAddress].map((address) => `IP:${address}`),
    ...['localhost', 'kubernetes.default.svc', 'kubernetes.default.svc.cluster.local'].map((name) => `DNS:${name}`),
  ];
  const { stdout } = await execa({
    cwd: folder,
  })`${openssl} req -x509 -key serving.key -days 3650 -subj /CN=trimtab-local
    -addext subjectAltName=${names.join(',')}`;
  readOrCreate(join(folder, 'serving.crt'), () => `${stdout}\n`);
  return { ca: readFileSync(join(folder, 'serving.crt'), 'utf8'), token };
}

function etcdFlags({ durable = false }: ControlPlaneOptions): string[] {
  return [
    '--data-dir=etcd',
    `--listen-client-urls=${etcdClientUrl}`,
    `--advertise-client-urls=${etcdClientUrl}`,
    `--listen-peer-urls=${etcdPeerUrl}`,
    `--initial-advertise-peer-urls=${etcdPeerUrl}`,
    `--initial-cluster=default=${etcdPeerUrl}`,
    '--enable-grpc-gateway=false',
    `--unsafe-no-fsync=${String(!durable)}`,
  ];
}

function apiServerFlags(port: number, options: ControlPlaneOptions): string[] {
  const { nodeAddress, serviceRanges = [ipv4ServiceRange], apiServerFlags = [] } = options;
  const withoutNode = [
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    // Pods can then be created in a namespace that no controller has given a service account.
    '--disable-admission-plugins=ServiceAccount',
  ];
  return [
    `--secure-port=${port}`,
    `--etcd-servers=${etcdClientUrl}`,
    `--service-cluster-ip-range=${serviceRanges.join(',')}`,
    '--tls-cert-file=serving.crt',
    '--tls-private-key-file=serving.key',
    '--token-auth-file=tokens.csv',
    '--authorization-mode=RBAC',
    '--service-account-key-file=service-accounts.key',
    '--service-account-signing-key-file=service-accounts.key',
    '--service-account-issuer=https://kubernetes.default.svc',
    '--kubelet-preferred-address-types=InternalIP',
    ...(nodeAddress === undefined ? withoutNode : [`--advertise-address=${nodeAddress}`]),
    ...apiServerFlags,
  ];
}

function controllerManagerFlags({ controllerManager }: ControlPlaneOptions): string[] {
  return [
    '--kubeconfig=kubeconfig',
    '--leader-elect=false',
    '--secure-port=0',
    '--service-account-private-key-file=service-accounts.key',
    '--root-ca-file=serving.crt',
    // By default it makes this folder under /usr.
    '--flex-volume-plugin-dir=volume-plugins',
    '--kube-api-qps=200',
    '--kube-api-burst=400',
    ...(typeof controllerManager === 'object' ? controllerManager : []),
  ];
}

/** Starts etcd and an API server with RBAC, on loopback. `stop()` removes their data. */
export function startControlPlane(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
  return inTempFolder('control-plane', (folder) => startControlPlaneIn(folder, options));
}

/** As `startControlPlane`, but data, keys and logs stay in `folder`, and a later start reuses them. */
export async function startControlPlaneIn(folder: string, options: ControlPlaneOptions = {}): Promise<ControlPlane> {
  // The folders that envtest installs have no controller manager.
  const optional = options.controllerManager ? (['kube-controller-manager'] as const) : [];
  const programs = await findOrInstallPrograms(['etcd', 'kube-apiserver', 'kubectl', 'openssl', ...optional]);
  const credentials = await credentialsIn(makePrivateFolder(folder), programs.openssl, options);
  const servers: ServerProcess[] = [];
  const start = async (
    name: keyof Programs,
    args: string[],
    ready?: ServerCommand['ready'],
  ): Promise<ServerProcess> => {
    const log = join(folder, `${name}.log`);
    const server = await startServerProcess({ name, program: programs[name], args, ready, cwd: folder, log });
    servers.push(server);
    return server;
  };
  const stopServers = async (): Promise<void> => {
    await Promise.all(servers.map((server) => server.stop()));
  };

  async function serve({ port, release }: ReservedPort): Promise<ControlPlane> {
    const server = `https://127.0.0.1:${port}`;
    const admin = clusterAdmin(join(folder, 'kubeconfig'), { ...credentials, server }, programs.kubectl);
    const launchApiServer = (): Promise<ServerProcess> =>
      start('kube-apiserver', apiServerFlags(port, options), async () => {
        await admin.request('GET', '/readyz');
        await admin.request('GET', '/api/v1/namespaces/default');
      });
    let apiServer = await launchApiServer();
    // First, because the garbage collector looks for new kinds only every 30 s.
    if (options.crds?.length) await installCrds(admin, options.crds);
    const lasting = [etcd];
    if (options.controllerManager)
      lasting.push(await start('kube-controller-manager', controllerManagerFlags(options)));
    return {
      ...admin,
      apiServer: () => apiServer,
      ended: Promise.race(lasting.map(({ ended }) => ended)),
      stopApiServer: () => apiServer.stop(),
      async startApiServer() {
        await apiServer.stop();
        apiServer = await launchApiServer();
      },
      stop: () => stopServers().finally(release),
    };
  }

  // A killed etcd leaves its sockets behind, and would not start beside them.
  for (const url of [etcdClientUrl, etcdPeerUrl]) rmSync(join(folder, new URL(url).host), { force: true });
  const etcd = await start('etcd', etcdFlags(options), 'ready to serve client requests');
  try {
    return await (options.nodeAddress === undefined ? onFreePort(serve) : serve({ port: 6443, release: () => {} }));
  } catch (error) {
    await stopServers();
    throw error;
  }
}
