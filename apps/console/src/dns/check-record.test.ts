import { expect, it } from '@jest/globals';
import { valuesOf } from '@trimtab/console-core';
import * as fc from 'fast-check';
import { zone } from '../../test/stage.ts';
import { checkRecord } from './check-record.ts';

const check = (type, values, more = {}, draft = {}) =>
  checkRecord({
    zone: zone('any').spec,
    neighbours: [],
    fields: { name: 'www', ttl: '', type, values, ...more },
    ...draft,
  });

it.each([
  [
    'A',
    ' 192.0.2.1, 192.0.2.2\r\n\r\n192.0.2.3 ',
    'ARecord',
    { ipv4Addresses: ['192.0.2.1', '192.0.2.2', '192.0.2.3'] },
  ],
  ['cname', 'app.example.net', 'CNAMERecord', { target: 'app.example.net' }],
  ['MX', '10\tmail.example.net.', 'MXRecord', { priority: 10, mailServer: 'mail.example.net.' }],
  ['TXT', 'v=DMARC1; p=none', 'TXTRecord', { text: ['v=DMARC1; p=none'] }],
  ['TXT', '"v=DKIM1; " "p=abc"', 'TXTRecord', { text: ['v=DKIM1; ', 'p=abc'] }],
  ['CAA', '0 issue "ca.example; a=b"', 'CAARecord', { flags: 0, tag: 'issue', value: 'ca.example; a=b' }],
  ['HTTPS', '1 . alpn="h2"', 'DNSRecord', { type: 'HTTPS', values: ['1 . alpn="h2"'] }],
])('makes an object of %s %j', (type, values, kind, spec) => {
  expect(check(type, values).result?.manifest).toMatchObject({ kind, spec: { name: 'www', ...spec } });
});

it.each([
  ['A', '192.0.2.300', {}, { values: 'IPv4 address' }],
  ['A', '192.0.2.1', { name: 'www.example.com' }, { name: 'write "www", or end it with a dot' }],
  ['A', '192.0.2.1', { name: 'example.com' }, { name: 'write "@"' }],
  ['A', '192.0.2.1', { name: 'www.example.net.', ttl: '1h' }, { name: 'outside the zone', ttl: 'whole seconds' }],
  ['CNAME', '192.0.2.1', {}, { values: 'a host name is needed' }],
  ['CNAME', 'app.example.net', { name: '@' }, { values: 'apex' }],
  ['MX', 'mail.example.net', {}, { values: '10 mail.example.com' }],
  ['MX', '70000 mail.example.net', {}, { values: '10 mail.example.com' }],
  ['TXT', '"not closed', {}, { values: 'not closed' }],
  ['TXT', 'one\ntwo', {}, { values: 'add another record' }],
  ['ALIAS', 'lb.example.net', {}, { type: 'ALIAS' }],
])('puts the mistake in %s %j %j beside its field', (type, values, more, problems) => {
  const wanted = Object.entries(problems).map(([field, text]) => [field, expect.stringContaining(text)]);
  expect(check(type, values, more)).toEqual({ problems: Object.fromEntries(wanted) });
});

it('judges it beside the others at its name', () => {
  const neighbours = [{ kind: 'A', name: 'old', spec: { name: 'WWW', ipv4Addresses: ['192.0.2.1'] } }];
  expect(check('CNAME', 'app.example.net', {}, { neighbours }).problems.values).toContain('ARecord/old had');
  expect(check('A', '192.0.2.1', {}, { neighbours }).problems.values).toBe('ARecord/old has this already');
  expect(check('A', '192.0.2.2', {}, { neighbours }).problems).toEqual({});
});

it('gives back any text that is opened and saved unchanged', async () => {
  const text = fc.oneof(fc.string({ maxLength: 40 }), fc.string({ unit: 'binary', maxLength: 40 }));
  const specs = fc.oneof(
    fc.record({ type: fc.constant('TXT'), data: fc.record({ text: fc.array(text, { minLength: 1, maxLength: 3 }) }) }),
    fc.record({
      type: fc.constant('CAA'),
      data: fc.record({ flags: fc.nat(255), tag: fc.constant('issue'), value: text }),
    }),
  );
  await fc.assert(
    fc.property(specs, ({ type, data }) => {
      const spec = { name: 'www', ...data };
      const shown = valuesOf({ kind: `${type}Record`, spec }).join('\n');
      expect(check(type, shown, {}, { kind: type }).result?.manifest.spec).toEqual(spec);
    }),
    { seed: 1, numRuns: 500 },
  );
});
