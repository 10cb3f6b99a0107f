import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { waitForDeployments } from '@trimtab/local-cluster';
import { images } from '@trimtab/testbed';
import { execa } from 'execa';
import { get, list, namespaceNamed, node, patiently, untilReady } from './cluster.ts';
import { projectHost } from './ingress.ts';
import { acrossUpgrade } from './upgrade.ts';

const namespace = 'dns-system';
const zones = ['supabase.test', 'example.test'];
/** One name from a record object, and one from the project's status. */
const answers = { 'www.example.test': '192.0.2.80', [projectHost.name]: projectHost.address };

const object = (kind: string, name: string, spec: object, labels = {}) => ({
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind,
  metadata: { namespace, name, labels },
  spec,
});

const zone = (zoneName: string, sources: object) =>
  object('DNSZone', zoneName, {
    zoneName,
    instances: [{ name: 'primary' }],
    soaRecord: {
      ...{ primaryNs: 'ns.example.net.', adminEmail: 'hostmaster.example.net.', serial: 1 },
      ...{ refresh: 3600, retry: 600, expire: 604_800, negativeTtl: 5 },
    },
    ...sources,
  });

const record = (type: string, name: string, spec: object) =>
  object(`${type}Record`, name, { name, ...spec }, { zone: 'example' });

const dig = (server: string, ...query: string[]) => node.exec(['dig', '-r', `@${server}`, ...query]);

function startSteadyClient(server: string) {
  const program = join(import.meta.dirname, 'steady-client.ts');
  const invocation = node.inside([process.execPath, program, server, ...Object.keys(answers)]);
  const client = execa(invocation.program, invocation.args, { env: invocation.env, reject: false });
  return async () => {
    client.stdin.end();
    const { stdout, failed, message } = await client;
    if (failed) throw new Error(message);
    return JSON.parse(stdout);
  };
}

let stopSteadyClient;
afterAll(() => stopSteadyClient?.());

const upgraded = acrossUpgrade({
  images: [images.bindImage],
  async fill() {
    await node.apply(
      namespaceNamed(namespace),
      object('Bind9Instance', 'primary', { role: 'primary', config: { allowTransfer: ['any'] } }),
      zone('supabase.test', { endpointsFrom: [{ kind: 'SupabaseInstance', selector: {} }] }),
      zone('example.test', { recordsFrom: [{ selector: { matchLabels: { zone: 'example' } } }] }),
      record('A', 'www', { ipv4Addresses: [answers['www.example.test']] }),
      record('AAAA', 'www', { ipv6Addresses: ['2001:db8::80'] }),
      record('CNAME', 'blog', { target: 'www.example.test.' }),
      record('MX', 'mail', { priority: 10, mailServer: 'mx.example.net.' }),
      record('NS', 'branch', { nameserver: 'ns.example.net.' }),
      record('TXT', 'note', { text: ['a "quoted" text'] }),
      record('SRV', 'sip', { name: '_sip._tcp', priority: 1, weight: 2, port: 5060, target: 'www.example.test.' }),
      record('CAA', 'authority', { flags: 0, tag: 'issue', value: 'ca.example.net' }),
      record('PTR', 'pointer', { target: 'www.example.test.' }),
    );
    for (const name of zones)
      await untilReady(`/apis/bindy.firestoned.io/v1beta1/namespaces/${namespace}/dnszones/${name}`);
    const server = (await get(`/api/v1/namespaces/${namespace}/services/primary`)).spec.clusterIP;
    for (const [name, address] of Object.entries(answers)) {
      await patiently(async () => expect(await dig(server, '+short', name)).toBe(address));
    }
    await patiently(async () => {
      const types = (await dig(server, '+noall', '+answer', 'AXFR', 'example.test')).match(/(?<=\sIN\s+)\w+/g);
      expect(new Set(types)).toEqual(new Set('SOA A AAAA CNAME MX NS TXT SRV CAA PTR'.split(' ')));
    });
    stopSteadyClient = startSteadyClient(server);
    return { server };
  },
  async observe({ server }) {
    // A new version may replace the BIND pods.
    await waitForDeployments(node, namespace);
    const transfers = await Promise.all(zones.map((name) => dig(server, '+noall', '+answer', 'AXFR', name)));
    const lines = transfers.flatMap((transfer) => transfer.split('\n'));
    const serials = transfers.map((transfer) => Number(/\sSOA\s+\S+ \S+ (\d+)/.exec(transfer)![1]));
    return { serials, records: lines.filter((line) => !/\sSOA\s/.test(line)).sort() };
  },
});

test('each zone has the same records, and no serial goes back', () => {
  const { before, after } = upgraded();
  expect(after.records).toEqual(before.records);
  for (const [index, serial] of before.serials.entries()) expect(after.serials[index]).toBeGreaterThanOrEqual(serial);
});

test.concurrent('every DNS query is answered, until the new controller has published a record', async () => {
  const { server } = upgraded().stored;
  await node.apply(record('A', 'new', { ipv4Addresses: ['192.0.2.81'] }));
  await patiently(async () => expect(await dig(server, '+short', 'new.example.test')).toBe('192.0.2.81'));
  // The end of a replaced pod is where a query is most easily lost.
  await patiently(async () => expect(await list(`/api/v1/namespaces/${namespace}/pods`)).toHaveLength(1));

  const rightAnswers = Object.entries(answers).map((answer) => [answer.join(' '), expect.any(Number)]);
  expect(await stopSteadyClient()).toEqual(Object.fromEntries(rightAnswers));
});
