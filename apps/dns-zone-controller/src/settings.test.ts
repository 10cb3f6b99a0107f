import { expect, it } from '@jest/globals';
import { readSettings } from '@trimtab/controller-host';
import { settings } from './settings.ts';

it.each([
  [{ PRIMARY_PORTS: '53,53' }, 'PRIMARY_PORTS'],
  [{ PRIMARY_PORTS: '53,0' }, 'PRIMARY_PORTS'],
  [{ PRIMARY_ADDRESS: 'primary.example' }, 'PRIMARY_ADDRESS'],
  [{ PRIMARY_SERVICE: 'primary' }, 'POD_IP'],
  [{ POD_IP: '192.0.2.1,[2001:db8::1]' }, 'POD_IP'],
])('refuses %j, and names %s', (environment, name) => {
  expect(() => readSettings(settings, environment)).toThrow(name);
});
