import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { kinds, toCrd } from '@trimtab/reconcile-kit';
import { installCrds, startOpenShiftControlPlane } from '@trimtab/testbed';
import { externalDatabase } from '../src/api/external-database.ts';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { renderStack } from '../src/render/render.ts';
import { fleetOn, type Fleet } from './support/fleet.ts';
import { newProject, firstMemberOf } from './support/project.ts';

const ref = (key: string) => ({ name: 'mine', key });
const server = { host: 'db.example', username: 'admin', passwordSecretRef: ref('password') };
let fleet: Fleet;

beforeAll(async () => {
  fleet = fleetOn(await startOpenShiftControlPlane(), { hasNode: false });
  await installCrds(fleet.plane, [toCrd(SupabaseInstance)]);
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await fleet.client.create(kinds.Namespace, { metadata: { name: 'restricted', labels } });
});
afterAll(() => fleet?.stop());

let applied = 0;
const apply = (fields: object) =>
  fleet.create(`crm-${applied++}`, { database: { external: { ...server, ...fields } } });

test.each([
  { host: 'my_db.Example.com.' },
  { host: '192.0.2.5', sslMode: 'disable' },
  { host: '2001:db8::5' },
  { caSecretRef: ref('ca') },
  { caSecretRef: ref('ca'), sslMode: 'verify-full' },
])('an external database may have %j', async (fields) => {
  const { spec } = await apply(fields);
  expect(externalDatabase.parse(spec.database!.external)).toMatchObject(fields);
});

test.each([
  [{ host: 'postgres://db.example' }, 'with no scheme'],
  [{ host: '[2001:db8::5]' }, 'or brackets'],
  [{ host: 'db.example:5432' }, 'goes in the field port'],
  [{ host: '2001:db8:5' }, 'must be complete'],
  [{ host: '192.0.2.256' }, 'from 0 to 255'],
  [{ host: 'db..example' }, '1 to 63 characters'],
  [{ host: `${'a'.repeat(64)}.example` }, '1 to 63 characters'],
  [{ database: 'my db' }, 'must be letters'],
  [{ username: 'authenticator' }, 'no Supabase service logs in as'],
  [{ sslMode: 'verify-full' }, 'needs caSecretRef'],
  [{ sslMode: 'require', caSecretRef: ref('ca') }, 'leave out one of the two'],
  [{ host: '192.0.2.5', caSecretRef: ref('ca') }, 'not an IP address'],
])('%j is refused on apply, in words', async (fields, words) => {
  const message = await apply(fields).then(() => 'accepted', String);
  expect(message).toContain(words);
  expect(message).not.toMatch(/[\^$\\]/);
});

/** Every pod of a project that has all components, once with its own database and once with an external one. */
async function podsWith(OPENSHIFT: string) {
  const databases = [{}, { external: { ...server, caSecretRef: ref('ca') } }];
  const projects = databases.map((database) => newProject({ database, pooler: { enabled: true } }, { OPENSHIFT }));
  const [own, external] = await Promise.all(projects);
  const stacks = [renderStack(own!), renderStack(external!)];
  const workloads = [firstMemberOf(own!), ...stacks.flatMap(({ Deployment, Job }) => [...Deployment, ...Job])];
  return workloads.map(({ spec }) => spec!.template.spec!);
}

async function refusalsOf(pods: Awaited<ReturnType<typeof podsWith>>) {
  const results = await Promise.allSettled(
    pods.map((spec) =>
      fleet.client.create(kinds.Pod, { metadata: { namespace: 'restricted', name: `pod-${applied++}` }, spec }),
    ),
  );
  return results.flatMap((result) => (result.status === 'rejected' ? String(result.reason) : []));
}

test('for OpenShift, no pod names a user or a group, and all pass its admission and Pod Security restricted', async () => {
  const pods = await podsWith('true');
  expect(pods).toHaveLength(20);
  expect(JSON.stringify(pods)).not.toMatch(/runAsUser|runAsGroup|fsGroup|supplementalGroups/);
  expect(await refusalsOf(pods)).toEqual([]);
  expect(await refusalsOf(await podsWith('false'))).toContainEqual(expect.stringContaining('violates PodSecurity'));
});
