import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  clusterAdmin,
  makePrivateFolder,
  onFreePort,
  writePrivateFile,
  type ClusterAdmin,
} from '@trimtab/test-kit/servers';
import { execa } from 'execa';
import type { ArtifactShelf } from '../flux-source.ts';
import { buildImage } from '../images/build-image.ts';
import { importImages } from '../images/import-images.ts';
import type { ImageRecipe } from '../images/recipe.ts';
import { pauseImage } from '../images/recipes/busybox.ts';
import { snapshotterFor } from './components.ts';
import { containerdSocket, dialSocket, stateInsideNode, withoutProxy } from './layout.ts';
import { networkOf } from './network.ts';
import { dial, startRelay } from './relay.ts';

export interface Invocation {
  program: string;
  args: string[];
  /** To be added to the caller's environment. */
  env: Record<string, string>;
}

/** A running node, as the host sees it. */
export interface LocalNode extends ClusterAdmin {
  folder: string;
  /** The node's address in its primary IP family, where the cluster's DNS and the ingress controller listen. */
  address: string;
  /** What the add-on `flux-system` serves. */
  artifacts: ArtifactShelf;
  /** How to run a command in the node's network, with its DNS and `KUBECONFIG`. The files stay the host's. */
  inside: (command: readonly string[]) => Invocation;
  /** Runs a command in that way, and returns what it printed. */
  exec: (command: readonly string[], options?: { env?: Record<string, string>; input?: string }) => Promise<string>;
  /** Builds what `cacheFolder` lacks and imports what the node lacks. Returns each recipe's digest. */
  loadImages: (recipes: readonly ImageRecipe[], cacheFolder: string) => Promise<Map<ImageRecipe, string>>;
  /** Serves an IP address and TCP port of the node's network on a loopback port of the host, from this process. */
  forward: (host: string, port: number) => Promise<{ port: number; stop: () => void }>;
  /** Has the cluster's DNS pass a zone's queries on to this address, within a few seconds. */
  forwardZone: (zone: string, address: string) => void;
}

const resolverSettings = (nodeAddress: string): string => `nameserver ${nodeAddress}
search default.svc.cluster.local svc.cluster.local cluster.local
options ndots:5
`;

/** The file outlives a crash, and its number may then be a stranger's: only the node has the folder mounted. */
export function initPid(folder: string): string {
  const file = join(folder, 'init.pid');
  const pid = existsSync(file) ? readFileSync(file, 'utf8').trim() : '0';
  const [ours, mounted] = [
    statSync(folder),
    statSync(`/proc/${pid}/root${stateInsideNode}`, { throwIfNoEntry: false }),
  ];
  if (mounted?.ino !== ours.ino || mounted.dev !== ours.dev) throw new Error(`No node is running from ${folder}.`);
  return pid;
}

/** Reaches a file in the node's mounts. The path is short enough for a socket, wherever the state folder is. */
export function pathIntoNode(folder: string, path: string): string {
  return `/proc/${initPid(folder)}/root${path}`;
}

/** Connects to the node that runs from this state folder, whichever process started it. */
export function connectToNode(folder: string): LocalNode {
  const read = (name: string): string => readFileSync(join(folder, name), 'utf8');
  const admin = clusterAdmin(join(folder, 'kubeconfig'), {
    server: `https://127.0.0.1:${read('api.port')}`,
    ca: read('control-plane/serving.crt'),
    token: read('control-plane/admin.token'),
  });
  const [{ nodeAddress }] = networkOf(folder);
  const resolver = join(folder, 'resolv.conf');
  // Written once: replacing it would detach it from the commands that are running.
  if (!existsSync(resolver)) writeFileSync(resolver, resolverSettings(nodeAddress));

  const inside = (command: readonly string[]): Invocation => ({
    program: 'nsenter',
    args: [
      ...[`--target=${initPid(folder)}`, '--net', 'unshare', '--mount'],
      ...[
        'sh',
        '-c',
        'mount --no-mtab --bind "$1" /etc/resolv.conf && shift && exec "$@"',
        'exec',
        resolver,
        ...command,
      ],
    ],
    env: { ...withoutProxy, KUBECONFIG: admin.kubeconfig, KUBECACHEDIR: join(folder, 'kubectl-cache') },
  });

  return {
    ...admin,
    folder,
    address: nodeAddress,
    artifacts: { folder: join(folder, 'artifacts'), address: 'http://source-controller.flux-system.svc' },
    inside,
    async exec(command, { env: extra, input = '' } = {}) {
      const { program, args, env } = inside(command);
      return (await execa(program, args, { env: { ...env, ...extra }, input })).stdout;
    },
    async loadImages(recipes, cacheFolder) {
      const all = [...new Set([pauseImage, ...recipes])];
      const images = [];
      for (const recipe of all) images.push(await buildImage(recipe, cacheFolder));
      const containerd = { socket: pathIntoNode(folder, containerdSocket), snapshotter: snapshotterFor(folder) };
      await importImages(images, cacheFolder, containerd);
      return new Map(images.map(({ recipe, manifest }) => [recipe, manifest.digest]));
    },
    forward: (host, target) =>
      onFreePort(async ({ port, release }) => {
        const socket = pathIntoNode(folder, dialSocket);
        const stopRelay = await startRelay({ host: '127.0.0.1', port }, () => dial(socket, { host, port: target }));
        const stop = (): void => {
          stopRelay();
          release();
        };
        return { port, stop };
      }),
    forwardZone(zone, address) {
      const file = join(makePrivateFolder(join(folder, 'forwarded-zones')), `${zone}.conf`);
      writePrivateFile(file, `${zone} {\n  bind ${nodeAddress}\n  forward . ${address}\n}\n`);
    },
  };
}
