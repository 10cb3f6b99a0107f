/** An amount as a manifest gives it, such as `500m`, `1.5Gi`, `1e9` or 2. */
export type Quantity = string | number;

/**
 * Kubernetes' grammar, except that the exponent has at most two digits: reading `1e999999999` exactly would take
 * hundreds of megabytes.
 */
const quantityPattern = /^([+-]?)([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$/;

const decimalUnits = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const binaryUnits = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const nanosPerUnit = 10n ** 9n;
/** Kubernetes silently caps an amount with a binary unit at the largest int64. */
const binaryCap = (2n ** 63n - 1n) * nanosPerUnit;

function divideRoundingUp(dividend: bigint, divisor: bigint): bigint {
  return (dividend + divisor - 1n) / divisor;
}

function scale(digits: bigint, powerOfTen: number): bigint {
  const factor = 10n ** BigInt(Math.abs(powerOfTen));
  return powerOfTen < 0 ? divideRoundingUp(digits, factor) : digits * factor;
}

function magnitudeInNanos(number: string, suffix: string): bigint {
  const [whole = '', fraction = ''] = number.split('.');
  const digits = BigInt(whole + fraction);
  if (suffix.endsWith('i')) {
    const nanos = scale(digits * 1024n ** BigInt(binaryUnits.indexOf(suffix)), 9 - fraction.length);
    return nanos < binaryCap ? nanos : binaryCap;
  }
  const power = decimalUnits.includes(suffix) ? 3 * decimalUnits.indexOf(suffix) : 9 + Number(suffix.slice(1));
  return scale(digits, power - fraction.length);
}

/**
 * The exact amount in billionths, which is the finest that Kubernetes keeps, or `undefined` for what is no quantity.
 * Two spellings of one amount, such as `0.5` and `500m`, give the same result.
 */
export function parseQuantity(quantity: unknown): bigint | undefined {
  if (typeof quantity !== 'string' && typeof quantity !== 'number') return undefined;
  const [, sign, number, suffix = ''] = quantityPattern.exec(String(quantity)) ?? [];
  if (number === undefined) return undefined;
  return (sign === '-' ? -1n : 1n) * magnitudeInNanos(number, suffix);
}

/** The amount in whole units, such as bytes, rounded away from zero as Kubernetes does. Throws for what is no quantity. */
export function quantityValue(quantity: Quantity): number {
  const nanos = parseQuantity(quantity);
  if (nanos === undefined) throw new Error(`${JSON.stringify(quantity)} is not a quantity, such as 500m or 10Gi`);
  return Number(nanos < 0n ? -divideRoundingUp(-nanos, nanosPerUnit) : divideRoundingUp(nanos, nanosPerUnit));
}
