// The TSIG keys that a zone's own spec names: those of its dynamic updates, and of its secondaries outside the cluster.
import { isOutcome, type Run } from '@trimtab/reconcile-kit';
import { attempt, InvalidData } from '@trimtab/zone-data/names';
import { codeOf } from '@trimtab/zone-data/rdata/types';
import type { Zone } from '../api/zone.ts';
import type { ZoneKey } from '../hidden-primary/hidden-primary.ts';
import { parseServer, printServer } from '../hidden-primary/tcp-client.ts';
import { parseTsigKey, type TsigKey } from '../hidden-primary/tsig.ts';
import type { TermContext } from '../leader/context.ts';
import type { Publication } from '../leader/publication.ts';
import type { Secondary } from '../leader/secondaries.ts';
import { namespaceOf } from '../objects/caches.ts';
import { storeUpdate } from '../updates/store-update.ts';

/** Admits the holders of the zone's keys, and nobody else. Returns what is wrong with any. */
export async function admitKeyHolders(
  zone: Zone,
  publication: Publication,
  run: Run<Zone>,
  context: TermContext,
): Promise<string[]> {
  const { dynamicUpdates = [], secondaries = [] } = zone.spec;
  const problems: string[] = [];
  function valid<T>(field: string, parse: () => T): T | undefined {
    const result = attempt(parse);
    if (!(result instanceof InvalidData)) return result;
    problems.push(`${field}: ${result.message}`);
    return undefined;
  }
  async function keyIn(name: string): Promise<TsigKey | undefined> {
    const secret = await context.secrets.get(run, namespaceOf(zone), name);
    if (isOutcome(secret)) return void problems.push(secret.message);
    return valid(`the Secret ${name}`, () =>
      parseTsigKey(secret.text('key-name'), secret.text('algorithm'), secret.text('secret')),
    );
  }

  const keys: ZoneKey[] = [];
  for (const [name, rules] of Map.groupBy(dynamicUpdates, ({ keySecretRef }) => keySecretRef.name)) {
    valid('dynamicUpdates', () => rules.flatMap(({ types }) => types.map(codeOf)));
    const key = await keyIn(name);
    if (key) keys.push({ key, update: (request) => storeUpdate(request, key.name, rules, publication, context) });
  }
  const followed = new Map<string, Secondary>();
  for (const { address, keySecretRef } of secondaries) {
    const [server, key] = [valid('secondaries', () => parseServer(address)), await keyIn(keySecretRef.name)];
    if (key) keys.push({ key });
    if (key && server) followed.set(printServer(server), { server, key });
  }
  if (context.term.publications.of(zone) !== publication) return problems;
  context.term.primary.setZoneKeys(zone.metadata.uid, keys);
  publication.secondaries.set(followed);
  return problems;
}
