import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { controllers, ourCrds, startBuiltApp, startControlPlane } from '@trimtab/testbed';

let cluster;

beforeAll(async () => {
  cluster = await startControlPlane({ crds: ourCrds() });
});
afterAll(() => cluster?.stop());

it.each(controllers())('%s, as built, leads on a cluster that has only our CRDs, and ends cleanly', async (name) => {
  const app = await startBuiltApp(name, { KUBECONFIG: cluster.kubeconfig });
  expect(await app.stop()).toEqual({ exitCode: 0, stderr: '' });
  expect(app.logs.filter(({ level }) => level === 'error')).toEqual([]);
});
