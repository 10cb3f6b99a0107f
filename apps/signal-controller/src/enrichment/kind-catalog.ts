import { discoverKinds, type Clock, type KindNames, type KubeClient } from '@trimtab/reconcile-kit';
import type { Share } from './shared-reads.ts';

const rediscoverMs = 10 * 60_000;

const groupOf = (apiVersion: string): string => apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));

/** By lower-case name, in the server's order of preference. */
async function discover(client: KubeClient): Promise<Map<string, KindNames[]>> {
  return Map.groupBy(await discoverKinds(client), ({ kind }) => kind.toLowerCase());
}

/** Where the API server keeps each kind, custom ones too. */
export class KindCatalog {
  readonly #client: KubeClient;
  readonly #clock: Clock;
  #known = new Map<string, KindNames[]>();
  #discoveredAt = -Infinity;

  constructor(client: KubeClient, clock: Clock) {
    this.#client = client;
    this.#clock = clock;
  }

  /** Only the group of `apiVersion` counts, since an owner reference may name a version that is served no more. */
  async find(share: Share, kind: string, apiVersion?: string): Promise<KindNames | undefined> {
    const lookUp = (): KindNames | undefined =>
      this.#known
        .get(kind.toLowerCase())
        ?.find((known) => !apiVersion || groupOf(known.apiVersion) === groupOf(apiVersion));
    if (lookUp() === undefined || this.#clock.now() - this.#discoveredAt > rediscoverMs) {
      this.#known = await share('discovery', () => discover(this.#client));
      this.#discoveredAt = this.#clock.now();
    }
    return lookUp();
  }
}
