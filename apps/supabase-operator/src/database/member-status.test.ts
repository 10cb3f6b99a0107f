import { expect, test } from '@jest/globals';
import {
  ahead,
  broken,
  emptied,
  plan,
  primary,
  standby,
  stopped,
  streaming,
  type Situation,
} from '../../test/support/database-facts.ts';
import { lossOutcome, replicationFindings } from './member-status.ts';

const mebibyte = 2 ** 20;
const pair = { members: [primary, streaming], synchronous: [1] };

test.each<[string, Situation, { lag?: number; used?: number }, string]>([
  ['all is well', pair, { lag: 64 * mebibyte, used: 80 }, 'Streaming Synchronous BelowThreshold'],
  [
    'the figures are over their limits',
    pair,
    { lag: 65 * mebibyte, used: 81 },
    'ReplicaBehind Synchronous VolumeNearlyFull',
  ],
  ['there is no replica', { members: [primary] }, {}, 'NoReplica BelowThreshold'],
  [
    'replication is asynchronous',
    { ...pair, postgres: { synchronous: false } },
    {},
    'Streaming Asynchronous BelowThreshold',
  ],
  ['commits wait for nobody', { ...pair, synchronous: [] }, {}, 'Streaming NoSynchronousReplica BelowThreshold'],
  [
    'a replica is ahead',
    { ...pair, members: [primary, ahead] },
    {},
    'ReplicaAhead NoSynchronousReplica BelowThreshold',
  ],
  [
    "a replica's report outlives its readiness",
    { ...pair, members: [primary, { ...streaming, isReady: false }] },
    {},
    'ReplicaBehind NoSynchronousReplica BelowThreshold',
  ],
  [
    "the primary's lock has expired",
    { ...pair, leader: undefined },
    {},
    'ReplicaBehind NoSynchronousReplica BelowThreshold',
  ],
])('the conditions say so when %s, and hold no figure', (_, situation, { lag, used = 1 }, expected) => {
  const planned = plan(situation);
  const findings = replicationFindings(planned, planned.facts, {
    usedBytes: used,
    capacityBytes: 100,
    lagBytesOf: () => lag,
  });
  expect(findings.map(({ reason }) => reason).join(' ')).toBe(expected);
  expect(JSON.stringify(findings)).not.toMatch(/\d{6}/);
});

test.each<[string, Situation, string | undefined]>([
  ['a primary that is only down', { members: [broken] }, undefined],
  ['an empty volume', { members: [emptied] }, 'DataLost'],
  ['a claim that is gone', { members: [{ ...stopped, hasClaim: false }] }, 'DataLost'],
  ["another system's data", { members: [{ ...primary, systemIdentifier: '8' }] }, 'DataLost'],
  ['an empty volume beside a replica that runs', { members: [emptied, standby] }, 'NoPrimary'],
  [
    'no claim before there was any data',
    { members: [{ ...stopped, hasClaim: false }], state: { systemIdentifier: undefined, hasServed: undefined } },
    undefined,
  ],
])('%s is reported as %s', (_, situation, reason) => {
  const planned = plan(situation);
  expect(lossOutcome(planned, planned.facts)?.reason).toBe(reason);
});
