import { expect, it } from '@jest/globals';
import { drawTrees, treeOf } from './tree.ts';

const ready = { type: 'Ready', status: 'True', observedGeneration: 1 };
const object = (kind, name, status: object = { conditions: [ready] }, metadata = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { namespace: 'dns', name, uid: name, generation: 1, ...metadata },
  status,
});
const lines = (objects, more = {}) =>
  drawTrees([treeOf({ controller: 'dns', deployments: [], problems: [], objects, ...more })])
    .split('\n')
    .map((line) => line.replace(/(?<=\w) {2,}/, ' | '));

it('puts an object under its owner and a record under its zone', () => {
  expect(
    lines([
      object('ARecord', 'www', { conditions: [ready], zoneRef: { namespace: 'dns', name: 'zone' } }),
      object('DNSZone', 'zone'),
      object('Bind9Instance', 'one', undefined, { ownerReferences: [{ uid: 'all', controller: true }] }),
      object('Bind9Cluster', 'all'),
    ]),
  ).toEqual([
    'dns | Ready',
    '├─ Bind9Cluster dns/all | Ready',
    '│  └─ Bind9Instance dns/one | Ready',
    '└─ DNSZone dns/zone | Ready',
    '   └─ ARecord dns/www | Ready',
  ]);
});

it.each([
  [{}, {}, 'its controller has not seen it yet'],
  [{ conditions: [ready] }, { generation: 2 }, 'its controller has not seen the latest change yet'],
  [{ conditions: [ready] }, { deletionTimestamp: 'now' }, 'being deleted'],
  [{ conditions: [{ ...ready, status: 'False', reason: 'Bad', message: 'one\n\x1b[2Jtwo' }] }, {}, 'Bad: one [2Jtwo'],
])('gives the cause for %j %j', (status, metadata, cause) => {
  expect(lines([object('DNSZone', 'zone', status, metadata)])[1]).toBe(`└─ DNSZone dns/zone | NOT READY: ${cause}`);
});

it('does not call a controller ready that has no pod, or whose kinds cannot be read', () => {
  const deployments = [{ spec: { replicas: 0 }, status: {} }];
  expect(lines([], { deployments, problems: ['forbidden'] })).toEqual([
    'dns | NOT READY: forbidden; 0 of 0 pods are ready',
  ]);
});

it('shortens a long list, but never hides what is not ready', () => {
  const records = Array.from({ length: 500 }, (_, index) => object('ARecord', `a${index}`));
  expect(lines([...records, object('ARecord', 'z', {})]).slice(21)).toEqual([
    '├─ ARecord dns/z | NOT READY: its controller has not seen it yet',
    '└─ 480 more | Ready',
  ]);
});
