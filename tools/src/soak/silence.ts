import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { node } from './cluster.ts';
import { vaultVersions } from './vault.ts';

/** Two of the controllers' sweeps, and more. */
const watchSeconds = 150;
/** What leaders, the kubelet and logins write in any cluster. */
const heartbeats = /resource="(leases|nodes|\w+reviews)"|subresource="token"/;

/** The API server's own counts, which include writes that changed nothing. */
async function writeCounts(): Promise<string[]> {
  const lines = (await node.request<string>('GET', '/metrics')).split('\n');
  const writes = lines.filter((line) =>
    /^apiserver_request_total\{.*verb="(POST|PUT|PATCH|APPLY|DELETE\w*)"/.test(line),
  );
  assert.ok(writes.length > 0, 'The API server counts no writes.');
  return writes.filter((line) => !heartbeats.test(line));
}

/** A zone's serial is written to Kubernetes before it is served, so this covers DNS too. */
export async function verifySilence(): Promise<string> {
  const observe = async (): Promise<object> => ({ kubernetes: await writeCounts(), vault: await vaultVersions() });
  const before = await observe();
  await sleep(watchSeconds * 1000);
  assert.deepEqual(await observe(), before);
  return `no write to Kubernetes or Vault in ${watchSeconds} s`;
}
