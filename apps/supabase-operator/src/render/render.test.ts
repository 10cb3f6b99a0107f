import { spawnSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { newProject, firstMemberOf } from '../../test/support/project.ts';
import type { ComponentName } from '../api/components.ts';
import { referencesOf } from '../operator/references.ts';
import { settingsSchema } from '../settings.ts';
import type { Stack } from '../stack/objects.ts';
import { renderStack } from './render.ts';

const render = async (...args: Parameters<typeof newProject>) => renderStack(await newProject(...args));
const pods = (stack: Stack) => stack.Deployment.map(({ spec }) => spec!.template.spec!);
const containers = (stack: Stack) => pods(stack).flatMap((pod) => [...(pod.initContainers ?? []), ...pod.containers]);
const container = (stack: Stack, name: string) => containers(stack).find((one) => one.name === name)!;
const envOf = (stack: Stack, name: string) =>
  Object.fromEntries(
    container(stack, name).env!.map(({ name, value, valueFrom }) => [name, value ?? valueFrom!.secretKeyRef]),
  );
const ref = (key: string) => ({ name: 'mine', key });

test('every container has probes and a tight security context, and no pod has a token', async () => {
  const stack = await render({ pooler: { enabled: true } });
  expect(pods(stack)).toHaveLength(9);
  for (const pod of pods(stack)) {
    expect(pod).toMatchObject({
      automountServiceAccountToken: false,
      securityContext: { seccompProfile: { type: 'RuntimeDefault' } },
    });
    expect(pod.containers.filter((one) => !one.readinessProbe)).toEqual([]);
  }
  for (const { securityContext } of containers(stack)) {
    expect(securityContext).toMatchObject({ allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } });
  }
});

test("the spec wins over the operator's defaults, field by field", async () => {
  const defaults = {
    auth: { image: 'mirror/auth:1', replicas: 2, env: [{ name: 'A', value: 'default' }] },
    rest: { enabled: false },
  };
  const auth = {
    replicas: 3,
    resources: { limits: { cpu: 1 } },
    placement: { nodeSelector: { pool: 'apps' } },
    env: [{ name: 'GOTRUE_JWT_AUD', valueFrom: { secretKeyRef: ref('aud') } }],
  };
  const stack = await render({ auth }, { COMPONENT_DEFAULTS: JSON.stringify(defaults) });
  const deployment = stack.Deployment.find(({ metadata }) => metadata.name === 'auth')!;
  expect(deployment.spec).toMatchObject({ replicas: 3, template: { spec: { nodeSelector: { pool: 'apps' } } } });
  expect(container(stack, 'auth')).toMatchObject({ image: 'mirror/auth:1', resources: { limits: { cpu: '1' } } });
  expect(envOf(stack, 'auth')).toMatchObject({ A: 'default', GOTRUE_JWT_AUD: ref('aud') });
  expect(container(stack, 'rest')).toBeUndefined();
  expect(() => settingsSchema.parse({ COMPONENT_DEFAULTS: '{"auht":{}}' })).toThrow('auht');
});

test("typed fields become the services' variables, and their text stays text", async () => {
  const stack = await render({
    auth: {
      siteUrl: 'https://app.example.com',
      smtp: {
        host: 'mail.example.com',
        senderEmail: 'a@example.com',
        senderName: '$(GOTRUE_JWT_SECRET)',
        passwordSecretRef: ref('smtp'),
      },
      providers: [{ name: 'github', clientId: '0123', clientSecretRef: ref('github') }],
    },
    storage: {
      s3: {
        bucket: 'files',
        endpoint: 'http://s3.test',
        accessKeyIdSecretRef: ref('id'),
        secretAccessKeySecretRef: ref('key'),
      },
    },
  });
  expect(envOf(stack, 'auth')).toMatchObject({
    GOTRUE_SITE_URL: 'https://app.example.com',
    GOTRUE_SMTP_PORT: '587',
    GOTRUE_SMTP_PASS: ref('smtp'),
    GOTRUE_SMTP_SENDER_NAME: '$$(GOTRUE_JWT_SECRET)',
    GOTRUE_EXTERNAL_GITHUB_CLIENT_ID: '0123',
    GOTRUE_EXTERNAL_GITHUB_REDIRECT_URI: 'https://shop-api.supabase.example.com/auth/v1/callback',
  });
  expect(envOf(stack, 'storage')).toMatchObject({
    STORAGE_BACKEND: 's3',
    GLOBAL_S3_PROTOCOL: 'http',
    AWS_ACCESS_KEY_ID: ref('id'),
  });
  expect(stack.PersistentVolumeClaim).toMatchObject([{ metadata: { name: 'studio' } }]);
});

