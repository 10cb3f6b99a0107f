// Random zones, signed change by change, under BIND's own checks.
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { eventually, isFullRun } from '@trimtab/testbed';
import { parseApex } from '@trimtab/zone-data/apex';
import { ancestorsOf, attempt, InvalidData } from '@trimtab/zone-data/names';
import { spell } from '@trimtab/zone-data/rdata/rdata';
import { parseRecord } from '@trimtab/zone-data/record-data';
import { soaToWire, unpack } from '@trimtab/zone-data/wire-record';
import { ZoneCompiler } from '@trimtab/zone-data/zone-compiler';
import * as fc from 'fast-check';
import { dnskeyOf, dsOf, generateKey } from '../src/dnssec/keys.ts';
import { ZoneSigner } from '../src/dnssec/zone-signer.ts';
import { everyType } from './every-type.ts';
import { dig, run, startStockNamed } from './named.ts';
import { delv } from './resolver.ts';
import { soaRecord } from './soa-record.ts';

const label = fc.constantFrom('a', 'b', 'a-', 'a0', '_c');
const name = fc
  .tuple(fc.boolean(), fc.array(label, { maxLength: 3 }))
  .map(([isWild, labels]) => [...(isWild && labels.length < 3 ? '*' : ''), ...labels].join('.') || '@');
const ofStructure = everyType.filter(([type]) => ['NS', 'DS'].includes(type));
const data = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom(...everyType.filter(([type]) => !/^(C?DNSKEY|CDS|KEY|DNAME)$/.test(type))) },
  {
    weight: 2,
    arbitrary: fc.constantFrom(...ofStructure, ['TXT', '"b"'], ['TXT', '"aa"'], ['DNAME', 'elsewhere.test.']),
  },
);
const change = fc.record({
  id: fc.nat(25),
  record: fc.option(fc.tuple(name, data, fc.constantFrom(5, 60)), { freq: 4 }),
});
const history = fc.array(fc.array(change, { minLength: 1, maxLength: 12, size: 'max' }), {
  minLength: 4,
  maxLength: 8,
});

/** The zone as a secondary has it after each step's changes. */
async function signedZone(zone: string, steps, keyCount: number) {
  const apex = parseApex({ zoneName: zone, soaRecord });
  const keys = Array.from({ length: keyCount }, generateKey);
  const now = Math.floor(Date.now() / 1000);
  const [compiler, signer] = [
    new ZoneCompiler(apex),
    new ZoneSigner(zone, 60, { keys, inception: now - 60, expiration: now + 3600 }),
  ];
  compiler.put({
    id: 'keys',
    createdAt: '',
    data: { owner: zone, type: 'DNSKEY', ttl: 60, values: keys.map(({ publicKey }) => dnskeyOf(publicKey)) },
  });
  const held = new Set<string>();
  for (const step of steps) {
    for (const { id, record } of step) {
      const [owner, [type, value] = [], ttl] = record ?? [];
      const parsed = record && attempt(() => parseRecord('DNS', { name: owner, type, values: [value], ttl }, zone));
      // BIND wants an address for a name server of the zone itself.
      const isUsable = parsed && !(parsed instanceof InvalidData) && !(owner === '@' && /^(NS|DNAME)$/.test(type));
      if (isUsable) compiler.put({ id: String(id), createdAt: '1', data: parsed });
      else compiler.remove(String(id));
    }
    compiler.compile();
    const { removed, added } = await signer.apply(compiler.takeChanges());
    expect(removed.filter((record) => !held.delete(record))).toEqual([]);
    expect(added.filter((record) => held.has(record) || !held.add(record))).toEqual([]);
  }
  expect(new Set(signer.records())).toEqual(held);
  const soa = soaToWire(zone, apex.soa, 1);
  const records = [soa, ...(await signer.signSet([soa])), ...held].map(unpack);
  const text = records.map(
    ({ owner, code, ttl, rdata }) =>
      `${owner}. ${ttl} IN TYPE${code} \\# ${rdata.length} ${Buffer.from(rdata, 'latin1').toString('hex')}\n`,
  );
  const isPlain = (owner) =>
    [owner, ...ancestorsOf(owner)].every(
      (each) => each === zone || !compiler.at(each).some((desired) => /^(NS|DNAME|CNAME)$/.test(desired.data.type)),
    );
  const owners = [...new Set(records.map(({ owner }) => owner))];
  const questions = [
    ...owners
      .flatMap((owner) => [owner.replace('*', 'any'), `no.${owner.replace('*.', '')}`])
      .filter((each) => isPlain(each) && isPlain(each.replace(/^\w+/, '*')))
      .slice(-4)
      .map((each) => [each, 'TXT']),
    ...records
      .filter(({ owner, code }) => code === 2 && owner !== zone && isPlain([...ancestorsOf(owner)][0]))
      .slice(0, 2)
      .map(({ owner }) => [owner, 'DS']),
  ];
  return { zone, text: text.join(''), questions, anchor: `${zone}. IN DS ${spell(43, dsOf(zone, keys[0].publicKey))}` };
}

it('dnssec-verify and delv accept every zone', async () => {
  const histories = await fc.sample(history, { seed: 16, numRuns: isFullRun ? 200 : 15 });
  const zones = await Promise.all(
    histories.map((steps, index) => signedZone(`z${index}.test`, steps, 1 + (index % 2))),
  );
  const named = await startStockNamed(
    zones
      .map(({ zone }) => `zone "${zone}" { type primary; file "${zone}"; check-names ignore; check-integrity no; };`)
      .join('\n'),
    Object.fromEntries(zones.map(({ zone, text }) => [zone, text])),
  );
  try {
    for (const { zone, questions, anchor } of zones) {
      await run('dnssec-verify', ['-z', '-o', zone, join(named.folder, zone)]);
      await eventually(async () => expect(await dig(named.port, zone, 'SOA')).toHaveLength(1), { timeoutMs: 20_000 });
      for (const [owner, type] of questions)
        expect([owner, type, await delv(named.port, anchor, owner, type)]).toEqual([owner, type, 'fully validated']);
    }
    expect(zones.flatMap(({ questions }) => questions).length).toBeGreaterThan(3 * zones.length);
  } finally {
    await named.stop();
  }
}, 900_000);
