// What users of other DNS controllers have reported going wrong.
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { pause } from '@trimtab/reconcile-kit';
import { eventually } from '@trimtab/testbed';
import { dig, query } from './named.ts';
import { startSteadyClient } from './steady-client.ts';
import { soaRecord } from './soa-record.ts';
import { address, messageOf, onMain, World } from './world.ts';

let world, controller, main;
const serialOf = async (zone) => (await world.reaches(zone)).status.serial;

beforeAll(async () => {
  world = await World.start();
  controller = await world.startController();
  await world.namespace('dns');
  main = await world.reaches(await world.instance('dns', 'main', { config: { allowTransfer: ['127.0.0.1'] } }));
});

afterAll(() => world?.stop());

it.concurrent('a replaced pod never serves an empty zone, and never looks a name up elsewhere', async () => {
  const instance = await world.instance('dns', 'replaced', { replicas: 2 });
  const zone = await world.zone('dns', 'replaced.test', { instances: [{ name: 'replaced' }] });
  await world.reaches(instance);
  await world.reaches(await world.record(zone, 'A', 'replaced', address('www', '192.0.2.1')));
  const client = startSteadyClient(world.kubelet, 'dns', 'replaced', 'www.replaced.test');

  const former = world.kubelet.podsOf('dns', 'replaced');
  for (const { pod } of former) {
    await world.delete(pod);
    await eventually(() => {
      const others = world.kubelet
        .podsOf('dns', 'replaced')
        .filter((each) => each.pod.metadata.uid !== pod.metadata.uid);
      expect(others.map(({ isReady }) => isReady)).toEqual([true, true]);
    });
  }
  await world.replaced(instance, former);
  expect(await client.stop()).toEqual(['192.0.2.1']);
  expect(await dig(world.portOf(instance.metadata), '+recurse', '+comments', 'elsewhere.test')).toContainEqual(
    expect.stringContaining('status: REFUSED'),
  );
});

it.concurrent('a renamed, unselected or deleted record does not linger', async () => {
  const zone = await world.zone('dns', 'gone.test', onMain);
  const finalizers = ['bindy.firestoned.io/arecord-finalizer'];
  const [renamed, unselected, deleted] = await Promise.all(
    ['a', 'b', 'c'].map(async (name) =>
      world.reaches(await world.record(zone, 'A', `gone-${name}`, address(name, '192.0.2.1'), { finalizers })),
    ),
  );

  await world.patch(renamed, { spec: { name: 'z' } });
  await world.patch(unselected, { metadata: { labels: null } });
  await world.delete(deleted);
  for (const name of ['a', 'b', 'c']) await world.expectAnswer(main, `${name}.gone.test`, 'NXDOMAIN');
  await world.expectAnswer(main, 'z.gone.test', ['192.0.2.1']);
  expect((await world.reaches(unselected, 'NotSelected')).status.zone).toBeUndefined();
  await expect(world.read(deleted)).rejects.toMatchObject({ code: 404 });

  await world.delete(zone);
  await world.expectAnswer(main, 'z.gone.test', 'REFUSED');
  await world.reaches(renamed, 'NotSelected');
});

it.concurrent('one bad or conflicting record does not stop the others', async () => {
  const zone = await world.zone('dns', 'mixed.test', onMain);
  const older = await world.record(zone, 'TXT', 'older', { name: 'web', text: ['first'] });
  // Creation times count whole seconds.
  await pause(1100);
  const alias = await world.record(zone, 'CNAME', 'alias', { name: 'web', target: 'example.net.' });
  const bad = await world.record(zone, 'A', 'bad', address('bad', '999.1.1'));
  const many = await world.record(
    zone,
    'A',
    'many',
    address('many', ...Array.from({ length: 101 }, (_, index) => `192.0.2.${index}`)),
  );
  await world.reaches(await world.record(zone, 'A', 'good', address('good', '192.0.2.1')));

  expect(messageOf(await world.reaches(bad, 'InvalidRecord'))).toContain('"999.1.1" is not an IPv4 address');
  expect(messageOf(await world.reaches(alias, 'Conflict'))).toContain('TXTRecord/older had web.mixed.test first');
  expect(messageOf(await world.reaches(many, 'LimitExceeded'))).toContain('more than 100 records');
  expect(messageOf(await world.reaches(zone), 'Degraded')).toBe(
    'These records are not served: ARecord/bad, ARecord/many, CNAMERecord/alias',
  );
  await world.expectAnswer(main, 'web.mixed.test', ['first'], 'TXT');

  await world.delete(older);
  await world.reaches(alias);
  await world.expectAnswer(main, 'web.mixed.test', ['example.net'], 'CNAME');
});

it.concurrent('a set with several targets and TTLs is not published again for the same content', async () => {
  const zone = await world.zone('dns', 'stable.test', onMain);
  const first = await world.record(zone, 'A', 'stable-1', { ...address('a', '192.0.2.1', '192.0.2.2'), ttl: 60 });
  const second = await world.record(zone, 'A', 'stable-2', { ...address('a', '192.0.2.2'), ttl: 600 });
  await Promise.all([world.reaches(first), world.reaches(second)]);
  const serial = await serialOf(zone);

  await world.reaches(await world.patch(first, { spec: address('A', '192.0.2.2', '192.0.2.1') }));
  await world.reaches(await world.patch(second, { spec: { ttl: 900 } }));
  expect(await serialOf(zone)).toBe(serial);
  expect((await dig(world.portOf(main.metadata), 'a.stable.test')).sort()).toEqual([
    'a.stable.test. 60 IN A 192.0.2.1',
    'a.stable.test. 60 IN A 192.0.2.2',
  ]);
});

