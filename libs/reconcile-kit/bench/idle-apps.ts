import { globSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, reservePort, startBundle, startControlPlane, startRedis, workspaceRoot } from '@trimtab/testbed';
import { parse } from 'yaml';

const idleMs = 15_000;

async function residentMiB(app: string, settings: Record<string, string>): Promise<number> {
  const { port, release } = await reservePort();
  const ports = { SERVER_PORT: '0', PRIMARY_PORTS: String(port) };
  const running = startBundle(join(workspaceRoot, 'dist/apps', app), { ...settings, ...ports });
  try {
    await eventually(async () => {
      const { text } = await running.get('/readyz');
      if (!text.includes('"leading":true')) throw new Error(text);
    });
    await sleep(idleMs);
    return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${running.pid}/status`, 'utf8'))?.[1]) / 1024;
  } finally {
    await running.stop().finally(release);
  }
}

/** Each built app's resident memory, after it has led for a while with Redis connected and no object to work on. */
export async function idleMemory(runs: number): Promise<Map<string, number[]>> {
  const inWorkspace = (pattern: string): string[] => globSync(join(workspaceRoot, pattern)).sort();
  const crds = inWorkspace('crds/*.yaml').map((file) => parse(readFileSync(file, 'utf8')) as object);
  const [cluster, redis] = await Promise.all([startControlPlane({ crds }), startRedis()]);
  const settings = { KUBECONFIG: cluster.kubeconfig, REDIS_URL: redis.url };
  const apps = inWorkspace('apps/*/src/app.ts').map((file) => basename(dirname(dirname(file))));
  const samples = new Map(apps.map((app) => [app, [] as number[]]));
  try {
    for (let run = 0; run < runs; run += 1) {
      await Promise.all([...samples].map(async ([app, sizes]) => sizes.push(await residentMiB(app, settings))));
    }
    return samples;
  } finally {
    await Promise.all([cluster.stop(), redis.stop()]);
  }
}
