import { expect, test } from '@jest/globals';
import { findCondition, kinds, timestamp } from '@trimtab/reconcile-kit';
import { eventually } from '@trimtab/testbed';
import { SupabaseBackup } from '../src/api/supabase-backup.ts';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { lastDue } from '../src/backups/schedule.ts';
import { decodeSecret } from '../src/operator/references.ts';
import { fewComponents } from './support/fleet.ts';
import { useOperators } from './support/operators.ts';

const { fleet, start, stopAll } = useOperators({ controllerManager: true });

const key = { name: 'bucket', key: 'both' };
const s3 = { bucket: 'backups', accessKeyIdSecretRef: key, secretAccessKeySecretRef: key };
const served = { hasServed: true, systemIdentifier: '7' };

const labelled = async (project: string) =>
  (
    await fleet.client.list(SupabaseBackup, { labelSelector: { matchLabels: { 'supacontrol.io/instance': project } } })
  ).map(({ metadata, status }) => `${metadata.name} ${status?.phase}`);

async function runningWithBucket(name: string) {
  const instance = await fleet.running(name, { ...fewComponents, backup: { suspend: true, s3 } });
  await fleet.client.create(kinds.Secret, {
    metadata: { namespace: `supa-${name}`, name: 'bucket' },
    stringData: { both: 'x' },
  });
  return instance;
}

test('a late backup shows, is made unless suspended, and again if it fails, even while the spec is refused', async () => {
  await start();
  const { metadata } = await runningWithBucket('stuck');
  await fleet.change('stuck', { chartVersion: '9.9.9' });
  await fleet.inPhase('stuck', 'Failed', 'UnknownChartVersion');
  await stopAll();
  const startTime = '2020-01-01T00:00:00Z';
  await fleet.client.create(SupabaseBackup, { metadata: { name: 'old' }, spec: { instanceRef: { name: 'stuck' } } });
  const completed = {
    phase: 'Completed',
    instanceUid: metadata.uid,
    projectName: 'stuck',
    startTime,
    completionTime: startTime,
  };
  await fleet.client.patch(SupabaseBackup, { name: 'old' }, { status: completed }, 'status');
  const status = { database: served, backup: { lastScheduleTime: startTime } };
  await fleet.client.patch(SupabaseInstance, metadata, { status }, 'status');
  const operator = await start();
  const seen = async () => [
    findCondition(await fleet.get('stuck'), 'BackedUp')?.reason,
    await operator.metric('supabase_backup_overdue', { instance_name: 'stuck' }),
    (await fleet.client.list(SupabaseBackup)).map(({ status }) => status?.phase),
  ];
  await eventually(async () => expect(await seen()).toEqual(['BackupCompleted', 0, ['Completed']]));
  await eventually(async () => expect(await labelled('stuck')).toEqual(['old Completed']));

  const halfADayAgo = `0 ${(new Date().getUTCHours() + 12) % 24} * * *`;
  await fleet.change('stuck', { backup: { suspend: false, schedule: halfADayAgo } });
  await eventually(async () => expect(await seen()).toEqual(['BackupOverdue', 1, ['Completed', 'Running']]));
  // The dump runs an image of the instance's choice, so it must not get the bucket's credentials.
  const job = await fleet.client.get(kinds.Job, { namespace: 'supabase-backups', name: `backup-${metadata.uid}` });
  const { initContainers, containers } = job.spec!.template.spec!;
  expect([...initContainers!, ...containers].flatMap(({ name, envFrom }) => (envFrom ? name : []))).toEqual(['upload']);

  const [, firstTry] = await fleet.client.list(SupabaseBackup);
  const due = timestamp(lastDue({ schedule: halfADayAgo }, Date.now()));
  const failed = { phase: 'Failed', startTime: due, completionTime: due };
  await fleet.client.patch(SupabaseBackup, firstTry!.metadata, { status: failed }, 'status');
  await eventually(async () => expect(await seen()).toEqual(['BackupFailed', 1, ['Completed', 'Failed', 'Running']]));
});

