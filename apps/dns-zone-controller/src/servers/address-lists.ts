// The only ways by which a user's text gets into named.conf. Each entry is parsed, and refused unless it is understood.
import { isIP } from 'node:net';
import { InvalidData, quote } from '@trimtab/zone-data/names';
import ipaddr from 'ipaddr.js';

const BUILT_IN_LISTS = ['any', 'none', 'localhost', 'localnets'];

function isAddress(text: string): boolean {
  return isIP(text) !== 0 && !text.includes('%');
}

function element(field: string, entry: string, listNames: readonly string[]): string {
  const [, negation = '', body = ''] = /^(!?)\s*(.*)$/s.exec(entry.trim()) ?? [];
  if (BUILT_IN_LISTS.includes(body) || isAddress(body)) return negation + body;
  if (listNames.includes(body)) return `${negation}"${body}"`;
  const [, address = '', length = ''] = /^(.+)\/(0|[1-9]\d{0,2})$/.exec(body) ?? [];
  if (!isAddress(address) || !ipaddr.isValidCIDR(body)) {
    const known = [...BUILT_IN_LISTS, ...listNames].join(', ');
    throw new InvalidData(`${field}: ${quote(entry)} is not an address, a network or one of ${known}`);
  }
  // BIND will not start on a network with host bits set.
  const network = (isIP(address) === 4 ? ipaddr.IPv4 : ipaddr.IPv6).networkAddressFromCIDR(body).toString();
  if (network !== ipaddr.parse(address).toString()) {
    throw new InvalidData(`${field}: ${quote(entry)} has host bits set; write ${network}/${length} for the network`);
  }
  return `${negation}${network}/${length}`;
}

export function braces(elements: readonly string[]): string {
  return `{ ${elements.map((each) => `${each}; `).join('')}}`;
}

/** The elements of an address match list. */
export function addressMatches(field: string, entries: readonly string[], acls: Record<string, unknown>): string[] {
  return entries.map((entry) => element(field, entry, Object.keys(acls)));
}

export function aclStatements(acls: Record<string, string[]>): string[] {
  const names = Object.keys(acls).sort();
  return names.map((name) => {
    const isTaken = [...BUILT_IN_LISTS, ...names.filter((other) => other !== name)].some(
      (other) => other.toLowerCase() === name.toLowerCase(),
    );
    if (!/^[A-Za-z][\w-]{0,62}$/.test(name) || isTaken) {
      throw new InvalidData(
        `acls: ${quote(name)} is taken, or is not a letter followed by letters, digits, "-" and "_"`,
      );
    }
    return `acl "${name}" ${braces(addressMatches(`acls.${name}`, acls[name] ?? [], {}))};`;
  });
}

export function forwarder(entry: string): string {
  const [, address = '', port] = /^(\S+)(?:\s+port\s+([1-9]\d{0,4}))?$/.exec(entry.trim()) ?? [];
  if (!isAddress(address) || Number(port ?? 53) > 65_535) {
    throw new InvalidData(
      `forwarders: ${quote(entry)} is not an address, such as "192.0.2.1" or "192.0.2.1 port 5353"`,
    );
  }
  return port === undefined ? address : `${address} port ${port}`;
}
