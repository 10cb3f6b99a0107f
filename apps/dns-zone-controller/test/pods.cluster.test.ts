// The controller runs from the chart, with a standby, and clients ask through real Services.
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { isReady } from '@trimtab/reconcile-kit';
import {
  codeBlocks,
  eventually,
  images,
  nodeStartTimeoutMs,
  startNode,
  startServerProcess,
  tempFolder,
  workspaceRoot,
} from '@trimtab/testbed';
import { soaRecord } from './soa-record.ts';
import { address } from './world.ts';

const SLOW_MS = 600_000;
const patiently = { timeoutMs: 300_000, intervalMs: 500 };
const controller = 'trimtab-dns-zone-controller';
const folder = tempFolder('dns-docs');
let node, steady;

/** In the namespace `default`, unless the command names another. */
const kubectl = (command, input) => node.kubectl(command.split(' '), input);
const get = async (what) => JSON.parse(await kubectl(`get ${what} -o json`));
const untilReady = (what) => eventually(() => expectReady(what), { ...patiently, intervalMs: 1000 }).catch(explain);
const podsOf = async (instance) =>
  (await get(`pods -l instance=${instance}`)).items.filter(({ metadata }) => !metadata.deletionTimestamp);
const object = (kind, name, spec, metadata = {}) => ({
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind,
  metadata: { name, ...metadata },
  spec,
});

async function expectReady(what) {
  const found = await get(what);
  if (!isReady(found)) throw new Error(`${what} is not ready: ${JSON.stringify(found.status?.conditions)}`);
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

async function expectAnswer(instance, name, wanted) {
  const { clusterIP } = (await get(`service ${instance}`)).spec;
  await eventually(
    async () => expect(await node.exec(['dig', '-r', `@${clusterIP}`, '+short', '+time=2', name])).toBe(wanted),
    patiently,
  );
  return clusterIP;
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
  await untilReady(`arecord ${host}`);
  await expectAnswer('steady', `${host}.steady.test`, '192.0.2.2');
}

async function expectReplaced(instance, former) {
  const isNew = ({ metadata }) => !former.some((pod) => pod.metadata.uid === metadata.uid);
  await eventually(async () => expect((await podsOf(instance)).map(isNew)).toEqual(former.map(() => true)), patiently);
  await untilReady(`bind9instance ${instance}`);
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
  node = await startNode({ images: [images.bindImage] });
  await node.installChart(['dns-zone-controller'], { 'dns-zone-controller': { replicas: 2 } });
  await node.apply(...served('steady', { replicas: 2 }));
  await untilReady('bind9instance steady');
  steady = await startClient('steady');
}, nodeStartTimeoutMs);

afterAll(async () => {
  await steady?.stop();
  await node?.stop();
  folder.remove();
});

describe('with the controller running', () => {
  it.concurrent(
    'the examples of the pages on servers and zones work',
    async () => {
      expect(
        await expectExamplesToWork(['servers', 'zones'].flatMap((page) => codeBlocks(`docs/dns/${page}.md`))),
      ).toEqual([]);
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
      await kubectl(`delete pod ${metadata.name}`);
      await untilReady('bind9instance steady');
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
      (await get(`-n trimtab-system endpointslice ${controller}-primary`)).endpoints[0].addresses[0];
    const { items } = await get('-n trimtab-system pods -l app.kubernetes.io/name=dns-zone-controller');
    const first = await leader();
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
  beforeAll(async () => {
    await kubectl(`-n trimtab-system scale deployment ${controller} --replicas=0`);
    await kubectl(
      '-n trimtab-system wait pods -l app.kubernetes.io/name=dns-zone-controller --for=delete --timeout=5m',
    );
  }, SLOW_MS);

  it(
    'a new pod stays out of the Service, and the old one stays in',
    async () => {
      const [leaving, staying] = await podsOf('steady');
      await kubectl(`delete pod ${leaving.metadata.name} --wait=false`);
      await eventually(async () => {
        const pods = await podsOf('steady');
        expect(pods.map(({ status }) => status.containerStatuses?.[0].ready)).toEqual([true, true]);
        const endpoints = (await get('endpointslices -l kubernetes.io/service-name=steady')).items.flatMap(
          (slice) => slice.endpoints,
        );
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
      await kubectl(
        'patch bind9instance legacy --type merge -p {"metadata":{"finalizers":["bindy.firestoned.io/bind9instance-finalizer"]}}',
      );
      const { uid } = (await get('bind9instance legacy')).metadata;
      await kubectl(
        'create -f -',
        readFileSync(join(import.meta.dirname, 'bindy-server.yaml'), 'utf8').replaceAll('INSTANCE_UID', uid),
      );
      await kubectl('create namespace bindy-system');
      await kubectl('-n bindy-system create deployment bindy --image=absent --replicas=0');
      const legacy = await startClient('legacy');
      const [former, key] = [await podsOf('legacy'), await get('secret legacy-rndc-key')];

      try {
        const [stopBindy, replaceCrds, ...rest] = codeBlocks('docs/dns/migrating-from-bindy.md');
        await expectExamplesToWork([stopBindy, replaceCrds]);
        await kubectl(`-n trimtab-system scale deployment ${controller} --replicas=1`);
        expect(await expectExamplesToWork(rest)).toEqual([expect.stringContaining('spec.clusterRef is deprecated')]);
        await expectReplaced('legacy', former);
        legacy.expectOnlyRightAnswers();
      } finally {
        await legacy.stop();
      }
      expect((await get('service legacy')).spec.ports.map(({ port }) => port)).toEqual([53, 53]);
      expect((await get('secret legacy-rndc-key')).data.secret).toBe(key.data.secret);
      expect((await get('bind9instance legacy')).metadata.finalizers).toBeUndefined();
      await untilReady('bind9instance steady');
      steady.expectOnlyRightAnswers();
    },
    SLOW_MS,
  );
});
