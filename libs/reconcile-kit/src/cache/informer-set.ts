import type { Logger } from 'pino';
import type { KubeClient } from '../client/client.ts';
import type { Kind } from '../resources/kind.ts';
import type { KubeObject } from '../resources/objects.ts';
import type { Clock } from '../time/clock.ts';
import { Informer, type InformerOptions } from './informer.ts';

export interface SharedInformerOptions<T> extends InformerOptions<T> {
  /** For a kind that may be missing, such as another project's: neither readiness nor the first run waits for it. */
  optional?: boolean;
}

type AnyInformer = Pick<Informer, 'run' | 'problem' | 'whenSynced'>;

/** A manager's informers. Those that select alike share one watch and one cache. */
export class InformerSet {
  readonly #client: KubeClient;
  readonly #log: Logger;
  readonly #clock: Clock;
  readonly #bySelection = new Map<string | symbol, AnyInformer>();
  readonly #required = new Set<AnyInformer>();
  #running: AbortSignal | undefined;

  constructor(client: KubeClient, log: Logger, clock: Clock) {
    this.#client = client;
    this.#log = log;
    this.#clock = clock;
  }

  get problems(): string[] {
    return [...new Set([...this.#required].flatMap(({ problem }) => problem ?? []))];
  }

  obtain<T extends KubeObject>(kind: Kind<T>, { optional, ...options }: SharedInformerOptions<T>): Informer<T> {
    const { namespace, labelSelector, fieldSelector, metadataOnly = false, trim, reselect } = options;
    const selection = [kind.apiVersion, kind.plural, namespace, labelSelector, fieldSelector, metadataOnly];
    const key = (trim ?? reselect) ? Symbol() : JSON.stringify(selection);
    let informer = this.#bySelection.get(key);
    if (informer === undefined) {
      informer = new Informer(this.#client, kind, this.#log, options, this.#clock);
      this.#bySelection.set(key, informer);
      if (this.#running) void informer.run(this.#running);
    }
    if (!optional) this.#required.add(informer);
    return informer as Informer<T>;
  }

  /** Resolves once the required informers have synced. */
  async start(signal: AbortSignal): Promise<void> {
    this.#running = signal;
    for (const informer of this.#bySelection.values()) void informer.run(signal);
    await Promise.all([...this.#required].map((informer) => informer.whenSynced()));
  }
}
