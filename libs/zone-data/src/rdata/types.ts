// Every type of record that has a name. BIND checks their data, and refuses a whole transfer for one bad record. So each is
// checked here first, also when it is given in RFC 3597's form.
import { InvalidData, quote } from '../names.ts';
import {
  base64,
  bytesOf,
  checked,
  groups,
  hex,
  ipv4,
  ipv6,
  lastString,
  name,
  numberIn,
  numbersIn,
  optional,
  repeated,
  sequence,
  string,
  strings,
  typeBitmap,
  uint,
  type Field,
} from './fields.ts';
import { location } from './location.ts';
import { addressPrefix, amtRelay, hostIdentity, ipsecKey, nsap, ports } from './rare-fields.ts';
import { parameters } from './service-binding.ts';
import { substitutionProblem } from './substitution.ts';

const [u8, u16, u32] = [uint(1), uint(2), uint(4)];
const algorithm = uint(1, {
  RSASHA1: 5,
  NSEC3RSASHA1: 7,
  RSASHA256: 8,
  RSASHA512: 10,
  ECDSAP256SHA256: 13,
  ECDSAP384SHA384: 14,
  ED25519: 15,
  ED448: 16,
});
const certificateType = uint(2, {
  PKIX: 1,
  SPKI: 2,
  PGP: 3,
  IPKIX: 4,
  ISPKI: 5,
  IPGP: 6,
  ACPKIX: 7,
  IACPKIX: 8,
  URI: 253,
  OID: 254,
});

/** The type of a digest, and a digest of the length that it gives. */
function digest(lengths: Record<number, number>, least = 1): Field {
  return checked(sequence(u8, hex), (bytes) => {
    const [wanted, length] = [lengths[bytes.readUInt8(0)], bytes.length - 1];
    return (
      (length < least || length !== (wanted ?? length)) &&
      `its digest has ${length} bytes, and needs ${wanted ?? least}`
    );
  });
}

const matching = (pattern: RegExp, what: string): Field =>
  checked(string, (bytes) => !pattern.test(bytes.toString('latin1', 1)) && what);
const notPrivate = checked(algorithm, ([number = 0]) => number >= 253 && 'private algorithms are not supported');

const type: Field = {
  parse: (text) => bytesOf(codeOf(text.next('a type')), 2),
  print: (wire) => mnemonicOf(wire.uint(2)),
};

const types: Field = {
  parse: (text) => typeBitmap(text.rest().map(codeOf)),
  print(wire) {
    const window = (base = wire.uint(1) * 256): number[] => numbersIn(wire.take(wire.uint(1))).map((low) => base + low);
    return wire.each(window).flat().map(mnemonicOf).join(' ');
  },
};

const preferred = sequence(u16, name);
const delegationSigner = sequence(u16, notPrivate, digest({ 1: 20, 2: 32, 4: 48 }));
const publicKey = sequence(
  checked(u16, ([high = 0]) => high >= 0xc0 && 'its flags say that it has no key'),
  u8,
  notPrivate,
  base64,
);
const association = sequence(u8, u8, digest({}));
const serviceBinding = checked(
  sequence(u16, name, parameters),
  (bytes) => bytes.readUInt16BE(0) === 0 && hasParameters(bytes) && 'an alias, with priority 0, takes no parameters',
);
const tag = matching(/^[a-z0-9]{1,15}$/i, 'its tag must be 1 to 15 letters and digits');

function hasParameters(bytes: Buffer): boolean {
  let at = 2;
  while (bytes[at]) at += 1 + bytes.readUInt8(at);
  return at + 1 < bytes.length;
}

const SIGNER = 'the controller makes these itself';
const OBSOLETE = 'the type is obsolete';
const GENERIC = undefined;

