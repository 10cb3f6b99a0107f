import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { parseApex } from './apex.ts';
import { parseRecord } from './record-data.ts';
import { ZoneCompiler } from './zone-compiler.ts';

const timers = { serial: 1, refresh: 3600, retry: 600, expire: 604_800, negativeTtl: 60 };
const soaRecord = { primaryNs: 'ns1.example.net.', adminEmail: 'hostmaster.example.net.', ...timers };
const apex = parseApex({ zoneName: 'z.test', soaRecord });
/** The lower id is the older. */
const desired = (id, type, spec, endpointOf) => ({
  id,
  createdAt: id,
  endpointOf,
  data: parseRecord(type, spec, apex.name),
});
const addresses = (from, length) => Array.from({ length }, (_, index) => `192.0.2.${from + index}`);

function compile(candidates, limit) {
  const compiler = new ZoneCompiler(apex, limit);
  for (const each of candidates) compiler.put(each);
  compiler.compile();
  return compiler;
}

const faultsOf = (candidates, limit) => candidates.map(({ id }) => compile(candidates, limit).faultOf(id)?.reason);

describe('a compiled zone', () => {
  const alias = (id, target, endpointOf) => desired(id, 'CNAME', { name: 'a', target }, endpointOf);
  const address = (id, name, endpointOf) => desired(id, 'A', { name, ipv4Address: '192.0.2.1' }, endpointOf);

  it('gives a name to the older of two records that cannot share it', () => {
    expect(faultsOf([address('2', 'a'), alias('1', 'x.test.')])).toEqual(['Conflict', undefined]);
    expect(faultsOf([alias('1', 'x.test.'), alias('2', 'y.test.'), alias('3', 'X.test')])).toEqual([
      undefined,
      'Conflict',
      undefined,
    ]);
  });

  it('puts an explicit record before an older generated one', () => {
    expect(faultsOf([address('1', 'a', 'Source/s'), alias('2', 'x.test.')])).toEqual(['Overridden', undefined]);
    expect(faultsOf([address('1', 'a', 'Source/s'), desired('2', 'TXT', { name: 'a', text: ['x'] })])).toEqual([
      undefined,
      undefined,
    ]);
  });

  it('refuses the records that would overfill a set', () => {
    const sized = (id, from, length) => desired(id, 'A', { name: 'a', ipv4Addresses: addresses(from, length) });
    expect(faultsOf([sized('1', 0, 99), sized('2', 99, 2), sized('3', 98, 2)])).toEqual([
      undefined,
      'LimitExceeded',
      undefined,
    ]);
    const text = (id) => desired(id, 'TXT', { name: 'a', text: [id.repeat(40_000)] });
    expect(faultsOf([text('1'), text('2')])).toEqual([undefined, 'LimitExceeded']);
  });

  it('refuses the youngest records of a full zone', () => {
    expect(faultsOf([address('3', 'c'), address('1', 'a'), address('2', 'b')], 3)).toEqual([
      'LimitExceeded',
      undefined,
      undefined,
    ]);
  });

  it('wants glue for a delegation, and says what a delegation hides', () => {
    const cut = desired('1', 'NS', { name: 'sub', nameserver: 'ns.sub.z.test.' });
    expect(faultsOf([cut, address('2', 'www.sub')])).toEqual(['MissingGlue', 'Delegated']);
    expect(faultsOf([cut, address('2', 'ns.sub')])).toEqual([undefined, undefined]);
  });

  it('warns of a host in the zone that has no address of its own', () => {
    const compiler = compile([alias('1', 'x.test.'), address('2', '*.wild')]);
    expect(
      ['a.z.test', 'b.z.test', 'b.wild.z.test', 'b.example.net'].map((host) => compiler.hostWarning(host)),
    ).toEqual([expect.stringContaining('is a CNAME'), expect.stringContaining('has no address'), undefined, undefined]);
  });

  it('looks again only at the records of a changed name', () => {
    const compiler = compile(Array.from({ length: 500 }, (_, index) => address(`${index}`, `h${index}`)));
    compiler.put(address('new', 'h7'));
    expect(compiler.compile()).toEqual(new Set(['7', 'new']));
  });

  it('is the same, change by change, as when compiled afresh', async () => {
    const name = fc.constantFrom('a', 'b', 'ns.b', '*.a');
    const ttl = fc.constantFrom(undefined, 5, 60);
    const data = fc.oneof(
      fc.tuple(
        fc.constant('A'),
        fc.record({ name, ttl, ipv4Addresses: fc.subarray(addresses(1, 3), { minLength: 1 }) }),
      ),
      fc.tuple(fc.constant('CNAME'), fc.record({ name, ttl, target: fc.constantFrom('x.test.', 'y.test.') })),
      fc.tuple(fc.constant('NS'), fc.record({ name: fc.constant('b'), nameserver: fc.constant('ns.b.z.test.') })),
    );
    const steps = fc.array(fc.tuple(fc.constantFrom(...'123456'), fc.option(data, { freq: 3 })), {
      maxLength: 30,
      size: 'max',
    });
    const property = fc.property(steps, fc.constantFrom(6, 100), (changes, limit) => {
      const compiler = compile([], limit);
      const held = new Map();
      const transferred = new Set();
      const faults = new Map();
      for (const [id, given] of changes) {
        if (given) compiler.put(held.set(id, desired(id, ...given)).get(id));
        else if (held.delete(id)) compiler.remove(id);
        for (const affected of compiler.compile()) faults.set(affected, compiler.faultOf(affected));
        const { removed, added } = compiler.takeChanges();
        expect(removed.every((record) => transferred.delete(record))).toBe(true);
        for (const record of added) transferred.add(record);

        const fresh = compile([...held.values()].reverse(), limit);
        expect(transferred).toEqual(new Set(fresh.records()));
        expect(compiler.contentHash).toBe(fresh.contentHash);
        for (const each of held.keys()) expect(faults.get(each)).toEqual(fresh.faultOf(each));
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });
});
