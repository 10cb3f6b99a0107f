// The controller runs from the chart, with a standby, and clients ask through real Services. The cluster is dual-stack
// with IPv6 first, so probes, NOTIFY and transfers go over IPv6, and it admits pods as OpenShift does.
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { isReady, KubeClient, kinds } from '@trimtab/reconcile-kit';
import {
  codeBlocks,
  eventually,
  images,
  nodeStartTimeoutMs,
  openShiftUser,
  signalContainer,
  startNode,
  startServerProcess,
  tempFolder,
  workspaceRoot,
} from '@trimtab/testbed';
import { recordKinds } from '../src/api/records.ts';
import { Bind9Instance } from '../src/api/servers.ts';
import { isServing } from '../src/objects/pods.ts';
import { soaRecord } from './soa-record.ts';
import { address } from './world.ts';

const SLOW_MS = 600_000;
const patiently = { timeoutMs: 300_000, intervalMs: 500 };
const controller = 'trimtab-dns-zone-controller';
const folder = tempFolder('dns-docs');
let node, client, steady;

/** In the namespace `default`, unless the command names another. */
const kubectl = (command, input) => node.kubectl(command.split(' '), input);
const get = (kind, name, namespace = 'default') => client.get(kind, { namespace, name });
const list = (kind, matchLabels) => client.list(kind, { labelSelector: { matchLabels } });
const untilReady = (kind, name) => eventually(() => expectReady(kind, name), patiently).catch(explain);
const livePods = async (labels) =>
  (await list(kinds.Pod, labels)).filter(({ metadata }) => !metadata.deletionTimestamp);
const podsOf = (instance) => livePods({ instance });
const controllerLabels = { 'app.kubernetes.io/name': 'dns-zone-controller' };
const scaleController = (replicas) =>
  client.patch(kinds.Deployment, { namespace: 'trimtab-system', name: controller }, { spec: { replicas } });
const object = (kind, name, spec, metadata = {}) => ({
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind,
  metadata: { name, ...metadata },
  spec,
});

async function expectReady(kind, name) {
  const found = await get(kind, name);
  if (!isReady(found)) throw new Error(`${name} is not ready: ${JSON.stringify(found.status?.conditions)}`);
}

async function explain(error) {
  const commands = [
    'get dnszone steady -o jsonpath={.status.serial}{.status.conditions}{.status.bind9Instances}',
    'get pods --all-namespaces',
    'logs -l instance=steady --prefix --tail=8',
    'logs -n trimtab-system -l app.kubernetes.io/name=dns-zone-controller --prefix --tail=5',
  ];
  const reports = await Promise.all(commands.map((command) => kubectl(command).catch(String)));
  throw new Error([error.message, ...reports].join('\n'));
}

/** An instance, a zone `<name>.test` on it, and that zone's `www`. */
function served(name, spec) {
  const labels = { zone: name };
  return [
    object('Bind9Instance', name, { role: 'primary', ...spec }),
    object('DNSZone', name, {
      zoneName: `${name}.test`,
      soaRecord,
      instances: [{ name }],
      recordsFrom: [{ selector: { matchLabels: labels } }],
    }),
    object('ARecord', name, address('www', '192.0.2.1'), { labels }),
  ];
}

/** Asks at each address of the instance's Service, and returns the first. */
async function expectAnswer(instance, name, wanted) {
  const { clusterIPs } = (await get(kinds.Service, instance)).spec;
  for (const server of clusterIPs) {
    await eventually(
      async () => expect(await node.exec(['dig', '-r', `@${server}`, '+short', '+time=2', name])).toBe(wanted),
      patiently,
    );
  }
  return clusterIPs[0];
}

async function startClient(instance) {
  const name = `www.${instance}.test`;
  const command = [
    'node',
    join(import.meta.dirname, 'query-forever.ts'),
    await expectAnswer(instance, name, '192.0.2.1'),
    name,
  ];
  const log = join(folder.path, `${instance}.log`);
  const { stop } = await startServerProcess({ ...node.inside(command), log, ready: '\n' });
  return { stop, expectOnlyRightAnswers: () => expect(readFileSync(log, 'utf8')).toBe('192.0.2.1\n') };
}

async function expectChangesToArrive(host) {
  await node.apply(object('ARecord', host, address(host, '192.0.2.2'), { labels: { zone: 'steady' } }));
  await untilReady(recordKinds.A, host);
  await expectAnswer('steady', `${host}.steady.test`, '192.0.2.2');
}

async function expectReplaced(instance, former) {
  const isNew = ({ metadata }) => !former.some((pod) => pod.metadata.uid === metadata.uid);
  await eventually(async () => expect((await podsOf(instance)).map(isNew)).toEqual(former.map(() => true)), patiently);
  await untilReady(Bind9Instance, instance);
}

