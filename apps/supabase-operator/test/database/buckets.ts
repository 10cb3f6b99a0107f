import { expect, test } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { eventually } from '@trimtab/testbed';
import { SupabaseBackup } from '../../src/api/supabase-backup.ts';
import { SupabaseInstance } from '../../src/api/supabase-instance.ts';
import { shell } from '../support/examples.ts';
import { fill, fingerprintOf } from './sample-data.ts';
import {
  backupsOf,
  cluster,
  conditionOf,
  credentials,
  ended,
  eventsOf,
  example,
  holds,
  loseClaim,
  membersAre,
  metricOf,
  patiently,
} from './shared-node.ts';

const inBucket = (script: string) =>
  shell(cluster.node, script, {
    ...credentials,
    RCLONE_CONFIG: '/dev/null',
    RCLONE_S3_ENV_AUTH: 'true',
    RCLONE_S3_PROVIDER: 'Other',
    RCLONE_S3_ENDPOINT: 'http://s3.default.svc:8333',
  });
const filesAt = (path: string) => inBucket(`rclone lsf --recursive --files-only :s3:backups/${path}`);

async function giveAccess(project: string) {
  await holds(async () => (await cluster.get(project)).status?.namespace, `supa-${project}`);
  const stringData = { id: credentials.AWS_ACCESS_KEY_ID, secret: `${credentials.AWS_SECRET_ACCESS_KEY}\n` };
  await cluster.client.create(kinds.Secret, { metadata: { namespace: `supa-${project}`, name: 'bucket' }, stringData });
}

/** The operator is down for years of this schedule. */
async function missRuns(schedule: string) {
  const earlier = await backupsOf('blog', 'schedule');
  await cluster.killOperator(async () => {
    await cluster.change('blog', { backup: { schedule, retention: { count: 1 } } });
    const status = { backup: { lastScheduleTime: '2020-01-01T00:00:00Z' } };
    await cluster.client.patch(SupabaseInstance, { name: 'blog' }, { status }, 'status');
  });
  const made = async () => (await backupsOf('blog', 'schedule')).filter((name) => !earlier.includes(name));
  await holds(async () => (await made()).length, 1);
  const [name] = await made();
  return { name: name!, ...(await ended(name!)) };
}

const copy = (from: string, to: string, damage = ':') =>
  inBucket(
    `cd "$(mktemp -d)"; trap 'rm -r "$PWD"' EXIT; rclone copy :s3:backups/${from} .; ${damage}; rclone copy . :s3:backups/${to}`,
  );
const editManifest = (edit: string) =>
  `sed -i '${edit}' manifest.json; sha256sum databases/* roles.sql keys.json vault-root-key manifest.json >SHA256SUMS`;

test.concurrent(
  'scheduled backups go to S3, and restore after data is lost or elsewhere, unless they are damaged',
  async () => {
    await eventually(() => inBucket('rclone lsf :s3:backups --retries 1 --low-level-retries 1'), patiently);
    await example('backups', 'Schedule and target', 'yaml');
    await giveAccess('blog');
    await cluster.inPhase('blog', 'Running');
    const [keys, expected] = [await cluster.keys('blog'), await fill('blog')];

    const first = await missRuns('0 0 1 1 *');
    const second = await missRuns('0 0 1 7 *');
    const { path } = second.store!;
    await holds(() => backupsOf('blog', 'schedule'), [second.name]);
    expect(await filesAt(first.store!.path)).toBe('');
    expect(await conditionOf('blog', 'BackedUp')).toMatchObject({
      status: 'True',
      message: expect.stringContaining('postgres.information_schema.hidden'),
    });
    await holds(
      () => metricOf('blog', 'supabase_backup_last_success_timestamp_seconds'),
      Date.parse(second.startTime!) / 1000,
    );

    const adopted = {
      release: 'old',
      storageEnv: {},
      settings: { auth: { disableSignup: true }, rest: {}, functions: {} },
    };
    await copy(path, 'elsewhere', editManifest(`s/"rotations":/"adopted":${JSON.stringify(adopted)},&/`));
    const { databases } = JSON.parse(await inBucket(`rclone cat :s3:backups/${path}/manifest.json`));
    expect(Object.values(databases).sort()).toEqual(['_supabase', "odd name's", 'postgres']);
    await example('backups', 'Restore on another cluster', 'sh', { BACKUP_PATH: 'elsewhere' });
    await giveAccess('blog-copy');
    const { s3 } = (await cluster.get('blog-copy')).spec.database!.restoreFrom!;

    async function refused(name: string, damage: string, cause: string, spec = {}) {
      await copy(path, name, damage);
      await cluster.create(name, { ...spec, database: { restoreFrom: { s3: { ...s3!, path: name } } } });
      await giveAccess(name);
      const { status } = await cluster.inPhase(name, 'Failed', 'RestoreFailed');
      expect(status!.errorMessage).toContain(cause);
      expect(await cluster.names(kinds.Ingress, `supa-${name}`)).toEqual([]);
    }

    async function refusals() {
      await refused(
        'format',
        editManifest('s/"formatVersion": 1/"formatVersion": 2/') + '; rm keys.json',
        'format version 2',
      );
      await refused('older', ':', 'newer chartVersion 2026.09.0', { chartVersion: '0.7.2' });
      // This Job has handed the keys over.
      const selector = ['--namespace=supabase-backups', '--selector=supacontrol.io/instance=older'];
      expect(await cluster.node.kubectl(['get', 'pods', ...selector])).toMatch(/inspect-.* Running/);
      expect(await cluster.node.kubectl(['logs', ...selector])).toBe('');
    }

    async function elsewhere() {
      await cluster.inPhase('blog-copy', 'Running');
      expect(await fingerprintOf('blog-copy')).toBe(expected);
      await cluster.change('blog-copy', { paused: true });
    }

    async function afterLoss() {
      await loseClaim('blog', 'db-0');
      await cluster.change('blog', { database: { replicas: 2 }, keys: { rotate: { dashboardPassword: 1 } } });
      await example('backups', 'Deleting a project whose data is lost', 'sh', { INSTANCE: 'blog' });
      const { spec } = await cluster.get('blog');
      await cluster.remove('blog');
      await cluster.create('blog', { ...spec, database: { replicas: 2, restoreFrom: { backup: second.name } } });
      await membersAre('blog', 'db-0 primary Ready', 'db-1 replica Streaming');
      expect(await fingerprintOf('blog')).toBe(expected);
      const restored = await cluster.keys('blog');
      const changed = Object.keys(keys).filter((name) => restored[name] !== keys[name]);
      expect(changed).toEqual(['dashboard-password', 'instance-record']);
    }

    await Promise.all([
      elsewhere(),
      refused('cut', 'truncate --size=-100 databases/*.dump', '.dump is missing or has changed').then(() =>
        cluster.remove('cut'),
      ),
      refusals(),
      afterLoss(),
    ]);

    expect(await eventsOf(['blog', 'blog-copy'], 'Restored')).toContainEqual(expect.stringContaining('s3://backups/'));
    expect((await cluster.get('blog-copy')).status!.adopted).toEqual({ ...adopted, volumes: {} });

    await cluster.client.patch(SupabaseBackup, { name: second.name }, { spec: { deletionPolicy: 'Retain' } });
    await cluster.client.delete(SupabaseBackup, { name: second.name });
    await cluster.gone(SupabaseBackup, second.name);
    expect(await filesAt(path)).toContain('SHA256SUMS');
    await cluster.change('blog', { paused: true });
  },
);
