// Records of every type, in zones that come, go and move between servers that scale and change their keys.
import assert from 'node:assert/strict';
import { execa } from 'execa';
import { Collection, namespaces, type Pod } from './cluster.ts';
import type { Dice } from './dice.ts';
import type { Workload } from './workload.ts';

const namespace = 'soak-dns';
const group = 'bindy.firestoned.io';
const of = (kind: string): Collection => new Collection(`${group}/v1beta1`, kind, namespace);
const providers = new Collection(`${group}/v1beta1`, 'ClusterBind9Provider');
const zoneNames = ['one', 'two', 'three', 'four'].map((name) => `${name}.soak.test`);
/** A standalone instance, a cluster, and a provider's cluster. Each instance's name starts with one of these. */
const homes = ['solo', 'fleet', 'shared'];
const open = { allowTransfer: ['any'] };
const soaRecord = {
  ...{ primaryNs: 'ns.example.net.', adminEmail: 'hostmaster.example.net.', serial: 1 },
  ...{ refresh: 3600, retry: 600, expire: 604_800, negativeTtl: 5 },
};

/** For each type and a number: a spec, and the data as `dig` prints it. */
const contents: Record<string, (n: number) => [spec: object, data: string]> = {
  A: (n) => [{ ipv4Addresses: [`192.0.2.${n}`] }, `192.0.2.${n}`],
  AAAA: (n) => [{ ipv6Addresses: [`2001:db8::${n}`] }, `2001:db8::${n}`],
  CNAME: (n) => [{ target: `h${n}.example.net` }, `h${n}.example.net.`],
  MX: (n) => [{ priority: n, mailServer: 'mx.example.net' }, `${n} mx.example.net.`],
  NS: (n) => [{ nameserver: `ns${n}.example.net` }, `ns${n}.example.net.`],
  TXT: (n) => [{ text: [`text ${n}`] }, `"text ${n}"`],
  SRV: (n) => [{ priority: 1, weight: 2, port: n, target: 'h.example.net' }, `1 2 ${n} h.example.net.`],
  CAA: (n) => [{ flags: 0, tag: 'issue', value: `ca${n}.example.net` }, `0 issue "ca${n}.example.net"`],
  PTR: (n) => [{ target: `h${n}.example.net` }, `h${n}.example.net.`],
};

/** What a server has below the zone's apex, or undefined if it does not serve the zone. */
async function transfer(server: string, zone: string): Promise<string[] | undefined> {
  const { stdout } = await execa({ lines: true })`dig -r -p 5353 @${server} +noall +answer +time=3 AXFR ${zone}`;
  if (stdout.includes('; Transfer failed.')) return undefined;
  const records = stdout.map((line) => line.replace(/\s+\d+\s+IN\s+(\w+)\s+/, ' $1 '));
  return records.filter((record) => !record.startsWith(`${zone}. `)).sort();
}

export function dnsWorkload(dice: Dice): Workload {
  const records = new Map<string, { zone: string; line: string }>();
  const homeOfZone = new Map<string, string>();
  const podCounts = { solo: 1, fleet: 1, shared: 1 };

  function anyRecord(): [type: string, name: string] {
    const type = dice.pick(Object.keys(contents));
    return [type, `${type.toLowerCase()}-${dice.between(1, 40)}`];
  }

  async function putRecord(): Promise<void> {
    const [[type, name], zone, host] = [anyRecord(), dice.pick(zoneNames), dice.pick(['x', 'y'])];
    const [spec, data] = contents[type]?.(dice.between(1, 250)) ?? [];
    await of(`${type}Record`).put(name, { spec: { ...spec, name: `${host}-${name}` } }, { zone });
    records.set(name, { zone, line: `${host}-${name}.${zone}. ${type} ${data}` });
  }

  async function removeRecord(): Promise<void> {
    const [type, name] = anyRecord();
    await of(`${type}Record`).remove(name);
    records.delete(name);
  }

  async function placeZone(zone: string): Promise<void> {
    const home = dice.pick(homes);
    const select = (matchLabels: object): object[] => [{ selector: { matchLabels } }];
    const placement = { bind9InstancesFrom: select({ [home === 'solo' ? 'home' : `${group}/cluster`]: home }) };
    await of('DNSZone').put(zone, { spec: { zoneName: zone, soaRecord, recordsFrom: select({ zone }), ...placement } });
    homeOfZone.set(zone, home);
  }

  async function removeZone(zone: string): Promise<void> {
    await of('DNSZone').remove(zone);
    homeOfZone.delete(zone);
  }

  async function scale(home?: keyof typeof podCounts): Promise<void> {
    if (home) podCounts[home] = 3 - podCounts[home];
    const { solo, fleet, shared } = podCounts;
    await of('Bind9Instance').put(
      'solo',
      { spec: { role: 'primary', replicas: solo, config: open } },
      { home: 'solo' },
    );
    await of('Bind9Cluster').put('fleet', {
      spec: { global: open, primary: { replicas: 1 }, secondary: { replicas: fleet - 1 } },
    });
    await providers.put('shared', { spec: { namespace, global: open, primary: { replicas: shared } } });
  }

  return {
    pauseMs: 400,
    moves: {
      'put a record': [600, putRecord],
      'delete a record': [200, removeRecord],
      'create or move a zone': [24, () => placeZone(dice.pick(zoneNames))],
      'delete a zone': [5, () => removeZone(dice.pick(zoneNames))],
      'scale DNS servers': [4, () => scale(dice.pick(['solo', 'fleet', 'shared'] as const))],
      'rotate a DNS key': [1, () => new Collection('v1', 'Secret', namespace).remove('solo-rndc-key')],
      'delete an owned Bind9Instance': [1, () => of('Bind9Instance').remove('fleet-primary-0')],
    },
    async setUp() {
      await namespaces.put(namespace, {});
      await scale();
      for (const zone of zoneNames) await placeZone(zone);
    },
    async verify() {
      await providers.assertAllReady();
      for (const kind of ['Bind9Cluster', 'Bind9Instance', 'DNSZone']) await of(kind).assertAllReady();
      const served = [...homeOfZone.keys()].join();
      for (const type of Object.keys(contents)) await of(`${type}Record`).assertAllReady(`zone in (${served})`);

      const pods = await new Collection<Pod>('v1', 'Pod', namespace).list();
      const homeOf = ({ metadata }: Pod): string | undefined => metadata.name.split('-')[0];
      const counts = homes.map((home) => [home, pods.filter((pod) => homeOf(pod) === home).length]);
      assert.deepEqual(Object.fromEntries(counts), podCounts);
      for (const zone of zoneNames) {
        const lines = [...records.values()].filter((record) => record.zone === zone).map(({ line }) => line);
        for (const pod of pods) {
          const wanted = homeOf(pod) === homeOfZone.get(zone) ? lines.sort() : undefined;
          const where = `${zone} on ${pod.metadata.name}`;
          assert.deepEqual({ [where]: await transfer(pod.status.podIP ?? '', zone) }, { [where]: wanted });
        }
      }
      return `${records.size} records, by a transfer of each zone from each of ${pods.length} pods`;
    },
    async tearDown() {
      for (const zone of zoneNames) await removeZone(zone);
      await providers.remove('shared');
      await of('Bind9Cluster').remove('fleet');
      await of('Bind9Instance').remove('solo');
    },
  };
}
