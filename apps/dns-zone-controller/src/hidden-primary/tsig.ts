// Transaction signatures (RFC 8945).
import { createHmac, timingSafeEqual } from 'node:crypto';
import { InvalidData, parseName, quote } from '@trimtab/zone-data/names';
import { CLASS, encodeName, readName, TYPE, uint16s, withAdditional, type Message } from './message.ts';

/** That of the instances' keys, and of any other that names none. */
export const TSIG_ALGORITHM = 'hmac-sha256';
const HASHES = ['md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512'];
const MIN_KEY_BYTES = 16;
export const TSIG_ERROR = { BADSIG: 16, BADKEY: 17, BADTIME: 18 } as const;

/** How far apart, in seconds, the two sides' clocks may be. */
const FUDGE = 300;
const NOTHING = Buffer.alloc(0);

export interface TsigKey {
  readonly name: string;
  readonly secret: Buffer;
  /** One of `HASHES`. */
  readonly hash?: string;
}

/** Throws `InvalidData`, which never quotes the secret. */
export function parseTsigKey(
  name: string | undefined,
  algorithm: string | undefined,
  base64: string | undefined,
): TsigKey {
  if (!name?.trim()) throw new InvalidData('it needs a key-name');
  const hash = (algorithm ?? TSIG_ALGORITHM)
    .trim()
    .toLowerCase()
    .replaceAll(/^hmac-?|(\.sig-alg\.reg\.int)?\.?$/g, '');
  if (!HASHES.includes(hash))
    throw new InvalidData(`${quote(algorithm ?? '')} is not one of ${HASHES.map((each) => `hmac-${each}`).join(', ')}`);
  const text = base64?.replaceAll(/\s/g, '') ?? '';
  const secret = Buffer.from(text, 'base64');
  if (!/^[A-Za-z0-9+/]+={0,2}$/.test(text) || secret.length < MIN_KEY_BYTES)
    throw new InvalidData(`its secret must be ${MIN_KEY_BYTES} bytes or more, in base64`);
  return { name: parseName(name), hash, secret };
}

export function algorithmOf({ hash = 'sha256' }: TsigKey): string {
  return hash === 'md5' ? 'hmac-md5.sig-alg.reg.int' : `hmac-${hash}`;
}

/** The fields of a TSIG record. */
export interface Signature {
  readonly keyName: string;
  readonly algorithm: string;
  readonly time: number;
  readonly fudge: number;
  readonly mac: Buffer;
  readonly error: number;
  readonly other: Buffer;
}

export interface ReceivedSignature extends Signature {
  /** The message as it was before the signature was added. */
  readonly covered: Buffer;
}

export function unixTime(): number {
  return Math.floor(Date.now() / 1000);
}

export function uint48(value: number): Buffer {
  const bytes = Buffer.alloc(6);
  bytes.writeUIntBE(value, 0, 6);
  return bytes;
}

function sized(bytes: Buffer): Buffer {
  return Buffer.concat([uint16s(bytes.length), bytes]);
}

function timers({ time, fudge }: Signature): Buffer {
  return Buffer.concat([uint48(time), uint16s(fudge)]);
}

function variables(signature: Signature): Buffer {
  const { keyName, algorithm, error, other } = signature;
  const classAndTtl = uint16s(CLASS.ANY, 0, 0);
  return Buffer.concat([
    encodeName(keyName),
    classAndTtl,
    encodeName(algorithm),
    timers(signature),
    uint16s(error),
    sized(other),
  ]);
}

function computeMac(key: TsigKey, priorMac: Buffer | undefined, message: Buffer, trailer: Buffer): Buffer {
  const prior = priorMac ? sized(priorMac) : NOTHING;
  return createHmac(key.hash ?? 'sha256', key.secret)
    .update(prior)
    .update(message)
    .update(trailer)
    .digest();
}

/** Adds a TSIG record as it is given, computing nothing. */
export function attachSignature(message: Buffer, signature: Signature): Buffer {
  const { keyName, algorithm, mac, error, other } = signature;
  const idAndError = uint16s(message.readUInt16BE(0), error);
  const data = Buffer.concat([encodeName(algorithm), timers(signature), sized(mac), idAndError, sized(other)]);
  return withAdditional(
    message,
    Buffer.concat([encodeName(keyName), uint16s(TYPE.TSIG, CLASS.ANY, 0, 0), sized(data)]),
  );
}

