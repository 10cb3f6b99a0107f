// What the controller is measured against: the API server alone, and an RFC 2136 update sent straight to BIND.
import { randomBytes } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import dnsPacket from 'dns-packet';
import { recordKinds, type RecordKind } from '../src/api/records.ts';
import { Signer, TSIG_ALGORITHM } from '../src/hidden-primary/tsig.ts';
import { keyStatement } from '../src/servers/named-conf.ts';
import { startNamed } from '../test/named.ts';

const UPDATE_FLAGS = 5 << 11;
export const DIRECT_ZONE = 'direct.test';

/** An ARecord in all but its group, so that writing one costs the same and wakes no controller. */
export const UnwatchedRecord: RecordKind = {
  ...recordKinds.A,
  group: 'bench.example',
  apiVersion: 'bench.example/v1beta1',
};

export interface DirectPrimary {
  port: number;
  add: (name: string, address: string) => Promise<void>;
  stop: () => Promise<void>;
}

export async function startDirectPrimary(): Promise<DirectPrimary> {
  const key = { name: 'update', secret: randomBytes(32) };
  const named = await startNamed({
    'named.conf': `${keyStatement(key.name, TSIG_ALGORITHM, key.secret)}
      controls { };
      options {
        listen-on port 53 { any; };
        listen-on-v6 port 53 { any; };
        directory "/var/cache/bind"; pid-file none; session-keyfile none;
        recursion no; dnssec-validation no; notify explicit;
      };
      zone "${DIRECT_ZONE}" { type primary; file "zone"; allow-update { key update; }; };`,
    zone: '$TTL 60\n@ SOA ns.example.net. a.example.net. 1 3600 600 604800 60\n@ NS ns.example.net.\n',
  });
  const socket = createSocket('udp4');
  return {
    port: named.port,
    async add(name, data) {
      const questions = [{ name: DIRECT_ZONE, type: 'SOA' as const }];
      const update = dnsPacket.encode({
        flags: UPDATE_FLAGS,
        questions,
        authorities: [{ type: 'A', name, ttl: 60, data }],
      });
      socket.send(new Signer(key).sign(update), named.port, '127.0.0.1');
      await once(socket, 'message', { signal: AbortSignal.timeout(30_000) });
    },
    stop: () => named.stop().finally(() => socket.close()),
  };
}
