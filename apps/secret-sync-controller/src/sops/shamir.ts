// Shamir's secret sharing over GF(2^8) with the AES polynomial, as SOPS uses it for key groups.

function multiply(left: number, right: number): number {
  let product = 0;
  for (let bit = 7; bit >= 0; bit--) {
    product = (product << 1) ^ ((product >> 7) * 0x11b) ^ (((right >> bit) & 1) * left);
  }
  return product;
}

/** The field's multiplicative group has 255 elements, so x^254 is 1/x. */
function invert(value: number): number {
  let power = value;
  for (let step = 0; step < 6; step++) power = multiply(multiply(power, power), value);
  return multiply(power, power);
}

/** A share is the polynomials' values at some x, followed by that x. The secret is their value at 0. */
export function combineShares(shares: readonly Uint8Array[]): Uint8Array {
  const points = shares.map((share) => ({ x: share.at(-1) ?? 0, values: share.subarray(0, -1) }));
  let secret = new Uint8Array(points[0]?.values.length ?? 0);
  for (const point of points) {
    const weight = points
      .filter((other) => other !== point)
      .reduce((product, other) => multiply(product, multiply(other.x, invert(other.x ^ point.x))), 1);
    secret = secret.map((byte, index) => byte ^ multiply(point.values[index] ?? 0, weight));
  }
  return secret;
}