it.concurrent('a zone too large for one message arrives whole, with its long texts and their spaces', async () => {
  const zone = await world.zone('dns', 'large.test', onMain);
  const text = ` a  b ü${'x'.repeat(50_000)} `;
  const records = await Promise.all(
    [...'abcd'].map((name) => world.record(zone, 'TXT', `large-${name}`, { name, text: [text] })),
  );
  await Promise.all(records.map((record) => world.reaches(record)));

  const printed = (await dig(world.portOf(main.metadata), 'large.test', 'AXFR')).filter((line) =>
    line.includes(' TXT '),
  );
  expect(printed.map((line) => line.replaceAll('" "', '').split(' TXT ')[1])).toEqual(
    Array(4).fill(`"${text.replace('ü', '\\195\\188')}"`),
  );
});

it.concurrent('an apex NS can be removed', async () => {
  const zone = await world.zone('dns', 'apex.test', { ...onMain, nameServers: [{ hostname: 'ns2.example.net.' }] });
  await world.expectAnswer(main, 'apex.test', ['ns1.example.net', 'ns2.example.net'], 'NS');
  await world.patch(zone, { spec: { nameServers: null } });
  await world.expectAnswer(main, 'apex.test', ['ns1.example.net'], 'NS');
});

it.concurrent.each([
  ['the last of a day', 2_999_123_199, 2_999_123_200],
  ['the highest that there is', 2 ** 32 - 1, 1],
])('a serial goes on from %s', async (_, serial, next) => {
  const zone = await world.zone('dns', `from-${serial}.test`, { ...onMain, soaRecord: { ...soaRecord, serial } });
  expect(await serialOf(zone)).toBe(serial);
  await world.reaches(await world.record(zone, 'A', `from-${serial}`, address('@', '192.0.2.1')));
  expect((await world.ask(main, zone.spec.zoneName, 'SOA')).data).toMatchObject([{ serial: next }]);
});

it.concurrent('a dead server holds back neither a live one nor a deletion, and is named', async () => {
  await world.reaches(await world.instance('dns', 'dead'));
  const zone = await world.zone('dns', 'half.test', { instances: [{ name: 'dead' }, { name: 'main' }] });
  const doomed = await world.reaches(await world.record(zone, 'A', 'doomed', address('old', '192.0.2.1')));
  const [{ named, pod }] = world.kubelet.podsOf('dns', 'dead');
  named.signal('SIGSTOP');

  const added = await world.record(zone, 'A', 'added', address('new', '192.0.2.2'));
  await world.delete(doomed);
  await expect(world.read(doomed)).rejects.toMatchObject({ code: 404 });
  await world.expectAnswer(main, 'new.half.test', ['192.0.2.2']);
  await world.expectAnswer(main, 'old.half.test', 'NXDOMAIN');
  await world.reaches(added, 'Publishing');
  await eventually(async () =>
    expect(messageOf(await world.read(zone))).toContain(`Waiting for ${pod.metadata.name} (no answer)`),
  );
  const stalePods = () => controller.metric('trimtab_dns_zone_stale_pods', { zone: 'half.test' });
  await eventually(async () => expect(await stalePods()).toBe(1));

  named.signal('SIGCONT');
  await world.reaches(added);
  expect((await query(named.port, 'new.half.test')).data).toEqual(['192.0.2.2']);
  await eventually(async () => expect(await stalePods()).toBe(0));
});

it('a change is sent as an IXFR of its own zone alone', async () => {
  const zone = await world.zone('dns', 'steps.test', onMain);
  const record = await world.reaches(await world.record(zone, 'A', 'steps', address('a', '192.0.2.1', '192.0.2.2')));
  await controller.idle();
  const [{ named }] = world.kubelet.podsOf('dns', 'main');
  const logged = named.log().length;

  await world.reaches(await world.patch(record, { spec: address('a', '192.0.2.1') }));
  const transfers = () => [
    ...named
      .log()
      .slice(logged)
      .matchAll(/transfer of '(.*?)\/IN'.* completed: 1 messages, (\d+) records/g),
  ];
  // Four SOAs frame the one record that went.
  await eventually(() => expect(transfers().map((match) => match.slice(1))).toEqual([['steps.test', '5']]));
});

it('a record is served though its own status cannot be written', async () => {
  const zone = await world.reaches(await world.zone('dns', 'unsung.test', onMain));
  controller.proxy.intercept = ({ path, isWrite }) =>
    isWrite && path.includes('/arecords/') ? { status: 500 } : undefined;
  const record = await world.record(zone, 'A', 'unsung', address('b', '192.0.2.3'));
  await world.expectAnswer(main, 'b.unsung.test', ['192.0.2.3']);
  expect((await world.read(record)).status).toBeUndefined();
  controller.proxy.intercept = undefined;
  await world.reaches(record);
  await controller.idle();
});

it('an API error deletes nothing', async () => {
  const zone = await world.zone('dns', 'kept.test', onMain);
  await world.reaches(await world.record(zone, 'A', 'kept', address('a', '192.0.2.1')));
  await controller.idle();
  const client = startSteadyClient(world.kubelet, 'dns', 'main', 'a.kept.test');
  await controller.stop();
  let refusals = 0;
  controller = await world.startController({
    prepare(proxy) {
      proxy.intercept = ({ path }) => (/\/arecords\?/.test(path) && (refusals += 1) ? { status: 403 } : undefined);
    },
  });
  await eventually(() => expect(refusals).toBeGreaterThan(2));
  expect(controller.manager.leading).toBe(false);

  controller.proxy.intercept = undefined;
  await eventually(() => expect(controller.manager.leading).toBe(true));
  await controller.idle();
  expect(controller.proxy.writes).toEqual([]);
  expect(await client.stop()).toEqual(['192.0.2.1']);
});
