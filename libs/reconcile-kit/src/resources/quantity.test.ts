import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { parseQuantity, quantityValue } from './quantity.ts';

const seeded = { seed: 12, numRuns: 300 };

it.each([
  ['1.1Gi', 1_181_116_007],
  // How the API server writes 1.1Gi back.
  ['1181116006400m', 1_181_116_007],
  ['10G', 10e9],
  ['1e3', 1000],
  ['1E3', 1000],
  ['1E', 1e18],
  ['+1.Ki', 1024],
  ['.5', 1],
  ['-1500m', -2],
  ['0.1n', 1],
  ['16Ei', 2 ** 63],
  [20, 20],
])('%s has the value %d', (quantity, value) => {
  expect(quantityValue(quantity)).toBe(value);
});

it.each(['', '10GB', '10gi', '10K', '10 Gi', '1,5Gi', 'Gi', '.', '1e', '1e1.5', '1e999999999', '1Gi\n', NaN])(
  '%j is no quantity',
  (text) => {
    expect(parseQuantity(text)).toBeUndefined();
    expect(() => quantityValue(text)).toThrow('is not a quantity');
  },
);

it('gives every spelling of an amount the same value, also where a double would round', async () => {
  await fc.assert(
    fc.property(fc.bigInt(-(2n ** 62n), 2n ** 62n), (millis) => {
      const digits = String(millis < 0n ? -millis : millis).padStart(4, '0');
      const decimal = `${millis < 0n ? '-' : '+'}${digits.slice(0, -3)}.${digits.slice(-3)}`;
      for (const spelling of [`${millis}m`, `${millis}000u`, `${millis}e-3`, decimal, `${decimal}E0`])
        expect(parseQuantity(spelling)).toBe(millis * 1_000_000n);
    }),
    seeded,
  );
});

it('makes each binary unit 1024 of the one before', async () => {
  const units = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
  await fc.assert(
    fc.property(fc.nat(5), fc.nat(7999), (unit, thousandths) => {
      const [larger, smaller] = [thousandths / 1000, (thousandths * 1024) / 1000];
      expect(parseQuantity(`${larger}${units[unit + 1]}`)).toBe(parseQuantity(`${smaller}${units[unit]}`) ?? NaN);
    }),
    seeded,
  );
});
