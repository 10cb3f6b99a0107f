// The first signing of a zone, in this process, beside dnssec-signzone.
import { equal } from 'node:assert/strict';
import { tempFolder } from '@trimtab/testbed';
import { interleave, secondsOf, type Report } from '@trimtab/testbed/bench';
import { parseApex } from '@trimtab/zone-data/apex';
import { parseRecord } from '@trimtab/zone-data/record-data';
import { ZoneCompiler } from '@trimtab/zone-data/zone-compiler';
import { dnskeyOf, generateKey } from '../src/dnssec/keys.ts';
import { ZoneSigner } from '../src/dnssec/zone-signer.ts';
import { headOf, ServedZone } from '../src/hidden-primary/served-zone.ts';
import { run } from '../test/named.ts';
import { soaRecord } from '../test/soa-record.ts';

const ZONE = 'signed.test';
const ADDRESS = '192.0.2.1';
const apex = parseApex({ zoneName: ZONE, soaRecord });
const hosts = (count: number): string[] => Array.from({ length: count }, (_, index) => `host-${index}`);

function heapMebibytes(): number {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

/** From the records' specs to the version that is served. */
async function sign(count: number): Promise<{ seconds: number; mebibytes: number }> {
  const [key, before] = [generateKey(), heapMebibytes()];
  const [compiler, signer] = [
    new ZoneCompiler(apex, Infinity),
    new ZoneSigner(ZONE, 60, { keys: [key], inception: 0, expiration: 1 }),
  ];
  let served = ServedZone.first(headOf(ZONE, apex.soa, 1), []);
  const seconds = await secondsOf(async () => {
    compiler.put({
      id: 'key',
      createdAt: '',
      data: { owner: ZONE, type: 'DNSKEY', ttl: 60, values: [dnskeyOf(key.publicKey)] },
    });
    for (const name of hosts(count))
      compiler.put({ id: name, createdAt: '', data: parseRecord('A', { name, ipv4Address: ADDRESS }, ZONE) });
    compiler.compile();
    await signer.apply(compiler.takeChanges());
    served = ServedZone.first(served, signer.records());
  });
  const mebibytes = heapMebibytes() - before;
  // Each name has an address, an NSEC and two signatures.
  equal(served.transfer().length, 4 * count + 8);
  equal([...compiler.records()].length + [...signer.records()].length, 5 * count + 8);
  return { seconds, mebibytes };
}

export async function measureSigning(report: Report, count: number, runs: number): Promise<void> {
  const folder = tempFolder('signzone');
  const inFolder = (program: string, ...args: string[]): Promise<unknown> => run(program, args, { cwd: folder.path });
  folder.write({
    zone: [
      '$TTL 300',
      '@ SOA ns.example. a.example. 1 1 1 1 60',
      '@ NS ns.example.',
      ...hosts(count).map((name) => `${name} A ${ADDRESS}`),
      '',
    ].join('\n'),
  });
  await inFolder('dnssec-keygen', '-a', '13', '-f', 'KSK', ZONE);
  const heaps = { ours: [] as number[], tenfold: [] as number[] };
  const timed = (size: number, heap: number[]) => async (): Promise<number> => {
    const { seconds, mebibytes } = await sign(size);
    heap.push(mebibytes);
    return seconds;
  };
  // -P leaves out its check of the result.
  const signzone = (): Promise<number> =>
    secondsOf(() => inFolder('dnssec-signzone', '-q', '-S', '-z', '-P', '-o', ZONE, 'zone'));
  const times = await interleave(
    { ours: timed(count, heaps.ours), signzone, tenfold: timed(10 * count, heaps.tenfold) },
    runs,
  ).finally(folder.remove);
  report.ratio(`First signing of ${count} records, against dnssec-signzone`, 's', times.ours, times.signzone, {
    atMost: 1,
  });
  report.ratio('Ten times the records: time', 's', times.tenfold, times.ours, { atMost: 11 });
  report.ratio('Ten times the records: heap', 'MiB', heaps.tenfold, heaps.ours, { atMost: 11 });
}
