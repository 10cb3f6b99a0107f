import type { Clock } from './clock.ts';
import { pause } from './waiting.ts';

/** A sleep that can be cut short. A ring while nobody sleeps ends the next sleep, so none is lost. */
export class Alarm {
  #ringing = new AbortController();

  ring(): void {
    this.#ringing.abort();
  }

  async sleep(ms: number, clock?: Clock): Promise<void> {
    await pause(ms, this.#ringing.signal, clock);
    if (this.#ringing.signal.aborted) this.#ringing = new AbortController();
  }
}
