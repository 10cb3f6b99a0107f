import { describe, expect, it } from '@jest/globals';
import { isFullRun } from '@trimtab/testbed';
import * as fc from 'fast-check';
import { z } from 'zod';
import { defineResource, dnsLabelSchema, durationSchema, labelSelectorSchema, labelsSchema } from '../src/index.ts';
import { checkRoundTrips } from '../src/testing.ts';
import { parseSpec } from '../src/resources/parse-spec.ts';
import { convert, convertOrThrow } from '../src/versions/convert.ts';
import { defineVersions } from '../src/webhooks.ts';
import { backupsIn } from './webhooks/backups.ts';

const { Hub, Beta, Old, spec, status, versions } = backupsIn('test.example');
const annotated = {
  v1: ['spec.hours', 'spec.legacy'],
  v2: ['schedule.timeZone', 'mode', 'targets', 'tags', 'encryption', 'owner']
    .map((field) => `spec.${field}`)
    .concat('status.bytes'),
};
const same = { toHub: (value) => value, fromHub: (value) => value };
const resource = (version, spec) =>
  defineResource({ group: 'test.example', version, kind: 'Thing', plural: 'things', spec });

describe('checkRoundTrips', () => {
  it('finds nothing lost between three versions, although each lacks fields of another', async () => {
    const runs = isFullRun ? 1000 : 25;
    await expect(checkRoundTrips(versions(), { annotated, runs })).resolves.toBeUndefined();
  });

  let calls = 0;
  it.each([
    ['spec.days does not come back', { fromHub: (hub) => ({ ...spec.fromHub(hub), hours: undefined }) }],
    ['spec.extra', { toHub: (old) => ({ ...spec.toHub(old), extra: undefined, extras: old.extra }) }],
    ['the result is not valid', { fromHub: (hub) => ({ ...spec.fromHub(hub), mode: hub.mode }) }],
    ["reading 'cron'", { fromHub: (hub) => ({ ...spec.fromHub(hub), cron: hub.schedule.cron }) }],
    ['cannot be async', { toHub: async (old) => spec.toHub(old) }],
    ['the round trip changed the object', { toHub: (old) => ({ ...spec.toHub(old), owner: String((calls += 1)) }) }],
  ])('reports a faulty function: %s', async (message, faulty) => {
    await expect(checkRoundTrips(versions({ spec: { ...spec, ...faulty } }), { annotated, runs: 10 })).rejects.toThrow(
      message,
    );
  });

  it("reports a value that the other version's default would replace", async () => {
    const things = defineVersions(resource('v2', z.object({ days: z.int().min(1).default(7) }))).with(
      resource('v1', z.object({ days: z.int().min(0).max(3) })),
      {
        spec: {
          toHub: ({ days }) => ({ days: days || undefined }),
          fromHub: ({ days }) => ({ days: days && Math.min(days, 3) }),
        },
      },
    );
    const options = { annotated: { v1: ['spec.days'], v2: ['spec.days'] } };
    await expect(checkRoundTrips(things, options)).rejects.toThrow('the defaults of v2 changed the object');
  });

  it('makes up values for the schemas that specs are made of', async () => {
    const shape = z.object({
      ...{ name: dnsLabelSchema, after: durationSchema, selector: labelSelectorSchema, labels: labelsSchema },
      ...{ at: z.iso.datetime(), url: z.url(), id: z.uuid(), address: z.ipv4(), port: z.union([z.int(), z.string()]) },
      ...{ ratio: z.number().gt(0).lt(1), count: z.int().positive(), loose: z.looseObject({ a: z.literal('a') }) },
    });
    const things = defineVersions(resource('v2', shape)).with(resource('v1', shape), { spec: same });
    await expect(checkRoundTrips(things, { runs: 20 })).resolves.toBeUndefined();
  });

  it('fails rather than pass on no object, and then takes specs from its caller', async () => {
    const shape = z.object({ word: z.string().refine((word) => word === 'the only word') });
    const things = defineVersions(resource('v2', shape)).with(resource('v1', shape), { spec: same });
    await expect(checkRoundTrips(things, { runs: 2 })).rejects.toThrow('too many pre-condition failures');
    const only = fc.constant({ word: 'the only word' });
    await expect(checkRoundTrips(things, { runs: 2, specs: { v1: only, v2: only } })).resolves.toBeUndefined();
  });
});

it("a field that only a newer release declares, and others' metadata, come back", () => {
  const metadata = { name: 'a', labels: { team: 'shop' }, annotations: { note: 'kept' }, finalizers: ['x/y'] };
  const object = { apiVersion: Hub.apiVersion, kind: 'Backup', metadata, spec: { schedule: { cron: 'c', jitter: 5 } } };
  const old = convertOrThrow(versions(), object, Old.apiVersion);
  expect(old).toMatchObject({ metadata, spec: { cron: 'c' } });
  expect(convertOrThrow(versions(), old, Hub.apiVersion)).toEqual(object);
});

describe('a release whose function throws', () => {
  const fail = () => {
    throw new Error('a bug');
  };
  const through = (release, object, ...kinds) =>
    kinds.reduce((current, { apiVersion }) => convert(release, current, apiVersion, () => {}), object);
  const common = { kind: 'Backup', metadata: { name: 'a' } };
  const inHub = {
    ...common,
    apiVersion: Hub.apiVersion,
    spec: { schedule: { cron: 'c', timeZone: 'UTC' } },
    status: { last: 'today', bytes: 5 },
  };
  const inOld = {
    ...common,
    apiVersion: Old.apiVersion,
    spec: { cron: 'c', legacy: true },
    status: { lastBackup: 'x' },
  };

  it.each([
    ['spec.toHub', { spec: { ...spec, toHub: fail } }],
    ['spec.fromHub', { spec: { ...spec, fromHub: fail } }],
    ['status.toHub', { status: { ...status, toHub: fail } }],
    ['status.fromHub', { status: { ...status, fromHub: fail } }],
  ])('in %s loses none of the fields that were kept before', (_, faulty) => {
    const storedOld = convertOrThrow(versions(), inHub, Old.apiVersion);
    expect(through(versions(faulty), storedOld, Hub, Old)).toEqual(storedOld);
    expect(through(versions(faulty), storedOld, Beta, Old)).toEqual(storedOld);
    const storedHub = convertOrThrow(versions(), inOld, Hub.apiVersion);
    expect(through(versions(faulty), storedHub, Old, Hub)).toEqual(storedHub);
  });

  it('on a status keeps the controller from running without it, and from replacing it', () => {
    const faulty = versions({ status: { ...status, toHub: fail } });
    const seen = through(faulty, inOld, Hub);
    expect(parseSpec(Hub, seen).problem).toContain('the status cannot be converted from v1 to v2: a bug');
    expect(through(faulty, { ...seen, status: { last: 'never' } }, Old)).toEqual(inOld);
  });
});

it.each([
  ['Backup v1 is given twice', () => versions().with(Old, { spec })],
  ['Backup v3 differs from v2 in its kind', () => versions().with(resource('v3', z.object({})), { spec })],
  ['Backup v1 must be served while it is the storage version', () => versions({ storage: true, served: false })],
])('defineVersions says: %s', (message, define) => {
  expect(define).toThrow(message);
});
