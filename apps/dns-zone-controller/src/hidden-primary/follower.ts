import { Alarm, pause } from '@trimtab/reconcile-kit';
import type { DomainName } from '@trimtab/zone-data/names';
import { isAfter } from '@trimtab/zone-data/serial';
import pLimit from 'p-limit';
import type { Reading, SecondaryClient } from './secondary-client.ts';
import type { ServedZone } from './served-zone.ts';

const QUERIES_IN_FLIGHT = 32;
const AUDIT_INTERVAL_MS = 60_000;
/** A change takes a few milliseconds; a new zone waits for the catalog, which BIND applies once a second. */
const POLLS = { firstMs: 4, longestMs: 2000 };
const FIRST_POLL_OF_A_LOAD_MS = 100;
const RENOTIFY_FROM_MS = 500;

interface Progress {
  zone: ServedZone;
  /** The serial when the pod was first asked. Reaching it is enough to join, however fast the zone changes. */
  readonly firstSerial: number;
  reading?: Reading;
  /** Set while the pod is being polled. */
  alarm?: Alarm | undefined;
}

/** Brings one pod up to date and knows what it serves. Each pod has its own, so a dead one delays no other. */
export class Follower {
  readonly #client: Pick<SecondaryClient, 'serial' | 'notify' | 'close'>;
  readonly #onReading: (zone: DomainName) => void;
  readonly #polls: typeof POLLS;
  readonly #progress = new Map<DomainName, Progress>();
  readonly #limit = pLimit(QUERIES_IN_FLIGHT);
  readonly #closing = new AbortController();
  #lastLoadAt = performance.now();

  constructor(
    client: Pick<SecondaryClient, 'serial' | 'notify' | 'close'>,
    onReading: (zone: DomainName) => void,
    polls: typeof POLLS = POLLS,
  ) {
    this.#polls = polls;
    this.#client = client;
    this.#onReading = onReading;
    void this.#audit();
  }

  /** Polls and notifies the pod until it serves the zone's current serial. */
  follow(zone: ServedZone): void {
    let progress = this.#progress.get(zone.name);
    if (!progress || progress.zone.lineage !== zone.lineage) {
      progress = { zone, firstSerial: zone.serial };
      this.#progress.set(zone.name, progress);
    }
    progress.zone = zone;
    if (progress.alarm) progress.alarm.ring();
    else void this.#chase(progress);
  }

  forget(name: DomainName): void {
    this.#progress.delete(name);
  }

  /** What the pod last said of a zone. Undefined until it has been asked. */
  reading(name: DomainName): Reading | undefined {
    return this.#progress.get(name)?.reading;
  }

  /** Asks now, also about a zone that is not being followed. It passes the queue, which is long for a dead pod. */
  ask(name: DomainName): Promise<Reading> {
    return this.#client.serial(name);
  }

  hasLoaded(name: DomainName): boolean {
    const progress = this.#progress.get(name);
    return typeof progress?.reading === 'number' && !isAfter(progress.firstSerial, progress.reading);
  }

  /** How long it is since the pod last loaded a zone that it did not have. */
  get idleMs(): number {
    return performance.now() - this.#lastLoadAt;
  }

  close(): void {
    this.#closing.abort();
    this.#progress.clear();
    this.#client.close();
  }

  async #chase(progress: Progress): Promise<void> {
    const isWanted = (): boolean => this.#progress.get(progress.zone.name) === progress;
    const alarm = (progress.alarm = new Alarm());
    let notified: number | undefined;
    let delayMs = 0;
    while (isWanted()) {
      const { zone } = progress;
      // A pod is asked before it is told, so that a restart of the controller disturbs nobody.
      if (progress.reading !== undefined && progress.reading !== zone.serial) {
        const isNews = notified !== zone.serial;
        const firstDelayMs = typeof progress.reading === 'number' ? this.#polls.firstMs : FIRST_POLL_OF_A_LOAD_MS;
        delayMs = isNews ? firstDelayMs : Math.min(delayMs * 2, this.#polls.longestMs);
        notified = zone.serial;
        if (isNews || delayMs >= RENOTIFY_FROM_MS) await this.#limit(() => this.#client.notify(zone.name));
        await alarm.sleep(delayMs);
      }
      await this.#read(progress);
      if (progress.reading === progress.zone.serial) break;
    }
    progress.alarm = undefined;
  }

  async #read(progress: Progress): Promise<void> {
    const { name } = progress.zone;
    const askInTurn = (): Promise<Reading> => this.#limit(() => this.ask(name));
    let reading = await askInTurn();
    // One lost datagram is not news.
    if (reading === 'silent' && progress.reading !== 'silent') reading = await askInTurn();
    if (reading === progress.reading || this.#progress.get(name) !== progress) return;
    if (typeof reading === 'number' && typeof progress.reading !== 'number') this.#lastLoadAt = performance.now();
    progress.reading = reading;
    this.#onReading(name);
  }

  /** Finds what no event tells of, such as a zone that expired or was removed by hand. */
  async #audit(): Promise<void> {
    while (!this.#closing.signal.aborted) {
      await pause(AUDIT_INTERVAL_MS, this.#closing.signal);
      for (const progress of this.#progress.values()) {
        if (!progress.alarm) await this.#read(progress);
        if (progress.reading !== progress.zone.serial && !progress.alarm) void this.#chase(progress);
      }
    }
  }
}
