// The keeper's program. See keeper.ts.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { nodeLacks, startNode, writePrivateFile } from '@trimtab/local-cluster';
import { startProcesses, type Servers } from './processes.ts';
import { paths } from './state.ts';

async function startServers(): Promise<Servers> {
  const lacks = nodeLacks();
  if (lacks !== undefined) return startProcesses(lacks);
  return { ...(await startNode(paths.node, { durable: true })), running: { mode: 'node' } };
}

try {
  const servers = await startServers();
  // If the command that started this was killed before it wrote the file, nothing could ever stop this process.
  if (readFileSync(paths.keeperPid, 'utf8') === String(process.pid)) {
    const stopped = once(process, 'SIGTERM').then(() => 'Stopped.');
    writePrivateFile(paths.running, JSON.stringify(servers.running));
    console.error(await Promise.race([stopped, servers.ended.then(({ message }) => message)]));
  }
  await servers.stop();
  process.exit(0);
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
