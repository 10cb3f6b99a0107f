// RRSIG records (RFC 4034, section 3).
import { sign } from 'node:crypto';
import { promisify } from 'node:util';
import type { DomainName } from '@trimtab/zone-data/names';
import { codeOf } from '@trimtab/zone-data/rdata/types';
import { nameToWire, pack, uint16, uint32, unpack, type WireRecord } from '@trimtab/zone-data/wire-record';
import { ALGORITHM, tagOf, type SigningKey } from './keys.ts';

const RRSIG = codeOf('RRSIG');

/** With a callback, Node signs on its pool of threads, and goes on answering meanwhile. */
const signElsewhere = promisify(sign);

/** What all signatures of one version of a zone share. Times are in Unix seconds. */
export interface Signing {
  readonly keys: readonly SigningKey[];
  readonly inception: number;
  readonly expiration: number;
}

export type SignSet = (set: readonly WireRecord[]) => Promise<WireRecord[]>;

/** Returns a function that gives each key's signature of a set of records. */
export function signerOfSets(zone: DomainName, { keys, inception, expiration }: Signing): SignSet {
  const signers = keys.map(({ privateKey, publicKey }) => ({
    key: { key: privateKey, dsaEncoding: 'ieee-p1363' } as const,
    lastFields: uint32(expiration) + uint32(inception) + uint16(tagOf(publicKey)) + nameToWire(zone),
  }));
  return (set) => {
    const { owner, code, ttl, rdata } = unpack(set[0] ?? '');
    // The canonical order goes by the data alone, and not by its length, which comes first.
    const start = (set[0] ?? '').length - rdata.length;
    const canonical = set.toSorted((a, b) => (a.slice(start) < b.slice(start) ? -1 : 1)).join('');
    const labels = owner.split('.').length - Number(owner.startsWith('*.'));
    const firstFields = uint16(code) + String.fromCharCode(ALGORITHM.number, labels) + uint32(ttl);
    const signWith = async ({ key, lastFields }: (typeof signers)[number]): Promise<WireRecord> => {
      const signature = await signElsewhere('sha256', Buffer.from(firstFields + lastFields + canonical, 'latin1'), key);
      return pack({ owner, code: RRSIG, ttl, rdata: firstFields + lastFields + signature.toString('latin1') });
    };
    return Promise.all(signers.map(signWith));
  };
}
