import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import ipaddr from 'ipaddr.js';
import { parseApex } from './apex.ts';
import { attempt, InvalidData, parseOwner } from './names.ts';
import { encodeRecords, parseRecord, spellValues } from './record-data.ts';

const zone = 'example.com';
/** The data of a record at the apex: what follows the name, type, class, TTL and length. */
const rdata = (type, spec) =>
  Buffer.from(encodeRecords(parseRecord(type, { name: '@', ...spec }, zone), 0)[0], 'latin1').subarray(23);

describe("a record's name", () => {
  it.each([
    ['', 'example.com'],
    [' @ ', 'example.com'],
    ['WWW', 'www.example.com'],
    ['www.Example.com.', 'www.example.com'],
    ['*.apps', '*.apps.example.com'],
    ['Bücher', 'xn--bcher-kva.example.com'],
    ['0/25', '0/25.example.com'],
  ])('%j stands for %s', (name, owner) => {
    expect(parseOwner(name, zone)).toBe(owner);
  });

  it('is refused, or else is a name that DNS can carry', async () => {
    const names = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.string({ unit: fc.constantFrom(...'aZ9-_.*@ü。 '), maxLength: 300 }),
    );
    const property = fc.property(names, (name) => {
      const owner = attempt(() => parseOwner(name, zone));
      return (
        owner instanceof InvalidData ||
        (/^(\*\.)?([a-z0-9_/-]{1,63}\.)*example\.com$/.test(owner) && owner.length <= 253)
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe("a record's data", () => {
  it.each([
    ['A', { ipv4Addresses: ['999.1.1'] }, '"999.1.1" is not an IPv4 address'],
    ['A', { ipv4Addresses: ['192.0.2.01'] }, 'is not an IPv4 address'],
    ['A', { name: 'a_b', ipv4Address: '192.0.2.1' }, 'is not a host name'],
    ['AAAA', { ipv6Address: 'fe80::1%eth0' }, 'is not an IPv6 address'],
    ['CNAME', { name: '@', target: 'example.net.' }, "cannot stand at the zone's apex"],
    ['CNAME', { target: 'www' }, 'write "www.example.com."'],
    ['MX', { priority: 1, mailServer: '192.0.2.1' }, 'a host name is needed'],
    ['NS', { name: '*', nameserver: 'ns.example.net.' }, 'a wildcard cannot be delegated'],
    ['CAA', { flags: 0, tag: 'is sue', value: '' }, 'letters and digits'],
    ['TXT', { text: ['x'.repeat(60_000)] }, 'more than 60000 bytes'],
    ['TXT', { name: 'a..b', text: ['x'] }, 'an empty label'],
    ['TXT', { name: 'a.*', text: ['x'] }, 'only be the whole first label'],
    ['TXT', { name: 'x'.repeat(64), text: ['x'] }, 'more than 63 characters'],
    ['TXT', { name: 'abcdefghi.'.repeat(24) + 'xyz', text: ['x'] }, 'over 253 characters'],
    ['TXT', { name: 'www.example.net.', text: ['x'] }, 'outside the zone'],
  ])('of type %s is refused with its cause (%#)', (type, spec, cause) => {
    expect(() => parseRecord(type, { name: 'a', ...spec }, zone)).toThrow(cause);
  });

  it('can say that there is no mail service', () => {
    expect(rdata('MX', { priority: 0, mailServer: '.' })).toEqual(Buffer.of(0, 0, 0));
  });

  it('holds an IPv6 address however it is written', async () => {
    const property = fc.property(fc.ipV6(), (address) => {
      // ipaddr.js reads this obsolete form as if it were a mapped address.
      fc.pre(!/^::\d+\./.test(address));
      expect([...rdata('AAAA', { ipv6Address: address })]).toEqual(ipaddr.IPv6.parse(address).toByteArray());
    });
    await fc.assert(property, { seed: 1, numRuns: 2000 });
    expect(rdata('AAAA', { ipv6Address: '::1.2.3.4' }).toString('hex')).toBe('01020304'.padStart(32, '0'));
  });

  it('holds every byte of a text', async () => {
    const texts = fc.array(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), { minLength: 1, maxLength: 3 });
    const property = fc.property(texts, (text) => {
      const strings = [];
      for (let rest = rdata('TXT', { text }); rest.length > 0; rest = rest.subarray(1 + rest[0]))
        strings.push(rest.subarray(1, 1 + rest[0]));
      expect(Buffer.concat(strings).toString()).toBe(text.join(''));
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe("a zone's own fields", () => {
  const soaRecord = {
    primaryNs: 'ns1.example.com.',
    adminEmail: 'a.example.com.',
    serial: 1,
    refresh: 1,
    retry: 1,
    expire: 1,
    negativeTtl: 1,
  };
  const parse = (spec, soa = {}) => parseApex({ zoneName: zone, soaRecord: { ...soaRecord, ...soa }, ...spec });
  const summary = ({ records }) =>
    records.map((data) => `${data.owner} ${data.type} ${spellValues(data)}`.replace(/\.$/, ''));

  it.each(['Jo.Doe@example.com', 'jo\\.doe.example.com.'])('take the mailbox %s', (adminEmail) => {
    expect(parse({}, { adminEmail }).soa.rname).toBe('jo\\.doe.example.com');
  });

  it('take nameServerIps unless there is nameServers, and publish glue only within the zone', () => {
    const nameServerIps = { 'ns2.example.com.': '2001:db8::2', 'ns.example.net.': '192.0.2.3' };
    const apex = parse({ nameServerIps }, { publishPrimaryNs: false });
    expect(summary(apex)).toEqual([
      'example.com NS ns2.example.com',
      'ns2.example.com AAAA 2001:db8::2',
      'example.com NS ns.example.net',
    ]);
    expect(apex.foreignGlue).toEqual(['ns.example.net']);
    expect(summary(parse({ nameServerIps, nameServers: [] }))).toEqual(['example.com NS ns1.example.com']);
  });

  it.each([
    [{ zoneName: 'a"; };' }, {}, 'spec.zoneName'],
    [{ zoneName: 'x.catalog.invalid' }, {}, 'is reserved'],
    [{}, { adminEmail: 'nobody' }, 'spec.soaRecord.adminEmail'],
    [{}, { publishPrimaryNs: false }, 'spec.nameServers: needs an entry'],
    [{ nameServers: [{ hostname: 'ns.example.com.', ipv4Address: '::1' }] }, {}, 'spec.nameServers: "::1"'],
  ])('are refused by name: %j %j', (spec, soa, cause) => {
    expect(() => parse(spec, soa)).toThrow(cause);
  });
});
