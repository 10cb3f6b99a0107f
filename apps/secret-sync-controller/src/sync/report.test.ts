import { describe, expect, it } from '@jest/globals';
import { maxKeys } from '../plan/plan.ts';
import { Results } from './results.ts';
import { report } from './report.ts';

const inSync = { state: 'in-sync', wrote: true, changed: true };
const keysOf = (count, tail = '') =>
  Array.from({ length: count }, (_, index) => ({
    store: 'vault',
    group: 'secrets',
    name: `${index}${tail}`,
    value: 'v',
  }));

function reportOn(wanted, results, { status = {}, warnings = [] } = {}) {
  const config = {
    metadata: { generation: 1 },
    spec: { reconcileInterval: '1m', diffDiscovery: true, sourceRef: { kind: 'GitRepository' } },
    status,
  };
  const known = new Results(config);
  known.update('r1', wanted);
  results.forEach((result, index) => known.record(wanted[index], result));
  const run = { status: structuredClone(status), event: () => undefined };
  const outcome = report(
    { config, run, memory: { results: known } },
    { wanted, failures: [], warnings },
    { pruneFailures: [] },
  );
  return { outcome, status: run.status, known };
}

it.each([5, 900])("status fits etcd's 1.5 MiB at the limit of keys, with names of %i wide characters", (length) => {
  const long = '\u4e00'.repeat(4000);
  const wanted = keysOf(maxKeys, long.slice(0, length)).map((key) => ({ ...key, file: long }));
  const results = wanted.map((_, index) => (index % 2 ? { state: 'different' } : { state: 'failed', message: long }));
  const { status } = reportOn(wanted, results, { warnings: wanted.map(() => ({ file: long, message: long })) });
  expect(status).toMatchObject({ failureCount: maxKeys, warningCount: maxKeys });
  expect(Object.keys(status.sync.secrets).length + status.sync.omitted).toBe(maxKeys);
  // The API server keeps the names once more, in managedFields.
  expect(Buffer.byteLength(JSON.stringify([status, status.sync]))).toBeLessThan(2 ** 20);
});

describe('a pass that ran out of time', () => {
  const wanted = keysOf(3);

  it('is not Ready, and the next goes on at once with the rest', () => {
    const { outcome, known } = reportOn(wanted, [inSync]);
    expect(outcome).toMatchObject({ type: 'wait', message: '1 secret in sync, 2 to go', recheckAfterMs: 0 });
    expect(known.agenda(wanted)).toEqual({ unknown: wanted.slice(1), due: [], failed: [] });
  });

  it('retries first the key that failed longest ago', () => {
    const failure = { state: 'failed', message: 'denied', transient: true };
    const { known } = reportOn(wanted, [failure, failure, failure]);
    known.record(wanted[0], failure);
    expect(known.agenda(wanted).failed.at(-1)).toBe(wanted[0]);
  });

  it('writes no status if it only confirms, after a restart, what was Ready', () => {
    const before = {
      sourceRevision: 'r1',
      secretsSynced: 3,
      conditions: [{ type: 'Ready', status: 'True', observedGeneration: 1 }],
    };
    expect(reportOn(wanted, [inSync], { status: before })).toMatchObject({
      outcome: { type: 'deferred', recheckAfterMs: 0 },
      status: before,
    });
  });
});
