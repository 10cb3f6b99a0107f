import { BlockList, isIP } from 'node:net';

/** A URL's host, without the brackets of an IPv6 address or the final dot of a fully qualified name. */
function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$|\.$/g, '');
}

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** `range` is an address, a CIDR range, or two addresses with a hyphen between them. */
function isInRange(address: string, range: string): boolean {
  const addresses = new BlockList();
  const [network = '', prefix] = range.split('/');
  const [first = '', last = first] = network.split('-');
  try {
    if (prefix === undefined) addresses.addRange(first, last, familyOf(first));
    else addresses.addSubnet(network, Number.parseInt(prefix), familyOf(network));
  } catch {
    // The entry is a name, or is malformed. Other programs share the list, and they too pass over what they cannot read.
    return false;
  }
  return addresses.check(address, familyOf(address));
}

function matches(url: URL, entry: string): boolean {
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(entry) ?? [];
  const [host, pattern] = [hostOf(url), bracketed ?? plain ?? entry];
  if (port !== undefined && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  if (pattern === '*') return true;
  if (isIP(host) !== 0) return isInRange(host, pattern);
  const domain = pattern.replace(/^\*?\.|\.$/g, '');
  return host === domain || host.endsWith(`.${domain}`);
}

/** Whether an entry of NO_PROXY covers a URL. A name covers its subdomains too, and a port narrows an entry. */
export function matchesNoProxy(url: URL, entries: readonly string[]): boolean {
  return entries.some((entry) => matches(url, entry.toLowerCase()));
}