/** A refusal repeats the request's names. Written out in full, they cannot make it longer than the request. */
function readPlainName(bytes: Buffer, offset: number): { name: string; end: number } {
  const { name, end } = readName(bytes, offset);
  if (bytes.toString('latin1', offset, end).toLowerCase() !== encodeName(name).toString('latin1')) {
    throw new Error('a name in the TSIG record is compressed, or is not text');
  }
  return { name, end };
}

/** A message's signature, or undefined if it has none. Throws if it is malformed or misplaced. */
export function readSignature({ bytes, answers, authorities, additionals }: Message): ReceivedSignature | undefined {
  const record = [...answers, ...authorities, ...additionals].find(({ type }) => type === TYPE.TSIG);
  if (!record) return undefined;
  if (record !== additionals.at(-1) || record.class !== CLASS.ANY || bytes.readUInt32BE(record.dataStart - 6) !== 0) {
    throw new Error('a TSIG record comes last, with class ANY and TTL 0');
  }
  const { name: algorithm, end } = readPlainName(bytes, record.dataStart);
  const macEnd = end + 10 + bytes.readUInt16BE(end + 8);
  if (macEnd + 6 + bytes.readUInt16BE(macEnd + 4) !== record.end) throw new Error('the TSIG record has a wrong length');
  const covered = Buffer.from(bytes.subarray(0, record.start));
  covered.writeUInt16BE(bytes.readUInt16BE(macEnd), 0);
  covered.writeUInt16BE(additionals.length - 1, 10);
  return {
    keyName: readPlainName(bytes, record.start).name,
    algorithm,
    time: bytes.readUIntBE(end, 6),
    fudge: bytes.readUInt16BE(end + 6),
    mac: bytes.subarray(end + 10, macEnd),
    error: bytes.readUInt16BE(macEnd + 2),
    other: bytes.subarray(macEnd + 6),
    covered,
  };
}

/** Whether the key made this signature. For a reply, pass the request's MAC. A shortened MAC never passes. */
export function isSignedBy(signature: ReceivedSignature, key: TsigKey, requestMac?: Buffer): boolean {
  if (signature.keyName !== key.name || signature.algorithm !== algorithmOf(key)) return false;
  const expected = computeMac(key, requestMac, signature.covered, variables(signature));
  return signature.mac.length === expected.length && timingSafeEqual(signature.mac, expected);
}

/** Checks each message of one reply in turn. One with no signature is covered by the next that has one. */
export class Verifier {
  readonly #key: TsigKey;
  #mac: Buffer | undefined;
  readonly #unsigned: Buffer[] = [];
  #isFirst = true;

  constructor(key: TsigKey, requestMac: Buffer | undefined) {
    this.#key = key;
    this.#mac = requestMac;
  }

  accepts(message: Message): boolean {
    const signature = readSignature(message);
    if (!signature) return !this.#isFirst && this.#unsigned.push(message.bytes) < 100;
    const covered = Buffer.concat([...this.#unsigned.splice(0), signature.covered]);
    this.#mac = computeMac(this.#key, this.#mac, covered, this.#isFirst ? variables(signature) : timers(signature));
    this.#isFirst = false;
    return signature.mac.length === this.#mac.length && timingSafeEqual(signature.mac, this.#mac);
  }
}

export function isTimely({ time, fudge }: Signature, now: number): boolean {
  return Math.abs(now - time) <= Math.min(fudge, FUDGE);
}

/** Signs a request, or each message of one reply in turn. Every MAC covers the one before it. */
export class Signer {
  readonly #key: TsigKey;
  #mac: Buffer | undefined;
  #isFirst = true;

  constructor(key: TsigKey, requestMac?: Buffer) {
    this.#key = key;
    this.#mac = requestMac;
  }

  get lastMac(): Buffer | undefined {
    return this.#mac;
  }

  sign(message: Buffer, fields: Partial<Pick<Signature, 'time' | 'error' | 'other'>> = {}): Buffer {
    const defaults = { time: unixTime(), fudge: FUDGE, mac: NOTHING, error: 0, other: NOTHING };
    const signature = { keyName: this.#key.name, algorithm: algorithmOf(this.#key), ...defaults, ...fields };
    this.#mac = computeMac(this.#key, this.#mac, message, this.#isFirst ? variables(signature) : timers(signature));
    this.#isFirst = false;
    return attachSignature(message, { ...signature, mac: this.#mac });
  }
}
