import { expect, it } from '@jest/globals';
import { Follower } from './follower.ts';

it('puts a direct question to a pod whose polls are all waiting', async () => {
  const serial = (zone) => (zone === 'urgent.test' ? Promise.resolve(7) : new Promise(() => undefined));
  const follower = new Follower({ serial, close: () => undefined }, () => undefined);
  for (let index = 0; index < 100; index += 1) follower.follow({ name: `${index}.test`, serial: 1 });
  expect(await follower.ask('urgent.test')).toBe(7);
  follower.close();
});
