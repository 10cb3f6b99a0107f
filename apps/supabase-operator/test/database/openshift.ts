import { expect, test } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { jobManifest } from '../../src/backups/job-manifest.ts';
import { scriptFiles } from '../../src/backups/scripts.ts';
import { databaseSpecOf } from '../../src/database/database-spec.ts';
import { applyShared } from '../../src/members/shared.ts';
import { memberStatefulSet } from '../../src/members/stateful-set.ts';
import { settingsSchema } from '../../src/settings.ts';
import type { Project } from '../../src/stack/project.ts';
import { claimManifest } from '../../src/volumes/claim-manifest.ts';
import { newProject } from '../support/project.ts';
import { cluster, holds } from './shared-node.ts';

const namespace = 'supa-okd';

/**
 * OPENSHIFT holds for all projects of an operator, and this node's operator has it off. So this test applies what one
 * would render, with the ids that OpenShift adds, in a namespace that admits only restricted pods.
 */
function admitted(workload) {
  Object.assign(workload.spec.template.spec.securityContext, {
    runAsUser: 1_000_680_000,
    runAsGroup: 0,
    fsGroup: 1_000_680_000,
  });
  return workload;
}

async function apply(project: Project, memberNumbers: number[]) {
  const { client } = cluster;
  const instance = { metadata: { name: 'okd', uid: 'none' }, spec: { projectName: 'okd' } };
  const context = { instance, operator: { settings: settingsSchema.parse({}) } };
  const spec = databaseSpecOf(context as never, project, { seed: project.state });
  const ignore = () => undefined;
  const run = {
    client,
    apply: client.apply.bind(client),
    now: () => new Date(),
    child: ignore,
    condition: ignore,
    dropConditions: ignore,
  };
  const operator = { namespace: 'default', references: { secrets: { get: () => ({ texts: () => project.keys }) } } };
  await applyShared({ run, operator, spec } as never, {
    primary: 0,
    memberNumbers,
    primaryBytes: 2 ** 30,
    mode: 'serving',
  });
  for (const number of memberNumbers) {
    const claim = `db-${number}`;
    await client.apply(kinds.PersistentVolumeClaim, claimManifest(project, {}, { name: claim, size: '1Gi' }));
    const member = {
      number,
      claim,
      subPath: 'postgres-data',
      image: spec.image,
      mode: 'serving',
      running: true,
    } as const;
    await client.apply(kinds.StatefulSet, admitted(memberStatefulSet(spec, member)));
  }
}

test.concurrent('as an arbitrary user, a primary starts, a replica is cloned, and a backup is restored', async () => {
  const project = await newProject({ projectName: 'okd' }, { OPENSHIFT: 'true' });
  const { names, keys, state } = project;
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await cluster.client.create(kinds.Namespace, { metadata: { name: namespace, labels } });
  await cluster.client.create(kinds.Secret, { metadata: { namespace, name: names.keysSecret }, stringData: keys });
  await apply(project, [0, 1]);
  const sql = (query: string) => cluster.sql('okd', query, 'supabase_admin');
  await holds(() => sql('create table if not exists kept as select 1; table kept'), '1');

  const systemIdentifier = await sql('select system_identifier from pg_control_system()');
  await holds(() => sql('select application_name, state from pg_stat_replication'), 'db-1-0|streaming');
  await cluster.client.delete(kinds.StatefulSet, { namespace, name: 'db-1' });

  const inputs = {
    PGHOST: project.database.host,
    PGUSER: 'supabase_admin',
    PGPASSWORD: keys['postgres-password'],
    ROLE_PASSWORD: keys['postgres-password'],
    SYSTEM_IDENTIFIER: systemIdentifier,
    CHECKSUM: '',
    IS_COPY: 'false',
    'keys.json': '{}',
    'manifest.json': '{}',
  };
  const steps = (['dump', 'restore'] as const).map((name) => ({
    name,
    image: state.image,
    script: `${name}.sh` as const,
    env: { FOLDER: '/backup' },
    mounts: [{ name: 'store', mountPath: '/backup', subPath: 'one' }],
  }));
  const job = {
    name: 'there-and-back',
    labels: {},
    namespace,
    volumes: [{ name: 'store', persistentVolumeClaim: { claimName: 'backups' } }],
    steps,
    inputs,
  };
  const metadata = { namespace, name: job.name };
  const oldTable = await sql("select 'kept'::regclass::oid");
  await cluster.client.create(
    kinds.PersistentVolumeClaim,
    claimManifest(project, {}, { name: 'backups', size: '1Gi' }),
  );
  await cluster.client.create(kinds.Secret, {
    metadata,
    stringData: { ...scriptFiles(['dump.sh', 'restore.sh']), ...inputs },
  });
  await cluster.client.create(kinds.Job, admitted(jobManifest(job, project)));
  await holds(async () => (await cluster.client.get(kinds.Job, metadata)).status?.succeeded, 1);
  expect(await sql(`select *, 'kept'::regclass::oid = ${oldTable} from kept`)).toBe('1|f');
  await cluster.client.delete(kinds.Namespace, { name: namespace });
});
