import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, jest } from '@jest/globals';
import { findCondition, kinds } from '@trimtab/reconcile-kit';
import { eventually, images, nodeStartTimeoutMs, tempFolder } from '@trimtab/testbed';
import { SupabaseBackup } from '../../src/api/supabase-backup.ts';
import { startCluster, thriftyPostgres, type Cluster } from '../support/cluster.ts';
import { runExample } from '../support/examples.ts';
import { fewComponents } from '../support/fleet.ts';

jest.setTimeout(1_500_000);

const rclone = images.rcloneImage;

export const credentials = { AWS_ACCESS_KEY_ID: 'test', AWS_SECRET_ACCESS_KEY: 'only-for-tests' };
export const patiently = { intervalMs: 1000, timeoutMs: 600_000 };
export const scratch = tempFolder('database');
export let cluster: Cluster;

beforeAll(async () => {
  const defaults = { ...fewComponents, gateway: { enabled: false } };
  cluster = await startCluster({
    images: [rclone],
    ipFamilies: ['IPv6'],
    env: { COMPONENT_DEFAULTS: JSON.stringify(defaults) },
  });
  await cluster.node.load(thriftyPostgres);
  const key = `${credentials.AWS_ACCESS_KEY_ID},${credentials.AWS_SECRET_ACCESS_KEY}`;
  const serve = `mkdir -p /tmp/s3/backups && exec rclone serve s3 /tmp/s3 --addr :8333 --auth-key ${key}`;
  const pod = [
    `--image=${rclone.names[0]}`,
    '--port=8333',
    '--expose',
    '--overrides={"spec":{"enableServiceLinks":false}}',
  ];
  await eventually(() => cluster.node.kubectl(['run', 's3', ...pod, '--', 'sh', '-c', serve]));
}, nodeStartTimeoutMs);
afterAll(() => cluster?.stop().finally(scratch.remove));

export const holds = (read: () => Promise<unknown>, expected: unknown) =>
  eventually(async () => expect(await read()).toEqual(expected), patiently);

/** For statements that can be repeated: the Service may lag behind a pod that has just become ready. */
export const sql = (project: string, statements: string, role?: string) =>
  eventually(() => cluster.sql(project, statements, role), patiently);

export const example = (page: string, heading: string, language: 'yaml' | 'sh', env = {}) =>
  runExample(cluster.node, `docs/supabase/${page}.md`, heading, language, { ...env, SCRATCH: scratch.path });

export const conditionOf = async (name: string, type: string) => findCondition(await cluster.get(name), type);

export const metricOf = (name: string, metric: string) => cluster.operator().metric(metric, { instance_name: name });

/**
 * The messages of the instances' Events with this reason. An operator that is killed just after a step loses that step's
 * Event, and other tests kill it at any time, so a test looks for one of several.
 */
export async function eventsOf(instances: string[], reason: string): Promise<string[]> {
  const events = await cluster.client.list(kinds.Event, { namespace: 'default' });
  return events
    .filter((event) => event.reason === reason && instances.includes(event.involvedObject.name!))
    .map(({ message }) => message!);
}

export const membersAre = (name: string, ...expected: string[]) =>
  holds(
    async () =>
      (await cluster.get(name)).status?.database?.members?.map(({ name, role, state }) => `${name} ${role} ${state}`),
    expected,
  );

export const requestBackup = (project: string, name: string) =>
  cluster.client.create(SupabaseBackup, { metadata: { name }, spec: { instanceRef: { name: project } } });

export const backupsOf = async (project: string, trigger: string) =>
  (
    await cluster.client.list(SupabaseBackup, {
      labelSelector: { matchLabels: { 'supacontrol.io/instance': project, 'supacontrol.io/trigger': trigger } },
    })
  ).map(({ metadata }) => metadata.name);

/** Waits for a backup's end, which must be in this phase. */
export async function ended(name: string, phase = 'Completed') {
  const status = async () => (await cluster.client.get(SupabaseBackup, { name })).status;
  await holds(async () => (await status())?.completionTime !== undefined, true);
  const { errorMessage, ...found } = (await status())!;
  expect({ name, phase: found.phase, errorMessage }).toEqual({ name, phase, errorMessage });
  return { ...found, errorMessage };
}

/** Where a claim's files are on this machine. */
export async function folderOf(namespace: string, claim: string) {
  const { spec } = await cluster.client.get(kinds.PersistentVolumeClaim, { namespace, name: claim });
  const volume = await cluster.node.request('GET', `/api/v1/persistentvolumes/${spec!.volumeName}`);
  return join(cluster.node.folder, 'volumes', basename(volume.spec.hostPath.path));
}

export async function loseClaim(project: string, member: string, claim = member) {
  const namespace = `supa-${project}`;
  await cluster.client.delete(kinds.PersistentVolumeClaim, { namespace, name: claim });
  await cluster.client.delete(kinds.Pod, { namespace, name: `${member}-0` });
  await cluster.inPhase(project, 'Failed', 'DataLost');
  expect(await cluster.names(kinds.PersistentVolumeClaim, namespace)).not.toContain(claim);
}
