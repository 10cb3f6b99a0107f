import { globSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { eventually, reservePort, startBundle, startControlPlane, workspaceRoot } from '@trimtab/testbed';
import { parse } from 'yaml';

const inWorkspace = (pattern) => globSync(join(workspaceRoot, pattern));
const apps = inWorkspace('apps/*/src/app.ts').map((file) => basename(dirname(dirname(file))));
let cluster;

beforeAll(async () => {
  cluster = await startControlPlane({
    crds: inWorkspace('crds/*.yaml').map((file) => parse(readFileSync(file, 'utf8'))),
  });
});
afterAll(() => cluster?.stop());

it.each(apps)('%s, as built, leads on a cluster that has only our CRDs, and ends cleanly', async (name) => {
  const { port, release } = await reservePort();
  const ports = { SERVER_PORT: '0', PRIMARY_PORTS: String(port) };
  const app = startBundle(join(workspaceRoot, 'dist/apps', name), { KUBECONFIG: cluster.kubeconfig, ...ports });
  try {
    const ready = { status: 200, text: expect.stringContaining('"leading":true') };
    await eventually(async () => expect(await app.get('/readyz')).toEqual(ready));
  } finally {
    await app.stop().finally(release);
  }
  expect(await app.ended).toEqual({ exitCode: 0, stderr: '' });
  expect(app.logs.filter(({ level }) => level === 'error')).toEqual([]);
});
