import type { ReadableSpan } from '@opentelemetry/sdk-trace';
import type { ControllerApp } from '@trimtab/controller-host';
import { eventually } from '@trimtab/local-cluster';
import { startApp, type AppOptions, type RunningApp } from '../apps/start-app.ts';

/** The live replicas of one app. It notes every time that two of them run one key at once. */
export class Fleet {
  readonly live = new Set<RunningApp>();
  readonly overlaps: string[] = [];
  readonly #app: ControllerApp;
  readonly #options: () => AppOptions;
  readonly #runningIn = new Map<string, string>();
  readonly #dead = new Set<string>();
  #started = 0;

  /** `options` is asked for each new replica. */
  constructor(app: ControllerApp, options: () => AppOptions) {
    this.#app = app;
    this.#options = options;
  }

  async add(): Promise<RunningApp> {
    this.#started += 1;
    const name = `replica-${this.#started}`;
    const options = this.#options();
    const replica = await startApp(this.#app, {
      ...options,
      env: { ...options.env, POD_NAME: name },
      onSpan: (moment, span) => this.#track(name, moment, span),
    });
    this.live.add(replica);
    return replica;
  }

  async remove(replica: RunningApp): Promise<void> {
    await replica.stop();
    this.live.delete(replica);
  }

  crash(replica: RunningApp): Promise<void> {
    this.#dead.add(replica.manager.replica);
    this.live.delete(replica);
    return replica.crash();
  }

  /** Resolves once every key has an owner, and all replicas are idle. */
  async settle(): Promise<void> {
    await eventually(() => {
      const owned = [...this.live].reduce((sum, { manager }) => sum + manager.share, 0);
      if (Math.abs(owned - 1) > 1e-9) throw new Error(`the live replicas own ${owned} of the keys`);
    });
    await Promise.all([...this.live].map((replica) => replica.idle()));
  }

  async stop(): Promise<void> {
    await Promise.all([...this.live].map((replica) => this.remove(replica)));
  }

  #track(replica: string, moment: 'start' | 'end', { name, attributes }: ReadableSpan): void {
    const object = attributes['reconcile.key'];
    if (typeof object !== 'string' || this.#dead.has(replica)) return;
    const key = `${name} ${object}`;
    const other = this.#runningIn.get(key);
    if (moment === 'end') {
      if (other === replica) this.#runningIn.delete(key);
      return;
    }
    if (other !== undefined && !this.#dead.has(other)) this.overlaps.push(`${key} ran in ${other} and ${replica}`);
    this.#runningIn.set(key, replica);
  }
}
