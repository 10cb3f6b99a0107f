import { setImmediate } from 'node:timers/promises';
import { expect, it, jest } from '@jest/globals';
import { EventBus } from './event-bus.ts';

it("sweeps by the manager's clock", async () => {
  const clock = { after: jest.fn(() => ({ clear: () => undefined })) };
  const [leading, sweep] = [new AbortController(), jest.fn(async () => undefined)];
  const manager = { clock, whileLeading: (_name, work) => void work(leading.signal) };
  new EventBus(manager).subscribe({ event: 'endpoints.changed', sweep });
  try {
    await setImmediate();
    expect(clock.after.mock.calls).toEqual([[60_000, expect.any(Function)]]);
    clock.after.mock.calls[0][1]();
    await setImmediate();
    expect(sweep).toHaveBeenCalledTimes(2);
  } finally {
    leading.abort();
  }
});
