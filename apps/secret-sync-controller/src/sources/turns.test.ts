import { setImmediate } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { Turns } from './turns.ts';

it('runs two at once, and one of each namespace', async () => {
  const turns = new Turns(2);
  const started = [];
  const first = Promise.withResolvers();
  for (const name of ['a1', 'a2', 'a3', 'b1', 'c1'])
    void turns.run(name[0], () => (started.push(name) === 1 ? first.promise : new Promise(() => undefined)));
  await setImmediate();
  expect(started).toEqual(['a1', 'b1']);
  first.resolve();
  await setImmediate();
  expect(started).toEqual(['a1', 'b1', 'c1']);
});
