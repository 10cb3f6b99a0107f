import { expect, it } from '@jest/globals';
import { planImport } from './imports.ts';

const zone = {
  spec: { zoneName: 'example.com', ttl: 60, recordsFrom: [{ selector: { matchLabels: { zone: 'main' } } }] },
};
const record = (kind, spec, annotations?) => ({
  kind: `${kind}Record`,
  metadata: { annotations },
  spec: { name: 'www', ...spec },
});
const a = (address, annotations?) => record('A', { ipv4Addresses: [address] }, annotations);
const aaaa = record('AAAA', { ipv6Addresses: ['2001:db8::1'] });

it.each([
  [
    'the same data',
    record('CNAME', { target: 'a.test.' }),
    record('CNAME', { name: 'WWW.example.com.', target: 'a.test' }),
    [0, 0],
  ],
  ['another address', a('192.0.2.1'), a('192.0.2.2'), [0, 1]],
  ['an alias', a('192.0.2.1'), record('CNAME', { target: 'a.test' }), [0, 1]],
  [
    "an Ingress's address of the other family",
    aaaa,
    a('192.0.2.2', { 'bindy.firestoned.io/endpoint-of': 'Ingress/a/b' }),
    [0, 1],
  ],
  ['only another type', aaaa, a('192.0.2.2'), [1, 0]],
])('plans an import where the zone has %s', (_, imported, present, counts) => {
  const { added, conflicting } = planImport({ zone, records: [imported] }, zone, [present]);
  expect([added.length, conflicting.length]).toEqual(counts);
});

it("gives a record the zone's labels, and the TTL that it had in the file", () => {
  expect(planImport({ zone, records: [aaaa] }, zone, []).added).toMatchObject([
    { metadata: { labels: { zone: 'main' } }, spec: { ttl: 60 } },
  ]);
});

it('completes a set of which the zone has only a part, unless it has other data there too', () => {
  const [first, second, foreign] = [10, 20, 30].map((priority) => record('MX', { priority, mailServer: 'mx.test' }));
  const plan = (...present) => planImport({ zone, records: [first, second] }, zone, present);
  expect(plan(first)).toMatchObject({ added: [{ spec: second.spec }], conflicting: [] });
  expect(plan(first, foreign)).toMatchObject({ added: [], conflicting: [{ spec: second.spec }] });
});
