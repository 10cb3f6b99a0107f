import { expect, it } from '@jest/globals';
import { settingsSchema } from '../settings.ts';

function problemsOf(defaults) {
  const { error } = settingsSchema.safeParse({ COMPONENT_DEFAULTS: JSON.stringify(defaults) });
  return error?.issues.map(({ path, message }) => `${path.slice(1).join('.')}: ${message}`) ?? [];
}

it.each([
  [{ database: { volume: { size: '10GB' } } }, 'database.volume.size: 10GB is not a quantity: did you mean 10Gi?'],

  [{ studio: { volume: { size: 0 } } }, 'studio.volume.size: must be a quantity of at least 1M, such as 10Gi'],
  [
    { auth: { resources: { limits: { memory: '512m' } } } },
    'auth.resources.limits.memory: 512m means thousandths of a byte: did you mean 512Mi?',
  ],
  [{ auth: { resources: { limits: { memory: '1GB' } } } }, 'auth.resources.limits.memory: 1GB is not a quantity'],
  [{ auth: { resources: { limits: { cpu: '500M' } } } }, 'auth.resources.limits.cpu: must be from 0 to 4096 cores'],
  [{ auth: { resources: { limits: { cpu: 0.5 } } } }, 'such as 2, "0.5", 500m or 10Gi'],
  [
    { rest: { resources: { requests: { cpu: 1 }, limits: { cpu: '.5' } } } },
    'rest.resources: the request of 1 for cpu is more than its limit of .5',
  ],
  [{ rest: { image: 'my image' } }, 'rest.image: must be an image reference, with no spaces'],
  [{ gateway: { trustedProxies: ['10.0.0.0/33'] } }, 'gateway.trustedProxies.0: must be an address range'],
])('COMPONENT_DEFAULTS of %j is refused once, in words', (defaults, words) => {
  expect(problemsOf(defaults)).toEqual([expect.stringContaining(words)]);
});

it('COMPONENT_DEFAULTS keeps taking the odd values that projects have been running with', () => {
  expect(problemsOf({ storage: { volume: { size: 20 }, resources: { requests: { memory: '512m' } } } })).toEqual([]);
});

it('COMPONENT_DEFAULTS may spell a quantity in any way that Kubernetes reads', () => {
  const resources = { requests: { cpu: '.5', memory: '1e8' }, limits: { cpu: '500m', memory: '1.1Gi' } };
  expect(problemsOf({ database: { resources, volume: { size: '.5Ti' } } })).toEqual([]);
});