test('Ingresses follow the settings, unless the instance overrides them', async () => {
  const env = { DEFAULT_INGRESS_CLASS: 'traefik', DEFAULT_INGRESS_DOMAIN: 'a.test', CERT_MANAGER_ISSUER: 'ca' };
  expect((await render({ ingressClass: '' }, env)).Ingress[0]).toMatchObject({
    metadata: { name: 'shop-api-ingress', annotations: { 'cert-manager.io/cluster-issuer': 'ca' } },
    spec: { ingressClassName: 'traefik', tls: [{ hosts: ['shop-api.a.test'], secretName: 'shop-api-ingress-tls' }] },
  });
  const ingress = { apiHost: 'api.shop.test', tlsSecretName: 'own', annotations: { a: 'b' } };
  const { Ingress } = await render({ ingressClass: 'alb', ingressDomain: 'b.test', ingress }, env);
  expect(Ingress.map(({ metadata, spec }) => [metadata.annotations, spec!.ingressClassName, spec!.tls])).toEqual([
    [{ a: 'b' }, 'alb', [{ hosts: ['api.shop.test'], secretName: 'own' }]],
    [{ a: 'b' }, 'alb', [{ hosts: ['shop-studio.b.test'], secretName: 'own' }]],
  ]);
});

test('from outside an instance, policies admit only the gateway, and the database for listed namespaces', async () => {
  const { NetworkPolicy } = await render({ database: { allowFrom: ['team-shop'] } });
  const own = { 'app.kubernetes.io/managed-by': 'supacontrol', 'supacontrol.io/instance': 'shop' };
  const backups = { matchLabels: { 'kubernetes.io/metadata.name': 'supabase-backups' } };
  const listed = { matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'In', values: ['team-shop'] }] };
  expect(NetworkPolicy.map(({ spec }) => spec!.ingress)).toEqual([
    [
      {
        from: [
          { podSelector: { matchLabels: own } },
          { namespaceSelector: backups, podSelector: { matchLabels: own } },
        ],
      },
    ],
    [{ ports: [{ port: 8000 }] }],
    [{ from: [{ namespaceSelector: listed }], ports: [{ port: 5432 }, { port: 6543 }] }],
  ]);
  expect(NetworkPolicy[1]!.spec!.podSelector!.matchLabels).toEqual({
    ...own,
    'app.kubernetes.io/component': 'gateway',
  });
});

test("Postgres' data is in a folder of the volume, clear of lost+found, and mounted at the image's exact path", async () => {
  const mount = { name: 'data', mountPath: '/var/lib/postgresql/data', subPath: 'postgres-data' };
  expect(firstMemberOf(await newProject()).spec!.template.spec!.containers[0]!.volumeMounts).toContainEqual(mount);
});

test("Studio is told its public URL, and binds to loopback rather than the pod's name", async () => {
  const expected = {
    HOSTNAME: '127.0.0.1',
    HOST: '127.0.0.1',
    NITRO_HOST: '127.0.0.1',
    SUPABASE_PUBLIC_URL: 'https://shop-api.supabase.example.com',
  };
  expect(envOf(await render(), 'studio')).toMatchObject(expected);
});

