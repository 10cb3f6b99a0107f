import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, onFreePort, startServerProcess, writePrivateFile } from '@trimtab/test-kit/servers';
import { findProgram, ownFile, workspace } from '../programs.ts';
import { createCgroups, removeCgroups } from './cgroups.ts';
import { apiServer, dialSocket, readyLine, withoutProxy } from './layout.ts';
import { connectToNode, pathIntoNode, type LocalNode } from './local-node.ts';
import { commaSeparated, networkOf, saveIpFamilies, type IpFamilies } from './network.ts';
import { dial, startRelay } from './relay.ts';

export interface RunningNode extends LocalNode {
  /** Resolves when the node ends for any reason, with an error that says why. */
  ended: Promise<Error>;
  /** Ends every process, mount, interface and cgroup of the node. The state folder stays. */
  stop: () => Promise<void>;
}

export interface NodeOptions {
  /** Have etcd wait for the disk. Default false. */
  durable?: boolean;
  /** Default IPv4 alone. A folder that a node has used must be given the same families again. */
  ipFamilies?: IpFamilies;
  /** More flags for the API server. */
  apiServerFlags?: readonly string[];
}

const systemPrograms = ['containerd', 'ctr', 'runc', 'ip', 'iptables', 'conntrack', 'busybox', 'named'];
const capSysAdmin = 1n << 21n;

/** What this process lacks to run a node, if anything. */
export function nodeLacks(): string | undefined {
  if (process.platform !== 'linux' || process.getuid?.() !== 0) return 'root on Linux';
  const capabilities = /^CapEff:\s*(\w+)/m.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0';
  if ((BigInt(`0x${capabilities}`) & capSysAdmin) === 0n) return 'root with CAP_SYS_ADMIN (a privileged container)';
  const missing = systemPrograms.filter((program) => findProgram(program) === undefined);
  if (!existsSync('/usr/lib/cni/ptp')) missing.push('/usr/lib/cni/ptp');
  return missing.length > 0 ? `these programs: ${missing.join(', ')}` : undefined;
}

/**
 * Starts a one-node Kubernetes in namespaces and cgroups of its own, with no images yet. It ends with this process,
 * which also relays the API server to a loopback port. A folder that a node has used brings its data back.
 */
export async function startNode(folder: string, options: NodeOptions = {}): Promise<RunningNode> {
  const { durable = false, ipFamilies = ['IPv4'], apiServerFlags = [] } = options;
  const lacks = nodeLacks();
  if (lacks !== undefined) throw new Error(`A local node needs ${lacks}.`);
  await removeCgroups(makePrivateFolder(folder));
  rmSync(join(folder, 'init.pid'), { force: true });
  saveIpFamilies(folder, ipFamilies);
  const addresses = commaSeparated(networkOf(folder), 'nodeAddress');

  return onFreePort(async ({ port, release }) => {
    let socket = join(folder, 'not-started');
    const stopRelay = await startRelay({ host: '127.0.0.1', port }, () => dial(socket, apiServer));
    const cleanUp = async (): Promise<void> => {
      stopRelay();
      release();
      await removeCgroups(folder);
    };
    try {
      createCgroups(folder);
      writePrivateFile(join(folder, 'api.port'), String(port));
      const script = (name: string): string => ownFile(`node/${name}`);
      const supervisor = [
        process.execPath,
        script('supervisor.ts'),
        String(port),
        durable ? 'durable' : 'fast',
        ...apiServerFlags,
      ];
      const server = await startServerProcess({
        name: 'The node',
        program: 'sh',
        args: [script('run.sh'), folder, 'sh', script('init.sh'), folder, workspace, addresses, ...supervisor],
        env: { ...withoutProxy, TMPDIR: '/tmp' },
        stopSignal: 'SIGTERM',
        log: join(makePrivateFolder(join(folder, 'logs')), 'node.log'),
        ready: readyLine,
      });
      socket = pathIntoNode(folder, dialSocket);
      return { ...connectToNode(folder), ended: server.ended, stop: () => server.stop().finally(cleanUp) };
    } catch (error) {
      await cleanUp();
      throw error;
    }
  });
}
