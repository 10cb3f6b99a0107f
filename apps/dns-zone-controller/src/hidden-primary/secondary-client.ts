import { randomInt } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { isIPv6 } from 'node:net';
import type { DomainName } from '@trimtab/zone-data/names';
import {
  buildMessage,
  CLASS,
  encodeName,
  FLAG,
  OPCODE,
  parseMessage,
  RCODE,
  serialIn,
  TYPE,
  uint16s,
  type Message,
} from './message.ts';
import { isSignedBy, readSignature, Signer, type TsigKey } from './tsig.ts';

const REPLY_TIMEOUT_MS = 1500;

/** What a secondary said of a zone: its serial, that it has no copy, or nothing that can be trusted. */
export type Reading = number | 'absent' | 'silent';

/** Signed SOA queries and NOTIFY messages to one BIND server. */
export class SecondaryClient {
  readonly #socket: Socket;
  readonly #address: string;
  readonly #port: number;
  readonly #keys: () => readonly TsigKey[];
  readonly #waiting = new Map<number, (reply: Message | undefined) => void>();
  /** During a rotation, each server knows one of two keys. This is the last that worked. */
  #knownSecret: Buffer | undefined;
  #isClosed = false;

  constructor(address: string, port: number, keys: () => readonly TsigKey[]) {
    this.#address = address;
    this.#port = port;
    this.#keys = keys;
    this.#socket = createSocket(isIPv6(address) ? 'udp6' : 'udp4');
    // A datagram that could not be sent shows as a missing reply.
    this.#socket.on('error', () => undefined);
    this.#socket.on('message', (packet) => {
      try {
        const reply = parseMessage(packet);
        this.#waiting.get(reply.id)?.(reply);
      } catch {
        // So does one that cannot be read.
      }
    });
  }

  async serial(zone: DomainName): Promise<Reading> {
    const reply = await this.#exchange(OPCODE.QUERY << 11, zone);
    if (!reply) return 'silent';
    const isAuthoritative = reply.rcode === RCODE.NOERROR && (reply.flags & FLAG.AUTHORITATIVE) !== 0;
    return (isAuthoritative ? serialIn(reply, reply.answers) : undefined) ?? 'absent';
  }

  async notify(zone: DomainName): Promise<void> {
    await this.#exchange((OPCODE.NOTIFY << 11) | FLAG.AUTHORITATIVE, zone);
  }

  close(): void {
    this.#isClosed = true;
    this.#socket.close();
    for (const settle of this.#waiting.values()) settle(undefined);
  }

  async #exchange(flags: number, zone: DomainName): Promise<Message | undefined> {
    const isKnown = (key: TsigKey): number => Number(this.#knownSecret?.equals(key.secret) ?? false);
    for (const key of this.#keys().toSorted((a, b) => isKnown(b) - isKnown(a))) {
      const answer = await this.#send(flags, zone, key);
      if (!answer) return undefined;
      if (!answer.isAuthentic) continue;
      this.#knownSecret = key.secret;
      return answer.reply;
    }
    return undefined;
  }

  #send(flags: number, zone: DomainName, key: TsigKey): Promise<{ reply: Message; isAuthentic: boolean } | undefined> {
    if (this.#isClosed) return Promise.resolve(undefined);
    let id: number;
    do id = randomInt(0x10000);
    while (this.#waiting.has(id));
    const signer = new Signer(key);
    const request = signer.sign(
      buildMessage(id, flags, Buffer.concat([encodeName(zone), uint16s(TYPE.SOA, CLASS.IN)])),
    );
    return new Promise((resolve) => {
      const settle = (reply: Message | undefined): void => {
        const signature = reply && readSignature(reply);
        clearTimeout(timeout);
        this.#waiting.delete(id);
        resolve(reply && { reply, isAuthentic: signature?.error === 0 && isSignedBy(signature, key, signer.lastMac) });
      };
      const timeout = setTimeout(settle, REPLY_TIMEOUT_MS, undefined);
      this.#waiting.set(id, settle);
      this.#socket.send(request, this.#port, this.#address);
    });
  }
}
