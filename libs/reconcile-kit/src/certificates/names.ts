import { isIP } from 'node:net';

export interface SubjectName {
  type: 'dns' | 'ip';
  value: string;
}

const hostName = /^(\*\.)?[\w-]{1,63}(\.[\w-]{1,63})*$/;

/** A host name or address as a certificate holds it. Throws on anything else, such as a URL or a name with a port. */
export function subjectName(name: string): SubjectName {
  if (isIP(name) === 4) return { type: 'ip', value: name };
  // A URL's host spells every IPv6 address in hexadecimal groups, also one that embeds an IPv4 address.
  if (isIP(name) === 6 && !name.includes('%')) {
    return { type: 'ip', value: new URL(`https://[${name}]`).hostname.slice(1, -1) };
  }
  if (name.length <= 253 && hostName.test(name)) return { type: 'dns', value: name.toLowerCase() };
  throw new Error(`a certificate cannot be for ${JSON.stringify(name)}, which is no ASCII host name or IP address`);
}