/** Applies each manifest and runs each command, until it prints what the page shows. Returns kubectl's warnings. */
async function expectExamplesToWork(blocks) {
  const words = (text) => text.trim().split(/\s+/);
  const shell = (script, input) =>
    node.exec(['bash', '-euo', 'pipefail', '-c', `cd "$0"\n${script}`, folder.path], { input });
  let applied = '';
  for (const [index, { language, text }] of blocks.entries()) {
    const shown = blocks[index + 1]?.language === 'text' ? words(blocks[index + 1].text) : expect.anything();
    if (language === 'yaml') applied += await shell('kubectl apply -f - 2>&1', text);
    if (language === 'sh') await eventually(async () => expect(words(await shell(text))).toEqual(shown), patiently);
  }
  return applied.match(/^Warning: .*/gm) ?? [];
}

beforeAll(async () => {
  symlinkSync(join(workspaceRoot, 'crds'), join(folder.path, 'crds'));
  node = await startNode({ images: [images.bindImage], ipFamilies: ['IPv6', 'IPv4'], openshift: true });
  client = KubeClient.connect({ name: 'test', kubeconfig: node.kubeconfig });
  // Nothing listens at that proxy, and no NO_PROXY names the API server: a pod must reach it directly all the same.
  const env = [{ name: 'HTTPS_PROXY', value: 'http://127.0.0.1:9' }];
  await node.installChart(['dns-zone-controller'], { global: { openshift: true, env } });
  await node.apply(...served('steady', { replicas: 2, service: { spec: { ipFamilyPolicy: 'RequireDualStack' } } }));
  await untilReady(Bind9Instance, 'steady');
  steady = await startClient('steady');
}, nodeStartTimeoutMs);

// A deleted pod drains for 20 s. The tests go on meanwhile, and this checks that none of those ends cost an answer.
afterAll(async () => {
  if (!steady) return;
  await eventually(async () => expect(await list(kinds.Pod, { instance: 'steady' })).toHaveLength(2), patiently);
  await expectAnswer('steady', 'www.steady.test', '192.0.2.1');
  steady.expectOnlyRightAnswers();
}, SLOW_MS);

afterAll(async () => {
  await steady?.stop();
  await client?.close();
  await node?.stop();
  folder.remove();
});

it('BIND runs as the user that OpenShift chose, from a path that the host does not confine, on both families', async () => {
  const [{ metadata }] = await podsOf('steady');
  const printed = await node.kubectl(['exec', metadata.name, '--', 'sh', '-c', 'id -u; readlink /proc/1/exe']);
  expect(printed).toBe(`${openShiftUser}\n/usr/libexec/named`);
  expect((await get(kinds.Service, 'steady')).spec.ipFamilies).toEqual(['IPv6', 'IPv4']);
  await expectAnswer('steady', 'www.steady.test', '192.0.2.1');
});

describe('with the controller running', () => {
  it.concurrent(
    "the manual's examples work",
    async () => {
      const forProjects = codeBlocks('docs/dns/endpoints.md').filter(({ heading }) => heading === 'Supabase projects');
      const pages = ['servers', 'zones', 'dnssec'].flatMap((page) => codeBlocks(`docs/dns/${page}.md`));
      expect(await expectExamplesToWork([...pages, ...forProjects])).toEqual([]);
      // Their pods would go on being probed for the rest of this file.
      await kubectl('-n dns delete clusterbind9providers,bind9clusters,bind9instances,dnszones --all --wait=false');
    },
    SLOW_MS,
  );

  it.concurrent(
    'a BIND that hangs is restarted, and serves its zones again',
    async () => {
      await node.apply(...served('hanging', {}));
      await untilReady(Bind9Instance, 'hanging');
      await expectAnswer('hanging', 'www.hanging.test', '192.0.2.1');
      const containerOf = async () => (await podsOf('hanging'))[0].status.containerStatuses[0];
      await signalContainer(node, (await containerOf()).containerID, 'STOP');
      await eventually(async () => expect((await containerOf()).restartCount).toBe(1), patiently);
      await expectAnswer('hanging', 'www.hanging.test', '192.0.2.1');
      await kubectl('delete bind9instance,dnszone hanging --wait=false');
    },
    SLOW_MS,
  );

  it.concurrent(
    'no answer is lost while a key rotates and a pod is deleted',
    async () => {
      const former = await podsOf('steady');
      await kubectl('delete secret steady-rndc-key');
      await expectReplaced('steady', former);
      const [{ metadata }] = await podsOf('steady');
      await kubectl(`delete pod ${metadata.name} --wait=false`);
      await eventually(async () => expect((await podsOf('steady')).map(isServing)).toEqual([true, true]), patiently);
      await untilReady(Bind9Instance, 'steady');
      await expectChangesToArrive('rotated');
      steady.expectOnlyRightAnswers();
    },
    SLOW_MS,
  );
});

