import { afterEach, beforeEach, expect, it, jest } from '@jest/globals';
import { systemClock } from '@trimtab/reconcile-kit';
import { BurstThrottle } from './burst-throttle.ts';

let throttle, wake;

beforeEach(() => {
  jest.useFakeTimers({ now: 0 });
  throttle = new BurstThrottle({ ...systemClock, now: () => Date.now() });
  wake = jest.fn();
});
afterEach(() => void jest.useRealTimers());

function changeFor(ms) {
  for (let passed = 0; passed < ms; passed += 10) {
    throttle.noteChange();
    jest.advanceTimersByTime(10);
  }
}

it('delays nothing for a few changes', () => {
  changeFor(90);
  expect([throttle.holds('a', wake), throttle.gatheringMs(Date.now())]).toEqual([false, 0]);
});

it('holds an object through a burst, and then wakes it once', () => {
  changeFor(100);
  expect([throttle.holds('a', wake), throttle.holds('a', wake), throttle.gatheringMs(0)]).toEqual([true, true, 150]);
  changeFor(5000);
  expect(wake).not.toHaveBeenCalled();
  jest.advanceTimersByTime(1000);
  expect([wake.mock.calls.length, jest.getTimerCount()]).toEqual([1, 0]);
});

it('lets go of an object although the burst never ends', () => {
  changeFor(100);
  throttle.holds('a', wake);
  changeFor(91_000);
  expect([wake.mock.calls.length, throttle.holds('a', wake)]).toEqual([1, false]);
});