test('the removal of a stored copy is tried again, an hour after it failed', async () => {
  await start();
  await runningWithBucket('tidy');
  await fleet.client.patch(SupabaseInstance, { name: 'tidy' }, { status: { database: served } }, 'status');
  const { metadata } = await fleet.client.create(SupabaseBackup, {
    metadata: { name: 'spoilt' },
    spec: { instanceRef: { name: 'tidy' } },
  });
  await eventually(async () =>
    expect((await fleet.client.get(SupabaseBackup, metadata)).status?.phase).toBe('Running'),
  );
  await fleet.client.patch(
    SupabaseBackup,
    metadata,
    { status: { phase: 'Failed', completionTime: timestamp() } },
    'status',
  );
  await fleet.client.delete(SupabaseBackup, metadata);
  const job = { namespace: 'supabase-backups', name: `remove-${metadata.uid}` };
  const uidOfJob = async () => (await fleet.client.get(kinds.Job, job)).metadata.uid;
  async function failMinutesAgo(minutes: number) {
    const lastTransitionTime = timestamp(Date.now() - minutes * 60_000);
    const conditions = ['FailureTarget', 'Failed'].map((type) => ({ type, status: 'True', lastTransitionTime }));
    await fleet.client.patch(kinds.Job, job, { status: { startTime: '2020-01-01T00:00:00Z', conditions } }, 'status');
  }
  const first = await eventually(uidOfJob);
  await failMinutesAgo(1);
  await eventually(async () =>
    expect(findCondition(await fleet.client.get(SupabaseBackup, metadata), 'Ready')!.reason).toBe('DeletionFailed'),
  );
  expect(await uidOfJob()).toBe(first);
  await failMinutesAgo(61);
  await eventually(async () => expect(await uidOfJob()).not.toBe(first));
});

test('a backup by hand gets the label of its instance, and a volume that never bound is replaced once corrected', async () => {
  await start();
  const backup = { suspend: true, volume: { storageClassName: 'misspelt' } };
  const { metadata } = await fleet.running('typo', { ...fewComponents, backup });
  await fleet.client.patch(SupabaseInstance, metadata, { status: { database: served } }, 'status');
  await fleet.client.create(SupabaseBackup, { metadata: { name: 'by-hand' }, spec: { instanceRef: { name: 'typo' } } });
  const claim = { namespace: 'supabase-backups', name: `backups-${metadata.uid}` };
  const storageClass = async () => (await fleet.client.get(kinds.PersistentVolumeClaim, claim)).spec!.storageClassName;
  await eventually(async () => expect(await labelled('typo')).toEqual(['by-hand Running']));
  expect(await storageClass()).toBe('misspelt');

  await fleet.change('typo', { backup: { volume: { storageClassName: 'standard' } } });
  await eventually(async () => expect(await storageClass()).toBe('standard'));
});

test("rclone gets the operator's proxy, and the project's own image does not", async () => {
  await start({ HTTPS_PROXY: 'http://user:secret@127.0.0.1:3128', NO_PROXY: '127.0.0.1,.svc' });
  const { metadata } = await runningWithBucket('proxied');
  await fleet.client.patch(SupabaseInstance, metadata, { status: { database: served } }, 'status');
  await fleet.client.create(SupabaseBackup, { metadata: { name: 'far' }, spec: { instanceRef: { name: 'proxied' } } });
  const namespace = 'supabase-backups';
  const job = await eventually(() => fleet.client.get(kinds.Job, { namespace, name: `backup-${metadata.uid}` }));
  const read = async (name: string) => decodeSecret(await fleet.client.get(kinds.Secret, { namespace, name }));
  const [upload] = job.spec!.template.spec!.containers;
  const variables = await Promise.all(upload!.envFrom!.map(({ secretRef }) => read(secretRef!.name!)));
  expect(Object.assign({}, ...variables)).toMatchObject({
    https_proxy: 'http://user:secret@127.0.0.1:3128',
    no_proxy: '127.0.0.1,.svc',
  });
  expect(JSON.stringify([job, await read(job.metadata.name)])).not.toContain('user:secret');
});
