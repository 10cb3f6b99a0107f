import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Collection, node } from './cluster.ts';
import { vaultVersions } from './vault.ts';

/** Two of the controllers' sweeps, and more. */
const watchSeconds = 150;
/** What leaders, the kubelet and logins write in any cluster. */
const heartbeats = /resource="(leases|nodes|\w+reviews)"|subresource="token"/;

/** The scheduler closes a series of Events some minutes after the last. The controllers write theirs in the core group. */
const schedulers = /group="events\.k8s\.io".*verb="PATCH"/;

/** Patroni renews its lock in a ConfigMap, and notes its position in the WAL on its pod. */
const patronis = /resource="(configmaps|pods)".*subresource="".*verb="PATCH"/;

/** The counts cannot tell those locks from other ConfigMaps, so the others are compared one by one. */
async function configMapVersions(): Promise<string[]> {
  const maps = await new Collection('v1', 'ConfigMap').list();
  return maps
    .filter(({ metadata }) => metadata.name !== 'db-leader')
    .map(({ metadata }) => `${metadata.namespace ?? ''}/${metadata.name} ${metadata.resourceVersion}`);
}

/** The API server's own counts, which include writes that changed nothing. */
async function writeCounts(): Promise<string[]> {
  const lines = (await node.request<string>('GET', '/metrics')).split('\n');
  const writes = lines.filter((line) =>
    /^apiserver_request_total\{.*verb="(POST|PUT|PATCH|APPLY|DELETE\w*)"/.test(line),
  );
  assert.ok(writes.length > 0, 'The API server counts no writes.');
  return writes.filter((line) => ![heartbeats, schedulers, patronis].some((expected) => expected.test(line)));
}

/** A zone's serial is written to Kubernetes before it is served, so this covers DNS too. */
export async function verifySilence(): Promise<string> {
  const observe = async (): Promise<object> => ({
    kubernetes: await writeCounts(),
    configMaps: await configMapVersions(),
    vault: await vaultVersions(),
  });
  const before = await observe();
  await sleep(watchSeconds * 1000);
  assert.deepEqual(await observe(), before);
  return `no write to Kubernetes or Vault in ${watchSeconds} s`;
}
