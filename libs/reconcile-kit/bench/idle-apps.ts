import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { controllers, ourCrds, startBuiltApp, startControlPlane, startRedis } from '@trimtab/testbed';

const idleMs = 15_000;

async function residentMiB(app: string, settings: Record<string, string>): Promise<number> {
  const running = await startBuiltApp(app, settings);
  try {
    await sleep(idleMs);
    return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${running.pid}/status`, 'utf8'))?.[1]) / 1024;
  } finally {
    await running.stop();
  }
}

/** Each built app's resident memory, after it has led for a while with Redis connected and no object to work on. */
export async function idleMemory(runs: number): Promise<Map<string, number[]>> {
  const [cluster, redis] = await Promise.all([startControlPlane({ crds: ourCrds() }), startRedis()]);
  const settings = { KUBECONFIG: cluster.kubeconfig, REDIS_URL: redis.url };
  const samples = new Map(controllers().map((app) => [app, [] as number[]]));
  try {
    for (let run = 0; run < runs; run += 1) {
      await Promise.all([...samples].map(async ([app, sizes]) => sizes.push(await residentMiB(app, settings))));
    }
    return samples;
  } finally {
    await Promise.all([cluster.stop(), redis.stop()]);
  }
}
