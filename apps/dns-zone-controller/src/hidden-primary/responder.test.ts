import { describe, expect, it } from '@jest/globals';
import { CATALOG_NAME } from '@trimtab/zone-data/names';
import { toWire } from '@trimtab/zone-data/wire-record';
import dnsPacket from 'dns-packet';
import * as fc from 'fast-check';
import { CATALOG_SOA } from './catalog.ts';
import { HiddenPrimary } from './hidden-primary.ts';
import { parseMessage } from './message.ts';
import { respond } from './responder.ts';
import { headOf, ServedZone } from './served-zone.ts';
import { isSignedBy, readSignature, Signer, TSIG_ERROR, unixTime } from './tsig.ts';

const keyOf = (name, fill) => ({ name, secret: Buffer.alloc(32, fill) });
const [ours, oursBefore, theirs, early] = [keyOf('ours', 1), keyOf('ours', 2), keyOf('theirs', 3), keyOf('early', 4)];

const primary = new HiddenPrimary(() => {});
primary.setKeys('ours', [ours.secret, oursBefore.secret]);
primary.setKeys('theirs', [theirs.secret]);
primary.setKeys('early', [early.secret]);
primary.publishCatalog(
  'ours',
  1,
  new Map([
    ['z.test', 'z'],
    ['uncompiled.test', 'u'],
  ]),
);
primary.publishCatalog('theirs', 1, new Map());
primary.publishZone(
  'z',
  ServedZone.first(headOf('z.test', CATALOG_SOA, 7), [toWire({ type: 'TXT', name: 'z.test', data: 'private' })]),
);

const plain = (name, type, more = {}) =>
  dnsPacket.encode({ id: 9, type: 'query', questions: [{ name, type }], ...more });
const signed = (key, name, type, fields) => new Signer(key).sign(plain(name, type), fields);
const repliesTo = (packet, transport = 'tcp') => [
  ...respond(packet, transport, { of: (name) => primary.viewsOf(name), updatable: () => undefined }).messages,
];

function ask(packet, transport) {
  const [reply] = repliesTo(packet, transport);
  const { rcode, answers } = dnsPacket.decode(reply);
  return { rcode, types: answers.map(({ type }) => type).join(), error: readSignature(parseMessage(reply))?.error };
}

describe('the hidden primary', () => {
  it.each([ours, oursBefore])("gives a zone to each of its instance's keys, and signs with the same (%#)", (key) => {
    const signer = new Signer(key);
    const request = signer.sign(plain('Z.test', 'AXFR'));
    expect(ask(request)).toEqual({ rcode: 'NOERROR', types: 'SOA,TXT,SOA', error: 0 });
    expect(isSignedBy(readSignature(parseMessage(repliesTo(request)[0])), key, signer.lastMac)).toBe(true);
  });

  it.each([
    ['no signature', () => plain('z.test', 'AXFR'), 'REFUSED', undefined],
    ['an unknown key', () => signed(keyOf('nobody', 1), 'z.test', 'AXFR'), 'NOTAUTH', TSIG_ERROR.BADKEY],
    ['a wrong secret', () => signed({ ...theirs, name: 'ours' }, 'z.test', 'AXFR'), 'NOTAUTH', TSIG_ERROR.BADSIG],
    [
      'an old signature',
      () => signed(ours, 'z.test', 'AXFR', { time: unixTime() - 400 }),
      'NOTAUTH',
      TSIG_ERROR.BADTIME,
    ],
    [
      'a signature from the future',
      () => signed(ours, 'z.test', 'SOA', { time: unixTime() + 400 }),
      'NOTAUTH',
      TSIG_ERROR.BADTIME,
    ],
    ["another instance's key", () => signed(theirs, 'z.test', 'AXFR'), 'REFUSED', 0],
    ['an ordinary query', () => signed(ours, 'z.test', 'TXT'), 'REFUSED', 0],
    ['an update', () => new Signer(ours).sign(plain('z.test', 'SOA', { flags: 5 << 11 })), 'REFUSED', 0],
    ['an IXFR with no serial', () => signed(ours, 'z.test', 'IXFR'), 'FORMERR', 0],
    ['a zone that is not compiled yet', () => signed(ours, 'uncompiled.test', 'AXFR'), 'SERVFAIL', 0],
    ['a catalog that is not known yet', () => signed(early, CATALOG_NAME, 'AXFR'), 'SERVFAIL', 0],
  ])('gives no data for %s', (_, request, rcode, error) => {
    expect(ask(request())).toEqual({ rcode, types: '', error });
  });

  it('gives each instance its own catalog under the one name', () => {
    expect(ask(signed(ours, CATALOG_NAME, 'AXFR')).types).toBe('SOA,NS,TXT,PTR,PTR,SOA');
    expect(ask(signed(theirs, CATALOG_NAME, 'AXFR')).types).toBe('SOA,NS,TXT,SOA');
  });

  it('answers over UDP with the SOA at most', () => {
    const types = ['SOA', 'IXFR', 'AXFR'].map((type) => ask(signed(ours, 'z.test', type), 'udp').types);
    expect(types).toEqual(['SOA', 'SOA', '']);
  });

  it('never answers an answer', () => {
    expect(repliesTo(plain('z.test', 'SOA', { type: 'response' }))).toEqual([]);
  });
});

