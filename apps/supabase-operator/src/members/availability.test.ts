import { expect, it } from '@jest/globals';
import { availabilityFigures } from './availability.ts';

const pod = (role, status) => ({
  metadata: { labels: { 'supacontrol.io/role': role } },
  status: { conditions: [{ type: 'Ready', status }] },
});

it.each([
  ['a ready primary', [pod('primary', 'True')], {}, {}, 1],
  ['a frozen primary', [pod('primary', 'False'), pod('replica', 'True')], {}, {}, 0],
  ['no pod', [], {}, {}, 0],
  ['its first start ahead', [], {}, { hasServed: false }, undefined],
  ['a pause', [], { paused: true }, {}, undefined],
  ['a restore going on', [], {}, { phase: 'Filling' }, undefined],
])('has_primary of a project with %s', (_, pods, spec, database, expected) => {
  const instance = {
    metadata: {},
    spec: { projectName: 'shop', ...spec },
    status: { database: { hasServed: true, ...database } },
  };
  expect(availabilityFigures(instance, { podsOf: () => pods })[0]?.[1]).toBe(expected);
});
