// Reaches the processes of one node by their ids there, so that nothing outside it can be hit.
import { readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { apiServerPidFile, containerdSocket } from './layout.ts';
import { initPid, pathIntoNode, type LocalNode } from './local-node.ts';

type Node = Pick<LocalNode, 'folder'>;
type Signal = 'KILL' | 'STOP' | 'CONT';

async function tasks({ folder }: Node, ...args: string[]): Promise<string> {
  const address = pathIntoNode(folder, containerdSocket);
  return (await execa`ctr --address=${address} --namespace=k8s.io tasks ${args}`).stdout;
}

const bare = (containerId: string): string => containerId.replace('containerd://', '');

/** Signals every process of a container, which is named by the `containerID` in its pod's status. */
export async function signalContainer(node: Node, containerId: string, signal: Signal): Promise<void> {
  await tasks(node, 'kill', '--all', `--signal=SIG${signal}`, bare(containerId));
}

/** A killed API server is started again at once. */
export async function signalApiServer({ folder }: Node, signal: Signal): Promise<void> {
  const pid = readFileSync(pathIntoNode(folder, apiServerPidFile), 'utf8');
  await execa`nsenter --target=${initPid(folder)} --pid sh -c ${'kill -s "$0" "$1"'} ${signal} ${pid}`;
}

async function firstProcessOf(node: Node, containerId: string): Promise<string> {
  const [, pid] = /^(\d+)/m.exec(await tasks(node, 'ps', bare(containerId))) ?? [];
  if (pid === undefined) throw new Error(`The container ${containerId} has no process.`);
  return pathIntoNode(node.folder, `/proc/${pid}`);
}

async function podNetworkOf(node: Node, containerId: string): Promise<string> {
  const network = `${await firstProcessOf(node, containerId)}/ns/net`;
  if (readlinkSync(network) === readlinkSync(`/proc/${initPid(node.folder)}/ns/net`)) {
    throw new Error(`The container ${containerId} is in the node's own network.`);
  }
  return network;
}

/** Replaces the nftables rules in the network namespace of a container's pod. */
export async function setPodFirewall(node: Node, containerId: string, rules: string): Promise<void> {
  const network = await podNetworkOf(node, containerId);
  await execa({ input: `flush ruleset\n${rules}` })`nsenter --net=${network} nft --file -`;
}

/** Has the Node.js program of a container collect its garbage, and returns what its heap still holds. */
export async function containerLiveHeapBytes(node: Node, containerId: string): Promise<number> {
  const network = await podNetworkOf(node, containerId);
  // On this signal Node.js opens its inspector, on the pod's loopback. It would end any child process.
  await tasks(node, 'kill', '--signal=SIGUSR1', bare(containerId));
  const program = [process.execPath, '--conditions=@trimtab/source', join(import.meta.dirname, 'live-heap.ts')];
  return Number((await execa`nsenter --net=${network} ${program} 127.0.0.1:9229`).stdout);
}

/** The resident memory of a container's first process, without the files that it maps. */
export async function containerMemoryBytes(node: Node, containerId: string): Promise<number> {
  const status = readFileSync(`${await firstProcessOf(node, containerId)}/status`, 'utf8');
  return Number(/^RssAnon:\s*(\d+) kB/m.exec(status)?.[1]) * 1024;
}
