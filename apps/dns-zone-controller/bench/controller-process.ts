import { join } from 'node:path';
import {
  eventually,
  proxyKubeconfig,
  reservePort,
  startServerProcess,
  sumMetric,
  tempFolder,
  workspaceRoot,
} from '@trimtab/testbed';
import type { World } from '../test/world.ts';

export interface ControllerProcess {
  /** Undefined unless they are being counted, which puts a proxy in the way. */
  writes: () => number | undefined;
  transfers: () => Promise<number>;
  /** Resolves once it leads and has had nothing to do for a second. */
  idle: () => Promise<void>;
  stop: () => Promise<void>;
}

/** Runs the built controller. */
export async function startControllerProcess(
  { plane, env }: World,
  { countWrites = false } = {},
): Promise<ControllerProcess> {
  const folder = tempFolder('controller');
  const proxy = countWrites
    ? await proxyKubeconfig(plane.kubeconfig, (kubeconfig) => folder.write({ kubeconfig }))
    : undefined;
  const KUBECONFIG = proxy ? join(folder.path, 'kubeconfig') : plane.kubeconfig;
  const { port, release } = await reservePort();
  const scrape = async (): Promise<string> => (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  const server = await startServerProcess({
    program: process.execPath,
    args: [join(workspaceRoot, 'dist/apps/dns-zone-controller/main.js')],
    env: { ...env, KUBECONFIG, PORT: String(port), POD_NAMESPACE: 'default' },
    log: join(folder.path, 'log'),
    stopSignal: 'SIGTERM',
    ready: scrape,
  });
  return {
    writes: () => proxy?.writes.length,
    async transfers() {
      const text = await scrape();
      return ['axfr', 'ixfr'].reduce(
        (sum, result) => sum + sumMetric(text, 'trimtab_dns_requests_total', { result }),
        0,
      );
    },
    async idle() {
      let runs = NaN;
      const check = async (): Promise<void> => {
        const [text, before] = [await scrape(), runs];
        const pending = sumMetric(text, 'workqueue_depth') + sumMetric(text, 'controller_runtime_active_workers');
        runs = sumMetric(text, 'controller_runtime_reconcile_total');
        if (runs !== before || pending > 0 || sumMetric(text, 'leader_election_master_status') === 0) {
          throw new Error('the controller is still busy');
        }
      };
      await eventually(check, { intervalMs: 1000, timeoutMs: 600_000 });
    },
    async stop() {
      await server.stop();
      await proxy?.stop();
      release();
      folder.remove();
    },
  };
}
