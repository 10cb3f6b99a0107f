import { afterAll, expect, it } from '@jest/globals';
import { Manager } from '@trimtab/reconcile-kit';
import { startReplica } from '../src/index.ts';
import { tempFolder, writeKubeconfig } from '../src/servers.ts';

const files = tempFolder('replica');
afterAll(files.remove);

it("refuses to start a manager that was not given the test's options, and so might reach another cluster", async () => {
  const kubeconfig = writeKubeconfig(`${files.path}/kubeconfig`, {
    server: 'https://127.0.0.1:1',
    ca: '',
    token: 'none',
  });
  const forgetful = () => new Manager({ name: 'forgetful', offline: true });
  await expect(startReplica(forgetful, { kubeconfig })).rejects.toThrow('must pass all its options on');
});
