import { expect, it } from '@jest/globals';
import { beginCheckIfDue, endCheck } from './drift-checks.ts';
import { Results } from './results.ts';

it('App Configuration is checked once an hour and on request, and the secret store at each interval', () => {
  const config = { spec: { reconcileInterval: '1m', sourceRef: { kind: 'GitRepository' } }, metadata: {} };
  const keys = ['azure-key-vault', 'azure-app-configuration'].map((store) => ({ store, name: 'a', value: 'v' }));
  const memory = { results: new Results(config) };
  function checkedAt(minute, request?) {
    const pass = { config, memory, manager: { clock: { now: () => minute * 60_000 } } };
    beginCheckIfDue(pass, { propertyStore: 'azure-app-configuration' }, request);
    const { due, unknown } = memory.results.agenda(keys);
    for (const key of [...due, ...unknown]) memory.results.record(key, { state: 'in-sync' });
    endCheck(pass);
    return due.length;
  }
  expect([0, 0.5, 1, 59, 60].map((minute) => checkedAt(minute))).toEqual([0, 0, 1, 1, 2]);
  expect(checkedAt(60.5, 'now')).toBe(2);
});
