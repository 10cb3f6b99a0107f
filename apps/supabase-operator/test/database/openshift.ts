import { expect, test } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { jobManifest } from '../../src/backups/job-manifest.ts';
import { scriptFiles } from '../../src/backups/scripts.ts';
import { databaseSpecOf } from '../../src/database/database-spec.ts';
import { applyShared } from '../../src/members/shared.ts';
import { memberStatefulSet, type MemberMode } from '../../src/members/stateful-set.ts';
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

async function apply(project: Project, memberNumbers: number[], mode: MemberMode) {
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
    mode,
  });
  for (const number of memberNumbers) {
    const claim = `db-${number}-${mode}`;
    await client.apply(kinds.PersistentVolumeClaim, claimManifest(project, {}, { name: claim, size: '1Gi' }));
    const member = { number, claim, subPath: 'postgres-data', image: spec.image, mode, running: true };
    await client.apply(kinds.StatefulSet, admitted(memberStatefulSet(spec, member)));
  }
}

async function runStep(project: Project, name: 'dump' | 'restore', variables: Record<string, string>) {
  const password = project.keys['postgres-password'];
  const inputs = {
    PGUSER: 'supabase_admin',
    PGPASSWORD: password,
    ROLE_PASSWORD: password,
    CHECKSUM: '',
    IS_COPY: 'false',
    'keys.json': '{}',
    'manifest.json': '{}',
    ...variables,
  };
  const script = `${name}.sh` as const;
  const mounts = [{ name: 'store', mountPath: '/backup', subPath: 'one' }];
  const job = {
    name,
    labels: {},
    namespace,
    volumes: [{ name: 'store', persistentVolumeClaim: { claimName: 'backups' } }],
    steps: [{ name, image: project.state.image, script, env: { FOLDER: '/backup' }, mounts }],
    inputs,
  };
  const metadata = { namespace, name };
  await cluster.client.create(kinds.Secret, { metadata, stringData: { ...scriptFiles([script]), ...inputs } });
  await cluster.client.create(kinds.Job, admitted(jobManifest(job, project)));
  await holds(async () => (await cluster.client.get(kinds.Job, metadata)).status?.succeeded, 1);
}

test.concurrent('as an arbitrary user, a primary starts, a replica is cloned, and a backup is restored', async () => {
  const project = await newProject({ projectName: 'okd' }, { OPENSHIFT: 'true' });
  const { names, keys } = project;
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await cluster.client.create(kinds.Namespace, { metadata: { name: namespace, labels } });
  await cluster.client.create(kinds.Secret, { metadata: { namespace, name: names.keysSecret }, stringData: keys });
  await apply(project, [0, 1], 'serving');
  const sql = (query: string) => cluster.sql('okd', query, 'supabase_admin');
  await holds(() => sql('create table if not exists kept as select 1; table kept'), '1');

  const SYSTEM_IDENTIFIER = await sql('select system_identifier from pg_control_system()');
  await holds(() => sql('select application_name, state from pg_stat_replication'), 'db-1-0|streaming');
  await cluster.client.delete(kinds.StatefulSet, { namespace, name: 'db-1' });

  const backups = claimManifest(project, {}, { name: 'backups', size: '1Gi' });
  await cluster.client.create(kinds.PersistentVolumeClaim, backups);
  await runStep(project, 'dump', { PGHOST: project.database.host, SYSTEM_IDENTIFIER });
  await apply(project, [0], 'loading');
  const PGHOST = `db-private.${namespace}.svc`;
  await runStep(project, 'restore', { PGHOST });
  const loaded = `postgres://supabase_admin:${keys['postgres-password']}@${PGHOST}/postgres`;
  expect(await cluster.psql(loaded, 'table kept')).toBe('1');
  await cluster.client.delete(kinds.Namespace, { name: namespace });
});
