import { expect, test } from '@jest/globals';
import { findCondition, kinds, timestamp } from '@trimtab/reconcile-kit';
import { eventually } from '@trimtab/testbed';
import { SupabaseBackup } from '../src/api/supabase-backup.ts';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { lastDue } from '../src/backups/schedule.ts';
import { fewComponents } from './support/fleet.ts';
import { useOperators } from './support/operators.ts';

const { fleet, start, stopAll } = useOperators({ controllerManager: true });

const key = { name: 'bucket', key: 'both' };
const s3 = { bucket: 'backups', accessKeyIdSecretRef: key, secretAccessKeySecretRef: key };
const served = { hasServed: true, systemIdentifier: '7' };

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
  const completed = { phase: 'Completed', instanceUid: metadata.uid, startTime, completionTime: startTime };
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
