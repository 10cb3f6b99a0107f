// One release on an IPv6-only cluster, taken in order through the pages on installing, security, troubleshooting and
// scaling.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { codeBlocks, nodeStartTimeoutMs, runShellExamples, startNode, sumMetric, tempFolder } from '@trimtab/testbed';
import { execa } from 'execa';
import { parse } from 'yaml';
import * as local from '../src/index.ts';

const { eventually, images, chartNamespace: namespace } = local;
const slow = 600_000;
const registry = 'registry.example.com';
const apps = ['supabase-operator', 'secret-sync-controller', 'dns-zone-controller'];
const files = tempFolder('chart');
let node, installOutput;
let servers: local.ServerProcess[] = [];

const shown = (page, title) => codeBlocks(`docs/${page}.md`).filter(({ heading }) => heading === title);
const follow = (title) =>
  runShellExamples(shown('install', title), {
    cwd: local.workspace,
    env: { REGISTRY: registry, KUBECONFIG: node.kubeconfig, HOME: files.path },
  });
const sharding = parse(shown('scaling', 'By hand')[0].text)['secret-sync-controller'];
const kubectl = (line) => node.kubectl(line.split(' '));
const untilProjectRuns = () => kubectl('wait supabaseinstance/shop --for=condition=Ready --timeout=5m');
const secret = (space, name, stringData) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { namespace: space, name },
  stringData,
});

async function upgrade(values) {
  files.write({ 'values.json': JSON.stringify(values) });
  await local.helm(node, [
    'upgrade',
    'trimtab',
    local.chartFolder,
    '--reuse-values',
    '-f',
    `${files.path}/values.json`,
  ]);
  await local.waitForDeployments(node, namespace);
}

/** A server outside the cluster, which pods reach at the node's address. */
async function startBesideNode(command, ready) {
  const log = join(files.path, `${command[0]}.log`);
  servers = [...servers, await local.startServerProcess({ ...node.inside(command), cwd: files.path, log, ready })];
}

beforeAll(async () => {
  const ofApp = async (app) => ({
    ...local.appImage(app, local.chartVersion(), await local.bundleApp(app, join(files.path, app))),
    names: [`${registry}/trimtab/${app}:${local.chartVersion()}`],
  });
  const redis = { ...images.redisImage, names: images.redisImage.names.map((name) => `${registry}/library/${name}`) };
  const tools = { ...images.databaseToolsImage, names: [`${registry}/trimtab/database-tools:1`] };
  const { postgresImage, nginxImage, busyboxImage, bindImage } = images;
  node = await startNode({
    images: [postgresImage, tools, nginxImage, busyboxImage, bindImage, redis],
    ipFamilies: ['IPv6'],
  });
  await node.load(...(await Promise.all(apps.map(ofApp))));
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await node.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace, labels } });
  [{ printed: installOutput }] = await follow('Install');

  const off = ['auth', 'rest', 'realtime', 'storage', 'meta', 'studio', 'functions', 'ingress'];
  await node.apply({
    apiVersion: 'supacontrol.qubitquilt.com/v1alpha1',
    kind: 'SupabaseInstance',
    metadata: { name: 'shop' },
    spec: { projectName: 'shop', ...Object.fromEntries(off.map((name) => [name, { enabled: false }])) },
  });
}, nodeStartTimeoutMs);

afterAll(async () => {
  await Promise.all([node, ...servers].map((server) => server?.stop()));
  files.remove();
});