test("the spec's proxies replace the gateway's default ones", async () => {
  const { Secret } = await render({ gateway: { trustedProxies: ['203.0.113.0/24'] } });
  const config = Secret.find(({ metadata }) => metadata.name === 'gateway-config')!.stringData!['nginx.conf']!;
  expect(config.match(/set_real_ip_from .*/g)).toEqual(['set_real_ip_from 203.0.113.0/24;']);
});

test('Studio is shown the functions, and does not wait for one whose ConfigMap is missing', async () => {
  const sources = ['hello', 'missing'].map((name) => ({ name, configMapRef: { name } }));
  const project = await newProject({ functions: { sources } });
  project.referenced.ConfigMap.set('hello', { 'index.ts': '' });
  const stack = renderStack(project);
  const folder = envOf(stack, 'studio').EDGE_FUNCTIONS_MANAGEMENT_FOLDER;
  expect(container(stack, 'studio').volumeMounts!.map(({ mountPath }) => mountPath)).toEqual(
    expect.arrayContaining([folder, `${folder}/hello/index.ts`]),
  );
  const { volumes } = pods(stack).find((pod) => pod.containers[0]!.name === 'studio')!;
  expect(volumes!.flatMap(({ configMap }) => configMap?.name ?? [])).toEqual(['hello']);
});

test("each Erlang server has a cookie of its own, which is in a Secret and in no pod's spec", async () => {
  const [project, other] = [await newProject({ pooler: { enabled: true } }), await newProject()];
  const cookieOf = (stack: Stack, name: string) => {
    const { name: secret, key } = envOf(stack, name).RELEASE_COOKIE as { name: string; key: string };
    return stack.Secret.find(({ metadata }) => metadata.name === secret)!.stringData![key]!;
  };
  const stack = renderStack(project);
  const cookie = cookieOf(stack, 'realtime');
  expect(cookieOf(renderStack(project), 'realtime')).toBe(cookie);
  expect(new Set([cookie, cookieOf(stack, 'pooler'), cookieOf(renderStack(other), 'realtime')]).size).toBe(3);
  expect(JSON.stringify([{ ...stack, Secret: [] }, project.keys])).not.toContain(cookie.slice(0, 16));
});

test("the pods that mount the database's CA wait for its Secret, and roll when it changes", async () => {
  const external = {
    host: 'db.example',
    username: 'admin',
    passwordSecretRef: ref('password'),
    caSecretRef: ref('ca'),
  };
  const project = await newProject({ database: { external }, pooler: { enabled: true } });
  const templatesWith = (ca: string) => {
    project.referenced.Secret.set('mine', { ca });
    return new Map(renderStack(project).Deployment.map(({ metadata, spec }) => [metadata.name, JSON.stringify(spec)]));
  };
  const [before, after] = [templatesWith('old'), templatesWith('new')];
  const names = [...before.keys()] as ComponentName[];
  const connecting = ['auth', 'rest', 'realtime', 'storage', 'meta', 'functions', 'pooler'];
  expect(names.filter((name) => before.get(name) !== after.get(name))).toEqual(connecting);
  expect(names.filter((name) => referencesOf(project.components, name).some(({ key }) => key === 'ca'))).toEqual(
    connecting,
  );
  expect(envOf(renderStack(project), 'realtime')).toMatchObject({
    DB_SSL: 'true',
    DB_SSL_CA_CERT: '/etc/database-ca/ca.crt',
  });
});

test.each([
  ['echo "setfattr: /var/lib/storage: Not supported" >&2; exit 1', 1],
  ['echo "setfattr: /var/lib/storage: Operation not supported" >&2; exit 1', 1],
  ['echo "setfattr: /var/lib/storage: Permission denied" >&2; exit 1', 0],
  ['exit 0', 0],
])('Storage is held back only on a volume with no extended attributes: %s', async (setfattr, status) => {
  const [, , script] = container(await render(), 'check-volume').command!;
  expect(spawnSync('sh', ['-c', `setfattr() { ${setfattr}; }; ${script!.replaceAll('$$', '$')}`]).status).toBe(status);
});
