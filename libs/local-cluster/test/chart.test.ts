import { cpSync, globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { codeBlocks, tempFolder, fluxInstallation } from '@trimtab/testbed';
import { execa } from 'execa';
import { parse, parseAllDocuments } from 'yaml';
import { chartFolder, chartVersion, controllers, images, workspace } from '../src/index.ts';

const documentsOf = (text) =>
  parseAllDocuments(text)
    .map((document) => document.toJS())
    .filter(Boolean);
// The dashboards have tests of their own, and their text names every part.
const flags = ['--namespace=trimtab-system', '--set=monitoring.dashboards.enabled=false', '--values=-'];
const template = async (values = {}, ...more) =>
  (await execa({ input: JSON.stringify(values) })`helm template trimtab ${chartFolder} ${flags} ${more}`).stdout;
const render = async (values = {}) =>
  documentsOf(await template({ ...values, global: { installCrds: false, ...values.global } }));
const ofKind = (objects, kind) => objects.filter((object) => object.kind === kind);
const named = (objects, kind, name) =>
  ofKind(objects, kind).find(({ metadata }) => metadata.name === `trimtab-${name}`);
const podSpecs = (objects) => [
  ...ofKind(objects, 'Deployment').map(({ spec }) => spec.template.spec),
  ...ofKind(objects, 'Pod').map(({ spec }) => spec),
];
const envOf = (objects, app) => named(objects, 'Deployment', app).spec.template.spec.containers[0].env;
const everyController = (values) => Object.fromEntries(controllers().map((app) => [app, { enabled: true, ...values }]));
const example = (name) => documentsOf(readFileSync(join(workspace, 'examples/gitops', name), 'utf8'));

it('installs three controllers and Redis by default, with no hook but its tests', async () => {
  const objects = await render();
  expect(ofKind(objects, 'Deployment').map(({ metadata }) => metadata.name)).toEqual(
    ['dns-zone-controller', 'redis', 'secret-sync-controller', 'supabase-operator'].map((name) => `trimtab-${name}`),
  );
  expect(new Set(objects.flatMap(({ metadata }) => metadata.annotations?.['helm.sh/hook'] ?? []))).toEqual(
    new Set(['test']),
  );
  expect(named(objects, 'Deployment', 'redis').spec.template.spec.containers[0].image).toBe(
    `docker.io/library/${images.redisImage.names[0]}`,
  );
});

it('has the version of the package in every chart', () => {
  const { version } = JSON.parse(readFileSync(join(workspace, 'package.json'), 'utf8'));
  const ofApps = controllers().map((app) =>
    parse(readFileSync(join(chartFolder, 'charts', app, 'Chart.yaml'), 'utf8')),
  );
  expect(new Set([chartVersion(), ...ofApps.map(({ appVersion }) => appVersion)])).toEqual(new Set([version]));
});

it('holds every CRD, marked so that neither Helm, Argo CD nor Flux removes it', async () => {
  const crds = ofKind(documentsOf(await template(everyController({}))), 'CustomResourceDefinition');
  const files = globSync(join(workspace, 'crds/*.yaml')).map((file) => basename(file, '.yaml'));
  expect(crds.map(({ metadata }) => metadata.name).sort()).toEqual(files.sort());
  for (const { metadata } of crds) {
    expect(metadata.annotations).toMatchObject({
      'helm.sh/resource-policy': 'keep',
      'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
      'kustomize.toolkit.fluxcd.io/prune': 'disabled',
    });
  }
});

it('has the CRDs that crds/ gives, as files and as a Kustomize base', async () => {
  const names = (objects) => objects.map(({ metadata }) => metadata.name).sort();
  const linked = globSync(join(workspace, 'crds/*.yaml')).map((file) => parse(readFileSync(file, 'utf8')));
  const { stdout } = await execa`kubectl kustomize ${join(workspace, 'crds')}`;
  expect(names(documentsOf(stdout))).toEqual(names(linked));
});

it('registers the kinds of the other controllers as sources of signals, and lets signal-controller read each', async () => {
  const objects = documentsOf(await template(everyController({})));
  const isSource = ({ spec }) => spec.names.categories?.includes('readiness-sources') ?? false;
  const crds = Object.groupBy(ofKind(objects, 'CustomResourceDefinition'), isSource);
  const readable = ofKind(objects, 'ClusterRole')
    .filter(({ metadata }) => metadata.name.includes('signal-controller'))
    .flatMap(({ rules }) => rules.filter(({ verbs }) => verbs.includes('get') && verbs.includes('list')))
    .flatMap(({ apiGroups, resources }) => resources.map((plural) => `${plural}.${apiGroups[0]}`));
  expect(readable).toEqual(expect.arrayContaining(crds.true.map(({ metadata }) => metadata.name)));
  // The failure of a database or an archive shows in its instance, and a refusal of a team's spec is for that team.
  const others = crds.false
    .map(({ spec }) => spec.names.kind)
    .filter((kind) => !/^Supabase(Database|Archive|Class|Project|ProjectBackup)$/.test(kind));
  expect(others).toEqual(['SignalProcessing']);
});

it('leaves `selectableFields` out for Kubernetes 1.30, which would drop them, and changes nothing else', async () => {
  const values = { ...everyController({ enabled: false }), 'signal-controller': { enabled: true } };
  const crdOn = async (version) =>
    ofKind(documentsOf(await template(values, `--kube-version=${version}`)), 'CustomResourceDefinition')[0];
  const [old, newer] = [await crdOn('v1.30.14-eks-1234'), await crdOn('v1.31.0-gke.1')];
  const { selectableFields, ...rest } = newer.spec.versions[0];
  expect(selectableFields).toEqual([{ jsonPath: '.spec.remediationRequestRef.name' }]);
  expect(old).toEqual({ ...newer, spec: { ...newer.spec, versions: [rest] } });
});

it('passes `helm lint` with its subcharts, and refuses to install one of them alone', async () => {
  const { stdout } = await execa`helm lint --strict --with-subcharts ${chartFolder}`;
  expect(stdout).toContain('8 chart(s) linted, 0 chart(s) failed');
  await expect(execa`helm template ${join(chartFolder, 'charts/redis')}`).rejects.toThrow(
    'a part of the chart trimtab',
  );
});

it('renders without the values that are newer than 0.1.0, as after `helm upgrade --reuse-values`', async () => {
  const objects = await render({ global: { openshift: null, redis: { sentinel: null } } });
  expect(podSpecs(objects)).toEqual(podSpecs(await render()));
});

it('grants no wildcard, and on roles and service accounts only what members and teams need', async () => {
  const objects = await render({ ...everyController({}), global: { openshift: true } });
  const rules = [...ofKind(objects, 'ClusterRole'), ...ofKind(objects, 'Role')].flatMap((role) => role.rules);
  expect(rules.length).toBeGreaterThan(20);
  expect(JSON.stringify(rules)).not.toMatch(/\*|escalate|impersonate|serviceaccounts\//);
  const sensitive = rules.filter((rule) => /"bind"|rbac\.authorization|serviceaccounts/.test(JSON.stringify(rule)));
  const verbs = ['get', 'list', 'watch', 'create', 'patch', 'delete'];
  const apiGroups = ['rbac.authorization.k8s.io'];
  expect(sensitive).toEqual([
    { apiGroups: [''], resources: expect.arrayContaining(['serviceaccounts']), verbs },
    { apiGroups, resources: ['rolebindings'], verbs },
    { apiGroups, resources: ['roles', 'clusterroles'], verbs: ['list', 'watch'] },
    {
      apiGroups,
      resources: ['clusterroles'],
      resourceNames: ['trimtab-database-member', 'trimtab-project-logs', 'trimtab-project-tunnel'],
      verbs: ['bind'],
    },
  ]);
});

it.each([
  [
    ['a', 'b'],
    ['Role a', 'Role b'],
  ],
  [['*'], ['ClusterRole undefined']],
])('lets the secrets controller ask for tokens in %j', async (tokenNamespaces, roles) => {
  const objects = await render({ 'secret-sync-controller': { tokenNamespaces } });
  const granting = objects.filter(({ rules }) => JSON.stringify(rules ?? []).includes('serviceaccounts/token'));
  expect(granting.map(({ kind, metadata }) => `${kind} ${metadata.namespace}`)).toEqual(roles);
});

it('gives every Deployment a NetworkPolicy, and takes every image from the given registry', async () => {
  const objects = await render({ ...everyController({}), global: { imageRegistry: 'mirror.example.com/all/' } });
  const selectors = ofKind(objects, 'NetworkPolicy').map(({ spec }) => spec.podSelector);
  for (const { spec } of ofKind(objects, 'Deployment')) expect(selectors).toContainEqual(spec.selector);
  for (const { containers } of podSpecs(objects)) expect(containers[0].image).toMatch(/^mirror\.example\.com\/all\/\w/);
});

it('sizes, places and switches each controller by itself', async () => {
  const objects = await render({
    'supabase-operator': { replicas: 5, nodeSelector: { pool: 'a' }, serviceAccount: { annotations: { role: 'x' } } },
    'dns-zone-controller': { enabled: false },
  });
  expect(named(objects, 'Deployment', 'supabase-operator').spec).toMatchObject({
    replicas: 5,
    template: { spec: { nodeSelector: { pool: 'a' } } },
  });
  expect(named(objects, 'ServiceAccount', 'supabase-operator').metadata.annotations).toEqual({ role: 'x' });
  const { spec } = named(objects, 'Deployment', 'secret-sync-controller');
  expect([spec.replicas, spec.template.spec.nodeSelector]).toEqual([1, undefined]);
  expect(JSON.stringify(objects)).not.toContain('dns-zone-controller');
});

it('passes settings on as the text that a controller reads', async () => {
  const settings = {
    TRUSTED_NAMESPACES: ['a', 'b'],
    CROSS_NAMESPACE_SOURCES: false,
    MIN_RECONCILE_INTERVAL_SECS: 10_000_000,
    CLUSTER_NAME: 'a: "b" $(POD_NAME)\n',
  };
  const objects = await render({
    global: { env: [{ name: 'OTEL_SDK_DISABLED', value: 'true' }] },
    'secret-sync-controller': { settings, env: [{ name: 'OTEL_SDK_DISABLED', value: 'false' }] },
  });
  const env = envOf(objects, 'secret-sync-controller');
  expect(Object.fromEntries(env.map(({ name, value }) => [name, value]))).toMatchObject({
    TRUSTED_NAMESPACES: 'a,b',
    CROSS_NAMESPACE_SOURCES: 'false',
    MIN_RECONCILE_INTERVAL_SECS: '10000000',
    CLUSTER_NAME: 'a: "b" $$(POD_NAME)\n',
  });
  expect(env.filter(({ name }) => name === 'OTEL_SDK_DISABLED')).toEqual([
    { name: 'OTEL_SDK_DISABLED', value: 'false' },
  ]);
});

it('takes a setting in every form that the controller does', async () => {
  const placement = { nodeSelector: { 'any/label': 'a' }, affinity: { nodeAffinity: {} } };
  const asMap = { rest: { placement, resources: { limits: { memory: '1Gi', cpu: 1 } } }, auth: { smtp: { port: 25 } } };
  for (const [COMPONENT_DEFAULTS, INGRESS_TLS, DB_SSLMODE] of [
    [asMap, 'False', 'require\n'],
    [JSON.stringify(asMap), 'off', ''],
  ]) {
    const objects = await render({
      'supabase-operator': { settings: { COMPONENT_DEFAULTS, INGRESS_TLS, DB_SSLMODE } },
    });
    const { value } = envOf(objects, 'supabase-operator').find(({ name }) => name === 'COMPONENT_DEFAULTS');
    expect(JSON.parse(value)).toEqual(asMap);
  }
});

it('tells the controllers where Sentinel is', async () => {
  const sentinel = { master: 'main', addresses: ['b:26379', '[fd00::1]:26379'], existingSecret: 'sentinels' };
  const objects = await render({ global: { redis: { bundled: false, url: 'redis://a:26379', sentinel } } });
  expect(envOf(objects, 'supabase-operator').filter(({ name }) => name.startsWith('REDIS_'))).toEqual([
    { name: 'REDIS_URL', value: 'redis://a:26379' },
    { name: 'REDIS_SENTINEL_MASTER', value: 'main' },
    { name: 'REDIS_SENTINEL_ADDRESSES', value: 'b:26379,[fd00::1]:26379' },
    { name: 'REDIS_SENTINEL_PASSWORD', valueFrom: { secretKeyRef: { name: 'sentinels', key: 'password' } } },
  ]);
});

it('runs without Redis', async () => {
  expect(await template({ global: { installCrds: false, redis: { bundled: false } } })).not.toMatch(/redis/i);
});

const operatorWith = (settings) => ({ 'supabase-operator': { settings } });

it.each([
  [{ 'supabase-operator': { replica: 2 } }, 'replica'],
  [{ 'dns-zone-controller': null }, "'/dns-zone-controller': missing properties"],
  [{ 'supabase-opertor': {} }, 'supabase-opertor'],
  [operatorWith({ INGRESS_TSL: false }), 'INGRESS_TSL'],
  [operatorWith({ INGRESS_TLS: 'flase' }), "INGRESS_TLS': value must be one of 'true', 'false'"],
  [operatorWith({ DB_SSLMODE: 'required' }), "DB_SSLMODE': value must be one of 'disable', 'require'"],
  [operatorWith({ COMPONENT_DEFAULTS: { function: { enabled: false } } }), "'function' not allowed"],
  [operatorWith({ COMPONENT_DEFAULTS: { functions: { enable: false } } }), "'enable' not allowed"],
  [operatorWith({ COMPONENT_DEFAULTS: { rest: { resources: { limit: {} } } } }), "'limit' not allowed"],
  [operatorWith({ COMPONENT_DEFAULTS: { rest: { env: [{ name: 'A', vaule: '1' }] } } }), "'vaule' not allowed"],
  [{ global: { redis: { sentinel: { master: 'main' } } } }, "set global.redis.url to a Sentinel's address"],
  [{ global: { env: [{ name: 'LOG_LEVEL', value: 'debug' }] } }, 'LOG_LEVEL is in `env`'],
  [{ 'signal-controller': { enabled: true, env: [{ name: 'WEBHOOK_TOKEN' }] } }, 'WEBHOOK_TOKEN is in `env`'],
  [{ 'dns-zone-controller': { scaling: 'shard' } }, 'dns-zone-controller/scaling'],
  [{ 'supabase-operator': { shardCache: true } }, 'shardCache needs `scaling: shard`'],
  [{ 'supabase-operator': { autoscaling: { kind: 'hpa' } } }, 'needs `scaling: shard`'],
  [{ 'supabase-operator': { scaling: 'shard', autoscaling: { kind: 'keda' } } }, 'prometheusUrl is needed'],
  [{ global: { redis: { url: 'redis://redis.example.com' } } }, 'set global.redis.bundled to false'],
  [
    { global: { redis: { bundled: false, url: 'redis://:password@redis.example.com' } } },
    'Put the password in global.redis.existingSecret',
  ],
  [{ redis: { maxMemory: '192Mi' } }, 'such as 192mb'],
  [{ monitoring: { serviceMonitor: { enabled: true, interval: '30' } } }, 'such as 30s'],
])('refuses %j', async (values, cause) => {
  const { stderr } = await template(values).catch((error) => error);
  expect(stderr).toContain(cause);
  expect(stderr).not.toMatch(/match pattern|:password@/);
});

describe('the console', () => {
  const ofConsole = async (values) =>
    (await render(values)).filter(({ metadata }) => metadata.labels?.['app.kubernetes.io/name'] === 'console');

  it("has, with the manual's values, a host and a login, and no identity in the cluster", async () => {
    const objects = await ofConsole(parse(codeBlocks('docs/console.md', 'yaml')[0].text));
    expect(objects.map(({ kind }) => kind).sort()).toEqual(['Deployment', 'Ingress', 'NetworkPolicy', 'Service']);
    expect(podSpecs(objects)).toMatchObject([{ automountServiceAccountToken: false }]);
    expect(named(objects, 'Ingress', 'console').spec.tls).toEqual([
      { hosts: ['console.example.com'], secretName: 'console-tls' },
    ]);
    expect(envOf(objects, 'console')).toEqual(
      expect.arrayContaining([
        { name: 'NAMESPACES', value: 'team-shop,team-blog' },
        { name: 'OIDC_ISSUER', value: 'https://login.example.com' },
        { name: 'OIDC_CLIENT_SECRET', valueFrom: { secretKeyRef: { name: 'console-oidc', key: 'client-secret' } } },
      ]),
    );
  });

  it('stays off after `helm upgrade --reuse-values` from a version without it', async () => {
    const copy = tempFolder('chart');
    cpSync(chartFolder, copy.path, { recursive: true });
    const defaults = parse(readFileSync(join(chartFolder, 'values.yaml'), 'utf8'), { merge: true });
    copy.write({ 'values.yaml': JSON.stringify({ ...defaults, console: undefined }) });
    const { stdout } = await execa`helm template trimtab ${copy.path} --set=global.installCrds=false`.finally(
      copy.remove,
    );
    expect(stdout).toContain('name: trimtab-redis');
    expect(stdout).not.toContain('name: trimtab-console');
  });

  it.each([
    [{ oidc: { issuer: 'https://login.test', clientId: 'a' } }, 'console.url must say'],
    [{ url: 'https://console.test', oidc: { issuer: 'https://login.test' } }, 'needs console.oidc.clientId'],
    [{ url: 'http://console.test', ingress: { enabled: true } }, 'needs an https:// console.url'],
  ])('refuses %j', async (values, cause) => {
    await expect(render({ console: { enabled: true, ...values } })).rejects.toThrow(cause);
  });
});

describe('the examples', () => {
  const shown = (page, title) => parse(codeBlocks(page, 'yaml').find(({ heading }) => heading === title)!.text);

  it('for Argo CD renders the same twice, which a generated password would not', async () => {
    const values = example('argocd.yaml')[0].spec.source.helm.valuesObject;
    expect(await template(values)).toBe(await template(values));
    expect(await template()).not.toBe(await template());
  });

  it("for Flux opens Flux's port to the secrets controller", async () => {
    const objects = await render(example('flux.yaml')[1].spec.values);
    const { metadata, spec } = named(objects, 'NetworkPolicy', 'secret-sync-controller-flux');
    expect([metadata.namespace, spec.ingress[0].ports[0].port]).toEqual(['flux-system', 9090]);
    expect(spec.ingress[0].from[0].podSelector).toEqual(
      named(objects, 'Deployment', 'secret-sync-controller').spec.selector,
    );
  });

  it("for Flux selects the pods of Flux's own manifests, on the ports behind their Services", async () => {
    const [flux, objects] = await Promise.all([
      fluxInstallation(),
      render(
        Object.fromEntries(
          ['secret-sync-controller', 'supabase-operator'].map((app) => [app, { flux: { networkPolicy: true } }]),
        ),
      ),
    ]);
    const endpoints = ofKind(flux, 'Service').map(({ metadata: { name, namespace }, spec }) => {
      const pods = ofKind(flux, 'Deployment').map((deployment) => deployment.spec.template);
      const pod = pods.find(({ metadata }) => metadata.labels.app === spec.selector.app);
      const port = pod.spec.containers[0].ports.find((each) => each.name === spec.ports[0].targetPort);
      return { name, namespace, labels: pod.metadata.labels, port };
    });
    const openedFor = (app) => {
      const { metadata, spec } = named(objects, 'NetworkPolicy', `${app}-flux`);
      const isOpened = ({ namespace, labels, port: { containerPort, protocol } }) =>
        namespace === metadata.namespace &&
        spec.podSelector.matchExpressions.every(
          ({ key, operator, values }) => operator === 'In' && values.includes(labels[key]),
        ) &&
        spec.ingress[0].ports.some((port) => port.port === containerPort && port.protocol === protocol);
      return endpoints.filter(isOpened).map(({ name }) => name);
    };
    expect(openedFor('secret-sync-controller')).toEqual(['source-controller', 'notification-controller']);
    expect(openedFor('supabase-operator')).toEqual(['source-controller']);

    const { ingress } = named(objects, 'NetworkPolicy', 'secret-sync-controller-flux').spec;
    const scraping = ofKind(flux, 'NetworkPolicy').find(({ metadata }) => metadata.name === 'allow-scraping');
    const { port } = endpoints.find(({ name }) => name === 'webhook-receiver');
    expect(ingress.slice(1)).toEqual([
      ...scraping.spec.ingress,
      { ports: [{ port: port.containerPort, protocol: port.protocol }] },
    ]);
  });

  it('of values give a controller its settings', async () => {
    const env = envOf(await render(shown('docs/install.md', 'Values')), 'supabase-operator');
    expect(env).toContainEqual({ name: 'COMPONENT_DEFAULTS', value: '{"functions":{"enabled":false}}' });
  });

  it.each([
    ['By CPU use', 'supabase-operator', 'HorizontalPodAutoscaler', { minReplicas: 2, maxReplicas: 6 }],
    ['By queue depth', 'secret-sync-controller', 'ScaledObject', { maxReplicaCount: 8 }],
  ])('of scaling %s leave the replicas to the autoscaler', async (title, app, kind, limits) => {
    const objects = await render(shown('docs/scaling.md', title));
    expect(named(objects, kind, app).spec).toMatchObject({ ...limits, scaleTargetRef: { name: `trimtab-${app}` } });
    expect(named(objects, 'Deployment', app).spec.replicas).toBeUndefined();
  });
});
