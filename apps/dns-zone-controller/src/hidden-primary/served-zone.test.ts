import { expect, it } from '@jest/globals';
import { soaToWire } from '@trimtab/zone-data/wire-record';
import * as fc from 'fast-check';
import { CATALOG_SOA as soa } from './catalog.ts';
import { headOf, ServedZone } from './served-zone.ts';

const isSoa = (record) => record.length > 1;

/** What a secondary holds after a transfer, by the rules of RFC 1995. */
function receive(held, transfer) {
  const body = transfer.slice(1, -1);
  if (transfer.length === 1) return held;
  if (body.length === 0 || !isSoa(body[0])) return new Set(body);
  const records = new Set(held);
  let isAdding = true;
  for (const record of body) {
    if (isSoa(record)) isAdding = !isAdding;
    else records[isAdding ? 'add' : 'delete'](record);
  }
  return records;
}

it('takes a secondary from any earlier version to the current one, across a wrap-around', async () => {
  const versions = fc.array(fc.subarray([...'abcdefgh']), { minLength: 1, maxLength: 120, size: 'max' });
  const serialOf = (index) => (2 ** 32 - 5 + index) >>> 0;
  const property = fc.property(versions, (contents) => {
    const first = ServedZone.first(headOf('z.test', soa, serialOf(0)), contents[0]);
    const zone = contents
      .slice(1)
      .reduce(
        (last, records, index) => last.next(headOf('z.test', soa, serialOf(index + 1)), last.changesTo(records)),
        first,
      );
    expect(first.transfer().slice(1, -1)).toEqual(contents[0]);
    contents.forEach((records, index) => {
      const transfer = zone.transfer(serialOf(index));
      expect(transfer.at(-1)).toBe(soaToWire('z.test', soa, serialOf(contents.length - 1)));
      expect(receive(new Set(records), transfer)).toEqual(new Set(contents.at(-1)));
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

it('sends the whole zone once its journal has been cut short', () => {
  let zone = ServedZone.first(headOf('z.test', soa, 1), []);
  for (let serial = 2; serial < 1000; serial += 1)
    zone = zone.next(headOf('z.test', soa, serial), zone.changesTo([String(serial % 2)]));
  expect(zone.transfer(1)).toEqual([zone.soa, '1', zone.soa]);
  expect(zone.transfer(998)).toHaveLength(6);
});