it(
  'the Service for transfers follows the leader',
  async () => {
    const leader = async () =>
      (await get(kinds.EndpointSlice, `${controller}-primary`, 'trimtab-system')).endpoints[0].addresses[0];
    const [items, first] = await eventually(async () => {
      const [pods, address] = [await livePods(controllerLabels), await leader()];
      expect(pods.map(({ status }) => status.containerStatuses?.[0].ready)).toEqual([true, true]);
      expect(pods.map(({ status }) => status.podIP)).toContain(address);
      return [pods, address];
    }, patiently);
    const standby = items.find(({ status }) => status.podIP !== first).status.podIP;
    // A refused connection would make BIND shun the address.
    expect(await node.exec(['dig', '-r', '+tcp', '-p5353', `@${standby}`, 'steady.test'])).toContain('status: REFUSED');
    await kubectl(
      `-n trimtab-system delete pod ${items.find(({ status }) => status.podIP === first).metadata.name} --wait=false`,
    );
    await eventually(async () => expect(await leader()).not.toBe(first), patiently);
    await expectChangesToArrive('succeeded');
    steady.expectOnlyRightAnswers();
  },
  SLOW_MS,
);

describe('with the controller away', () => {
  beforeEach(async () => {
    // A container's first process ignores SIGTERM until it has a handler, so one that is still loading takes 30 s to end.
    await eventually(
      async () => expect((await livePods(controllerLabels)).map(isServing)).not.toContain(false),
      patiently,
    );
    await scaleController(0);
    await eventually(async () => expect(await list(kinds.Pod, controllerLabels)).toEqual([]), patiently);
  }, SLOW_MS);

  afterAll(async () => {
    await scaleController(2);
    await untilReady(Bind9Instance, 'steady');
  }, SLOW_MS);

  it(
    'a new pod stays out of the Service, and the old one stays in',
    async () => {
      const [leaving, staying] = await podsOf('steady');
      await kubectl(`delete pod ${leaving.metadata.name} --wait=false`);
      await eventually(async () => {
        const pods = await podsOf('steady');
        expect(pods.map(({ status }) => status.containerStatuses?.[0].ready)).toEqual([true, true]);
        const slices = await list(kinds.EndpointSlice, { 'kubernetes.io/service-name': 'steady' });
        const endpoints = slices.find(({ addressType }) => addressType === 'IPv6').endpoints;
        expect(endpoints.map(({ targetRef }) => targetRef.name)).toEqual(
          expect.arrayContaining(pods.map(({ metadata }) => metadata.name)),
        );
        expect(endpoints.filter(({ conditions }) => conditions.ready).map(({ targetRef }) => targetRef.name)).toEqual([
          staying.metadata.name,
        ]);
      }, patiently);
      steady.expectOnlyRightAnswers();
    },
    SLOW_MS,
  );

  it(
    "the steps of the migration page take over bindy's server, and lose no answer",
    async () => {
      await node.apply(...served('legacy', {}));
      // The page's last example is a zone of this cluster.
      const edge = object('Bind9Cluster', 'edge', { primary: { replicas: 1 } }, { namespace: 'dns' });
      const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'dns' } };
      await kubectl('apply -f -', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [namespace, edge] }));
      await kubectl(
        'patch bind9instance legacy --type merge -p {"metadata":{"finalizers":["bindy.firestoned.io/bind9instance-finalizer"]}}',
      );
      const { uid } = (await get(Bind9Instance, 'legacy')).metadata;
      await kubectl(
        'create -f -',
        readFileSync(join(import.meta.dirname, 'bindy-server.yaml'), 'utf8').replaceAll('INSTANCE_UID', uid),
      );
      await kubectl('create namespace bindy-system');
      await kubectl('-n bindy-system create deployment bindy --image=absent --replicas=0');
      const legacy = await startClient('legacy');
      const [former, key] = [await podsOf('legacy'), await get(kinds.Secret, 'legacy-rndc-key')];

      try {
        const [stopBindy, replaceCrds, ...rest] = codeBlocks('docs/dns/migrating-from-bindy.md');
        await expectExamplesToWork([stopBindy, replaceCrds]);
        await scaleController(1);
        expect(await expectExamplesToWork(rest)).toEqual([expect.stringContaining('spec.clusterRef is deprecated')]);
        await expectReplaced('legacy', former);
        legacy.expectOnlyRightAnswers();
      } finally {
        await legacy.stop();
      }
      expect((await get(kinds.Service, 'legacy')).spec.ports.map(({ port }) => port)).toEqual([53, 53]);
      expect((await get(kinds.Secret, 'legacy-rndc-key')).data.secret).toBe(key.data.secret);
      expect((await get(Bind9Instance, 'legacy')).metadata.finalizers).toBeUndefined();
      await untilReady(Bind9Instance, 'steady');
      steady.expectOnlyRightAnswers();
    },
    SLOW_MS,
  );
});
