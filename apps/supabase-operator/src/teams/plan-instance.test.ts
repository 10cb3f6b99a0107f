import { expect, test } from '@jest/globals';
import { toCrd } from '@trimtab/reconcile-kit';
import { SupabaseClass } from '../api/supabase-class.ts';
import { SupabaseProject } from '../api/supabase-project.ts';
import { settingsSchema } from '../settings.ts';
import { administratorsFields } from './administrators-fields.ts';
import { refusalsOf } from './limits.ts';
import { instanceNameFor } from './names.ts';
import { planInstance } from './plan-instance.ts';
import { referencesIn } from './references.ts';

const metadata = { namespace: 'red', name: 'shop' };
const name = instanceNameFor(metadata);
const projectWith = (spec) => ({ metadata, spec }) as never;
const plan = (spec, offer = {}, more = {}) =>
  planInstance({
    project: projectWith(spec),
    offer,
    settings: settingsSchema.parse({}),
    live: undefined,
    restoreFrom: undefined,
    ...more,
  });

/** The path of every field of a kind's spec. */
function fieldsOf(kind): string[] {
  const below = (schema, path: string[]) =>
    Object.entries(schema.items?.properties ?? schema.properties ?? {}).flatMap(([field, child]) => [
      [...path, field].join('.'),
      ...below(child, [...path, field]),
    ]);
  return below(toCrd(kind).spec.versions[0].schema.openAPIV3Schema.properties.spec, []);
}

test('no field of a project chooses an image, a node or a namespace, and only Functions take variables', () => {
  const powerful = /(image|placement|storageClassName|namespace|external|expose|allowFrom|annotations|labels|env)$/i;
  expect(fieldsOf(SupabaseProject).filter((path) => powerful.test(path))).toEqual(['functions.env']);
});

test.each([
  [SupabaseProject, ['migrations.sourceRef']],
  [SupabaseClass, []],
])('each reference is found, so that none leads past the copies', (kind, others) => {
  const references = fieldsOf(kind).filter((path) => /(Ref|[sS]ecretName|[sS]ecrets)$/.test(path));
  const specWith = (path: string) =>
    path.split('.').reduceRight((value, field) => ({ [field]: value }), path.endsWith('Name') ? 'a' : { name: 'a' });
  expect(references.length).toBeGreaterThan(5);
  expect(references.filter((path) => referencesIn(specWith(path)).length !== 1)).toEqual(others);
});

test('names that differ only in where the hyphen is get different instances', () => {
  expect(instanceNameFor({ namespace: 'a-b', name: 'c' })).not.toBe(instanceNameFor({ namespace: 'a', name: 'b-c' }));
  // Running projects are found by this name.
  expect(name).toBe('shop-n2ksz1bahz8w');
});

test("a team's address never gets the class's credentials", () => {
  const ref = { name: 'class', key: 'key' };
  const auth = {
    smtp: { host: 'class.test', username: 'class', passwordSecretRef: ref },
    providers: ['gitlab', 'github'].map((provider) => ({ name: provider, clientId: 'class', clientSecretRef: ref })),
  };
  const own = { smtp: { host: 'own.test' }, providers: [{ name: 'gitlab', clientId: 'own', url: 'https://own.test' }] };
  expect(plan({ auth: own }, { instance: { auth } }).auth).toEqual({
    smtp: own.smtp,
    providers: [own.providers[0], { ...auth.providers[1], clientSecretRef: { ...ref, name: `${name}.class.class` } }],
  });
  const refused = (facts) =>
    administratorsFields({
      project: projectWith({ auth: own }),
      offer: {},
      settings: settingsSchema.parse({}),
      ...facts,
    });
  const env = ['GOTRUE_SMTP_PASS', 'GOTRUE_EXTERNAL_GITLAB_SECRET'].map((variable) => ({
    name: variable,
    value: 'class',
  }));
  expect(refused({ offer: { instance: { auth } } })).toEqual([]);
  expect(refused({ offer: { instance: { auth: { env } } } })).toEqual(['auth.smtp', 'the provider gitlab']);
  expect(refused({ live: { metadata: { name: 'legacy' }, spec: { projectName: 'legacy', auth } } })).toEqual([
    'auth.smtp',
  ]);
});

test("a source is in the team's namespace, which also reaches the database", () => {
  const sourceRef = { kind: 'GitRepository', name: 'repo', namespace: 'blue' };
  expect(plan({ migrations: { sourceRef } }, { instance: { database: { allowFrom: ['monitoring'] } } })).toMatchObject({
    migrations: { sourceRef: { namespace: 'red' } },
    database: { allowFrom: ['monitoring', 'red'] },
  });
});

test('what a team leaves out is within the limits too, and a volume never shrinks', () => {
  const limits = { cpu: '500m', memory: '128Mi', volumeSize: '1Gi' };
  const { database, rest } = plan({ rest: { resources: { requests: { cpu: '100m' } } } }, { limits });
  expect(database).toMatchObject({
    volume: { size: '1Gi' },
    resources: { requests: { memory: '128Mi' }, limits: { cpu: '500m', memory: '128Mi' } },
  });
  expect(rest.resources).toEqual({
    requests: { cpu: '100m', memory: '64Mi' },
    limits: { cpu: '500m', memory: '128Mi' },
  });
  const live = { metadata: { name }, spec: { database: { volume: { size: '50Gi' } } } };
  expect(plan({}, { limits }, { live }).database.volume.size).toBe('50Gi');
});

test("a clone's Auth has no mail server until it is told to send", () => {
  const hostIn = (cloneFrom) =>
    plan(
      { cloneFrom },
      { instance: { auth: { env: [{ name: 'GOTRUE_SMTP_HOST', value: 'class.test' }] } } },
      { restoreFrom: { instance: 'source' } },
    ).auth.env[0].value;
  expect([hostIn({}), hostIn(undefined), hostIn({ sendMail: true })]).toEqual(['', '', 'class.test']);
});

test.each([
  [{ database: { resources: { limits: { memory: '1024Mi', cpu: 1 } } } }, undefined],
  [{ database: { resources: { limits: { memory: '1025Mi' } } } }, 'database.resources.limits.memory is 1025Mi'],
  [{ rest: { resources: { requests: { cpu: '1001m' } } } }, 'rest.resources.requests.cpu is 1001m'],
  [{ rest: { resources: { limits: { cpu: 0 } } } }, 'must be more than 0'],
  [{ rest: { resources: { limits: { memory: 0 } } } }, 'rest.resources.limits.memory'],
  [{ pooler: { replicas: 3 } }, 'pooler.replicas is 3'],
  [{ ingress: { apiHost: 'shop.red.apps.test' } }, undefined],
  [{ ingress: { apiHost: 'red.apps.test' } }, 'hosts under red.apps.test'],
  [{ ingress: { apiHost: 'shop.bored.apps.test' } }, 'hosts under red.apps.test'],
])('%j is refused with: %s', (spec, words) => {
  const limits = { cpu: 1, memory: '1Gi', serviceReplicas: 2, domains: ['{namespace}.apps.test'] };
  expect(refusalsOf(projectWith(spec), 'small', limits)).toEqual(
    [words ?? []].flat().map((part) => expect.stringContaining(part)),
  );
});