describe('a packet from a stranger', () => {
  const transports = fc.constantFrom('udp', 'tcp');
  const genuine = signed(ours, 'z.test', 'AXFR');

  /** At most one reply, which parses, holds no record, and is of no use for amplifying traffic. */
  function expectRefusal(packet, transport) {
    const replies = repliesTo(packet, transport);
    expect(replies.length).toBeLessThanOrEqual(1);
    for (const reply of replies) {
      expect(reply.readUInt16BE(6)).toBe(0);
      expect(reply.readUInt16BE(2) & 15).not.toBe(0);
      expect(reply.length).toBeLessThanOrEqual(packet.length);
      if (reply.length > 12) parseMessage(reply);
    }
  }

  it('is refused if it is noise, with or without a plausible header', async () => {
    const header = fc.constantFrom(Buffer.alloc(0), plain('', 'SOA').subarray(0, 12), genuine.subarray(0, 24));
    const property = fc.property(
      header,
      fc.uint8Array({ maxLength: 200, size: 'max' }),
      transports,
      (start, noise, transport) => expectRefusal(Buffer.concat([start, noise]), transport),
    );
    await fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  it('is refused if it is a signed request cut short, or made longer', () => {
    for (let length = 0; length < genuine.length; length += 1) expectRefusal(genuine.subarray(0, length), 'tcp');
    expectRefusal(Buffer.concat([genuine, Buffer.of(0)]), 'tcp');
  });

  it('is refused if any signed bytes were changed', async () => {
    // A signature covers the id that the TSIG record gives, not the header's, and names count in either case.
    const edits = fc.array(fc.tuple(fc.integer({ min: 2, max: genuine.length - 1 }), fc.nat(255)), {
      minLength: 1,
      maxLength: 4,
    });
    const property = fc.property(edits, transports, (changes, transport) => {
      const packet = Buffer.from(genuine);
      for (const [offset, byte] of changes) packet[offset] = byte;
      fc.pre(packet.toString('latin1').toLowerCase() !== genuine.toString('latin1').toLowerCase());
      expectRefusal(packet, transport);
    });
    await fc.assert(property, { seed: 1, numRuns: 5000 });
  });

  it('is refused whatever bytes name its key', async () => {
    const label = fc
      .uint8Array({ minLength: 1, maxLength: 63, size: 'max' })
      .map((bytes) => Buffer.of(bytes.length, ...bytes));
    const [before, after] = [genuine.subarray(0, 24), genuine.subarray(24 + 'ours'.length + 1)];
    const property = fc.property(fc.array(label, { maxLength: 5 }), (labels) =>
      expectRefusal(Buffer.concat([before, ...labels, after]), 'udp'),
    );
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('is refused if its name points at itself', () => {
    expectRefusal(Buffer.concat([plain('', 'SOA').subarray(0, 12), Buffer.of(0xc0, 12, 0, 6, 0, 1)]), 'udp');
  });
});
