import ipaddr from 'ipaddr.js';

/**
 * What counts as one client in a limit. A server that listens on both families sees an IPv4 client as `::ffff:a.b.c.d`,
 * and an IPv6 host may use any address of its /64. A trusted proxy may also report something that is no address.
 */
export function clientNetworkOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  if (parsed instanceof ipaddr.IPv4) return parsed.toString();
  return `${new ipaddr.IPv6(parsed.parts.fill(0, 4)).toString()}/64`;
}