describe('as installed', () => {
  const inPod = (app, script) =>
    node.kubectl(['-n', namespace, 'exec', `deploy/trimtab-${app}`, '--', 'sh', '-ec', script]);

  it.concurrent(
    'the release came from a registry of our own, under the restricted level, and passed `helm test`',
    () => {
      expect(installOutput.match(/Phase: +Succeeded/g)).toHaveLength(apps.length);
    },
  );

  it.concurrent('the controllers wait for events at the bundled Redis', async () => {
    await eventually(
      async () =>
        expect(await inPod('redis', 'REDISCLI_AUTH=$PASSWORD redis-cli client list')).toMatch(
          / addr=\[fd00:.*cmd=bzpopmin/,
        ),
      { intervalMs: 1000 },
    );
  });

  it.concurrent(
    'BIND gets a zone, and answers with the IPv6 address of its name server',
    async () => {
      const object = (kind, spec) => ({
        apiVersion: 'bindy.firestoned.io/v1beta1',
        kind,
        metadata: { name: 'six' },
        spec,
      });
      const timers = { serial: 1, refresh: 3600, retry: 600, expire: 604_800, negativeTtl: 60 };
      await node.apply(
        object('Bind9Instance', { role: 'primary' }),
        object('DNSZone', {
          zoneName: 'six.test',
          soaRecord: { primaryNs: 'ns.six.test.', adminEmail: 'a@six.test', ...timers },
          nameServers: [{ hostname: 'ns.six.test.', ipv6Address: '2001:db8::53' }],
          instances: [{ name: 'six' }],
        }),
      );
      await kubectl('wait bind9instance/six dnszone/six --for=condition=Ready --timeout=5m');
      const server = await kubectl('get bind9instance six -o jsonpath={.status.serviceAddress}');
      const ask = () => node.exec(['dig', '-r', `@${server}`, '+short', '+time=2', 'ns.six.test', 'AAAA']);
      await eventually(async () => expect(await ask()).toBe('2001:db8::53'), { intervalMs: 500 });
      await kubectl('delete bind9instance/six dnszone/six');
    },
    slow,
  );

  it.concurrent("the secrets controller's pod can build a kustomization", async () => {
    const printed = await inPod(
      'secret-sync-controller',
      `mkdir /tmp/app && cd /tmp/app
      echo 'secretGenerator: [{name: a, literals: [A=1]}]' > kustomization.yaml
      node /app/main.js check . --environment prod --kustomize-path .`,
    );
    expect(printed).toBe('vault  default-A\n1 name, 0 warnings, 0 errors');
  });

  it.concurrent('its git gets as far as connecting, over HTTPS and over SSH, and can pack a commit', async () => {
    // The pod's own probe port is the only server there, and speaks neither protocol.
    const printed = await inPod(
      'secret-sync-controller',
      `git init --quiet /tmp/git && cd /tmp/git
      git ls-remote https://127.0.0.1:8081/a 2>&1 || true
      GIT_SSH_COMMAND='ssh -v -o BatchMode=yes' git ls-remote ssh://git@127.0.0.1:8081/a 2>&1 || true
      echo 1 > packed-file && git add . && git -c user.name=a -c user.email=a@a.test commit --quiet -m a
      git archive --format=tar.gz HEAD | tar tz`,
    );
    expect(printed).toMatch(/handshake[^]*Connection established[^]*packed-file/);
  });
});

it('the documented commands read /readyz where `metricsFrom` shuts the API server out', async () => {
  // This node enforces no NetworkPolicy. So a rule in its own network namespace refuses what that policy would.
  const rule = 'OUTPUT --destination fd00:214::/64 --protocol tcp --dport 8081 --jump REJECT'.split(' ');
  await node.exec(['ip6tables', '--insert', ...rule]);
  try {
    const throughApiServer = `/api/v1/namespaces/${namespace}/services/trimtab-supabase-operator:8081/proxy/readyz`;
    await expect(node.request('GET', throughApiServer)).rejects.toThrow('connection refused');
    for (const blocks of [shown('settings', 'Probes'), shown('troubleshooting', 'A controller is silent')]) {
      const [{ printed }] = await runShellExamples(blocks, { env: { KUBECONFIG: node.kubeconfig, HOME: files.path } });
      expect(printed).toContain('"leading":true');
    }
  } finally {
    await node.exec(['ip6tables', '--delete', ...rule]);
  }
});

it(
  'upgrades the CRDs, keeps the password of Redis, and restarts no pod of a project',
  async () => {
    await untilProjectRuns();
    const lasting = async () => [
      await kubectl(`get secret trimtab-redis -n ${namespace} -o jsonpath={.data.password}`),
      await kubectl('get deployments,statefulsets,pods -n supa-shop -o jsonpath={..uid}{..generation}{..restartCount}'),
    ];
    const before = await lasting();
    // As an older release would have left it.
    const crd = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions/supabaseinstances.supacontrol.qubitquilt.com';
    await node.request('PATCH', `${crd}?fieldManager=older`, { spec: { names: { shortNames: null } } });

    await follow('Upgrade');
    // The other two changes spare the later tests an upgrade, and the restarts of a controller that they do not use.
    await upgrade({
      'supabase-operator': { logLevel: 'debug' },
      'secret-sync-controller': { ...sharding, replicas: 1 },
      'dns-zone-controller': { enabled: false },
    });

    await eventually(async () =>
      expect(await kubectl(`logs -n ${namespace} deploy/trimtab-supabase-operator`)).toContain('"object":"shop"'),
    );
    expect((await node.request('GET', crd)).spec.names.shortNames).toContain('sbi');
    expect(await lasting()).toEqual(before);
  },
  slow,
);

it.each(['security', 'troubleshooting'])(
  'prints what the page on %s shows',
  async (page) => {
    // A pod that the upgrade replaced could go while its log is being read.
    await eventually(async () =>
      expect(await kubectl(`get pods -n ${namespace} -o jsonpath={..deletionTimestamp}`)).toBe(''),
    );
    const env = { KUBECONFIG: node.kubeconfig, HOME: files.path };
    const examples = await runShellExamples(codeBlocks(`docs/${page}.md`), { env });
    const withOutput = examples.filter((example) => example.shown !== undefined);
    expect(withOutput).not.toEqual([]);
    expect(withOutput.map((example) => example.printed)).toEqual(withOutput.map((example) => example.shown));
  },
  slow,
);

it(
  'loses and repeats no write while a controller goes from one replica to three and back',
  async () => {
    const configs = Array.from({ length: 24 }, (_, index) => `app-${index}`);
    const dev = [
      '-dev',
      '-dev-no-store-token',
      '-dev-root-token-id=root',
      `-dev-listen-address=[${node.address}]:8200`,
    ];
    await startBesideNode(['vault', 'server', ...dev], 'Development mode');
    await local.applyAddOn(node, 'flux-system');
    await local.installCrds(node, [local.gitRepositoryCrd]);
    await local.waitForDeployments(node, 'flux-system');

    const vault = await node.forward(node.address, 8200);
    const read = async (name) => {
      const answer = await fetch(`http://127.0.0.1:${vault.port}/v1/secret/data/${name}-ROUND`, {
        headers: { 'x-vault-token': 'root' },
      });
      return (await answer.json()).data;
    };
    let round = 0;
    async function changeSource() {
      files.write({ 'repo/deployment-configuration/dev/application.secrets.env': `ROUND=${++round}\n` });
      await local.publishFolder(node, { namespace: 'default', name: 'repo' }, join(files.path, 'repo'), node.artifacts);
    }
    const arrived = () =>
      eventually(async () => {
        for (const name of configs) expect((await read(name))?.data.value).toBe(String(round));
      });
    const provider = {
      vault: { address: `http://[${node.address}]:8200`, auth: { tokenSecretRef: { name: 'vault', key: 'token' } } },
    };
    await changeSource();
    await node.apply(
      secret('default', 'vault', { token: 'root' }),
      ...configs.map((name) => ({
        apiVersion: 'secret-management.octopilot.io/v1beta1',
        kind: 'SecretManagerConfig',
        metadata: { namespace: 'default', name },
        spec: { sourceRef: { name: 'repo' }, secrets: { environment: 'dev', prefix: name }, provider },
      })),
    );
    await arrived();

    const pods = async () => {
      const selector = 'labelSelector=app.kubernetes.io/name=secret-sync-controller';
      return (await node.request('GET', `/api/v1/namespaces/${namespace}/pods?${selector}`)).items;
    };
    const runsOf = async ({ metadata }) => {
      const path = `/api/v1/namespaces/${namespace}/pods/${metadata.name}:8081/proxy/metrics`;
      return sumMetric(await node.request('GET', path), 'controller_runtime_reconcile_total', { result: 'success' });
    };
    async function scaleUnderLoad(replicas) {
      let isScaled = false;
      const load = async () => {
        while (!isScaled) await changeSource().then(arrived);
      };
      const scale = async () => {
        await upgrade({ 'secret-sync-controller': { ...sharding, replicas } });
        await eventually(async () => {
          const runs = await Promise.all((await pods()).map(runsOf));
          expect(runs.map((count) => count > configs.length)).toEqual(Array(replicas).fill(true));
        });
      };
      await Promise.all([load(), scale().finally(() => (isScaled = true))]);
    }
    try {
      await scaleUnderLoad(3);
      await scaleUnderLoad(1);
      await changeSource().then(arrived);
      // Vault counts a version for each write, whether or not the value differs.
      for (const name of configs) expect((await read(name)).metadata.version).toBe(round);
    } finally {
      vault.stop();
    }
  },
  slow,
);

it(
  'reaches a Redis of our own over TLS, with a password that no URL could hold',
  async () => {
    const password = 'p@ss/w#rd%41?$(x)';
    await execa({
      cwd: files.path,
    })`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout redis.key
    -out redis.crt -subj /CN=redis -addext subjectAltName=IP:${node.address}`;
    const tls = '--tls-port 6380 --tls-cert-file redis.crt --tls-key-file redis.key --tls-auth-clients no'.split(' ');
    await startBesideNode(['redis-server', ...tls, '--requirepass', password], 'Ready to accept connections');
    const ca = readFileSync(join(files.path, 'redis.crt'), 'utf8');
    await node.apply(secret(namespace, 'own-redis', { password, 'ca.crt': ca }));
    const { redis } = parse(shown('install', 'Redis')[0].text).global;

    await upgrade({ global: { redis: { ...redis, url: `rediss://[${node.address}]:6380` } } });

    await eventually(async () => {
      const clients = await node.exec(['redis-cli', 'client', 'list'], { env: { REDISCLI_AUTH: password } });
      expect(clients).toMatch(/laddr=\S+:6380 .*cmd=bzpopmin/);
    });
    expect(await kubectl(`get deployment trimtab-redis -n ${namespace} --ignore-not-found`)).toBe('');
  },
  slow,
);

it(
  'leaves the project running when it is uninstalled, and removes everything when that is asked for',
  async () => {
    await untilProjectRuns();
    const state = () => kubectl('get pods,secrets,pvc -n supa-shop -o jsonpath={..uid}{..deletionTimestamp}');
    const before = await state();
    await follow('Uninstall');
    expect(await kubectl(`get deployments -n ${namespace} -o name`)).toBe('');
    expect(await kubectl('get supabaseinstance shop -o jsonpath={.status.phase}{..deletionTimestamp}')).toBe('Running');
    expect(await state()).toBe(before);

    // This also installs it again in the way that is meant for a cluster of one's own.
    const cli = [
      join(local.workspace, 'apps/cli/src/main.ts'),
      'up',
      '--context=trimtab-local',
      `--registry=${registry}`,
    ];
    files.write({
      'values.json': JSON.stringify({ redis: { image: { registry } }, 'dns-zone-controller': { replicas: 1 } }),
    });
    const env = { KUBECONFIG: node.kubeconfig, HOME: files.path };
    await execa(process.execPath, [...cli, `--values=${files.path}/values.json`], { env });
    await follow('Remove everything');

    const left = await kubectl('get crds,namespaces,clusterroles,persistentvolumes -o name');
    expect(left).not.toMatch(/trimtab|supa|bindy|octopilot/);
  },
  slow,
);