/** With each code, the type's fields, or why no object may give it. */
const table: Record<string, [code: number, data: Field | string | typeof GENERIC]> = {
  A: [1, ipv4],
  NS: [2, name],
  MD: [3, OBSOLETE],
  MF: [4, OBSOLETE],
  CNAME: [5, name],
  SOA: [6, sequence(name, name, u32, u32, u32, u32, u32)],
  MB: [7, name],
  MG: [8, name],
  MR: [9, name],
  NULL: [10, GENERIC],
  WKS: [11, sequence(ipv4, uint(1, { TCP: 6, UDP: 17 }), ports)],
  PTR: [12, name],
  HINFO: [13, sequence(string, string)],
  MINFO: [14, sequence(name, name)],
  MX: [15, preferred],
  TXT: [16, strings],
  RP: [17, sequence(name, name)],
  AFSDB: [18, preferred],
  X25: [19, matching(/^\d{4,}$/, 'its address must be 4 or more digits')],
  ISDN: [20, sequence(string, optional(string))],
  RT: [21, preferred],
  NSAP: [22, nsap],
  'NSAP-PTR': [23, name],
  SIG: [24, OBSOLETE],
  KEY: [25, publicKey],
  PX: [26, sequence(u16, name, name)],
  GPOS: [27, sequence(string, string, string)],
  AAAA: [28, ipv6],
  LOC: [29, location],
  NXT: [30, OBSOLETE],
  EID: [31, hex],
  NIMLOC: [32, hex],
  SRV: [33, sequence(u16, u16, u16, name)],
  ATMA: [34, OBSOLETE],
  NAPTR: [
    35,
    sequence(
      u16,
      u16,
      string,
      string,
      checked(string, (bytes) => substitutionProblem(bytes.toString('latin1', 1))),
      name,
    ),
  ],
  KX: [36, preferred],
  CERT: [37, sequence(certificateType, u16, algorithm, base64)],
  A6: [38, OBSOLETE],
  DNAME: [39, name],
  SINK: [40, sequence(u8, u8, u8, optional(base64))],
  APL: [42, repeated(addressPrefix)],
  DS: [43, delegationSigner],
  SSHFP: [44, sequence(u8, digest({ 1: 20, 2: 32 }))],
  IPSECKEY: [45, ipsecKey],
  RRSIG: [46, SIGNER],
  NSEC: [47, SIGNER],
  DNSKEY: [48, publicKey],
  DHCID: [49, base64],
  NSEC3: [50, SIGNER],
  NSEC3PARAM: [51, SIGNER],
  TLSA: [52, association],
  SMIMEA: [53, association],
  HIP: [55, hostIdentity],
  NINFO: [56, strings],
  RKEY: [57, OBSOLETE],
  TALINK: [58, sequence(name, name)],
  CDS: [59, delegationSigner],
  CDNSKEY: [60, publicKey],
  OPENPGPKEY: [61, base64],
  CSYNC: [62, sequence(u32, u16, types)],
  ZONEMD: [63, "its digest would not match the zone's next version"],
  SVCB: [64, serviceBinding],
  HTTPS: [65, serviceBinding],
  DSYNC: [66, sequence(type, uint(1, { NOTIFY: 1 }), u16, name)],
  HHIT: [67, base64],
  BRID: [68, base64],
  SPF: [99, strings],
  UINFO: [100, GENERIC],
  UID: [101, GENERIC],
  GID: [102, GENERIC],
  UNSPEC: [103, GENERIC],
  NID: [104, sequence(u16, groups(4, 2, ':'))],
  L32: [105, sequence(u16, ipv4)],
  L64: [106, sequence(u16, groups(4, 2, ':'))],
  LP: [107, preferred],
  EUI48: [108, groups(6, 1, '-')],
  EUI64: [109, groups(8, 1, '-')],
  URI: [
    256,
    sequence(
      u16,
      u16,
      checked(lastString, ({ length }) => length === 0 && 'its target is empty'),
    ),
  ],
  CAA: [257, sequence(u8, { ...tag, print: (wire) => tag.print(wire).replace(/^"(\w+)"$/, '$1') }, lastString)],
  AVC: [258, strings],
  DOA: [259, sequence(u32, u32, u8, string, base64)],
  AMTRELAY: [260, amtRelay],
  RESINFO: [261, strings],
  WALLET: [262, strings],
  TA: [32_768, delegationSigner],
  DLV: [32_769, delegationSigner],
};

const byMnemonic = new Map(Object.entries(table));
const mnemonics = new Map(byMnemonic.entries().map(([mnemonic, [code]]) => [code, mnemonic]));

export const mnemonicOf = (code: number): string => mnemonics.get(code) ?? `TYPE${code}`;

export function codeOf(given: string): number {
  const mnemonic = given.trim().toUpperCase();
  const code = /^TYPE\d+$/.test(mnemonic) ? numberIn(mnemonic.slice(4), 65_535) : byMnemonic.get(mnemonic)?.[0];
  if (code === undefined)
    throw new InvalidData(`${quote(given)} is not a type of record. One with no name is written like TYPE65280`);
  return code;
}

/** These codes stand for questions and options, and BIND keeps its own state in the last. */
const isReserved = (code: number): boolean => [0, 41, 65_533, 65_535].includes(code) || (code >= 128 && code < 256);

/** A type's fields, or nothing if its data is only bytes. Throws if no object may give the type. */
export function fieldsOf(code: number): Field | undefined {
  const data = isReserved(code) ? 'the code is reserved' : byMnemonic.get(mnemonicOf(code))?.[1];
  if (typeof data === 'string') throw new InvalidData(`${mnemonicOf(code)} records are not taken: ${data}`);
  return data;
}
