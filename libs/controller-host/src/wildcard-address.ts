import { networkInterfaces } from 'node:os';

/**
 * The address on which a server is reached over every IP family that this machine has. A socket on `::` takes IPv4
 * connections too, but cannot be opened where the kernel has no IPv6. There, no interface has an IPv6 address.
 */
export function wildcardAddress(interfaces: ReturnType<typeof networkInterfaces> = networkInterfaces()): string {
  const addresses = Object.values(interfaces).flat();
  return addresses.some((address) => address?.family === 'IPv6') ? '::' : '0.0.0.0';
}
