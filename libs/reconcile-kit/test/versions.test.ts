import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { eventually, startControlPlane } from '@trimtab/testbed';
import { collectionPath, done, findCondition, isReady, kinds, objectPath, toCrd } from '../src/index.ts';
import { defineVersions } from '../src/webhooks.ts';
import { backupsIn } from './webhooks/backups.ts';
import { startStage } from './webhooks/stage.ts';

let cluster;
const stages = [];

beforeAll(async () => {
  cluster = await startControlPlane();
});

afterAll(async () => {
  await Promise.all(stages.map((stage) => stage.stop()));
  await cluster?.stop();
});

async function stageFor(name) {
  const stage = await startStage(cluster, name);
  stages.push(stage);
  const backups = backupsIn(`${name}.example`);
  const { client, ref } = stage;
  const crdRef = { name: `backups.${name}.example` };
  async function release(versions, { reconciles = true, hooks = undefined, ...options } = {}) {
    const replica = await stage.add((webhooks, manager) => {
      webhooks.convert(versions, { migrationDelayMs: 300 });
      if (hooks) webhooks.admit(backups.Hub, hooks);
      const reconcile = async (_, run) => {
        Object.assign(run.status, { last: 'today', bytes: 5 });
        return done();
      };
      if (reconciles) manager.control({ kind: backups.Hub, reconcile });
    }, options);
    await replica.idle();
    return replica;
  }
  return {
    ...stage,
    ...backups,
    crdRef,
    release,
    storedVersions: async () => (await client.get(kinds.CustomResourceDefinition, crdRef)).status.storedVersions,
    untilReady: (name) => eventually(async () => expect(isReady(await client.get(backups.Hub, ref(name)))).toBe(true)),
    create: (kind, name, spec) => eventually(() => client.create(kind, { metadata: ref(name), spec })),
  };
}

const rich = {
  schedule: { cron: 'daily', timeZone: 'Europe/Oslo' },
  mode: 'Incremental',
  targets: [
    { url: 's3://a', region: 'us' },
    { url: 's3://b', region: 'eu' },
  ],
  tags: [
    { name: 'z', value: '1', note: 'last' },
    { name: 'a', value: '2' },
  ],
  encryption: { key: 'k', cipher: 'aes' },
  owner: null,
  extra: { any: [{ thing: true }] },
};

it.concurrent.each(['v1', 'v2'])(
  'stored as %s, an edit in one version keeps what only the others have',
  async (storage) => {
    const { client, ref, Hub, Beta, Old, versions, release, create, untilReady } = await stageFor(`edits-${storage}`);
    const replica = await release(versions({ storage: storage === 'v1', deprecationWarning: 'use v2' }));
    await create(Hub, 'a', rich);
    await untilReady('a');

    const old = await client.get(Old, ref('a'));
    expect(old.spec).toEqual({
      cron: 'daily',
      mode: 'Full',
      target: 's3://a',
      tags: { a: '2', z: '1' },
      extra: rich.extra,
    });
    expect(old.status).toEqual({
      lastBackup: 'today',
      observedGeneration: 1,
      conditions: [expect.objectContaining({ type: 'Ready' })],
    });
    expect((await client.replace(Old, old)).metadata.generation).toBe(1);
    await untilReady('a');
    await replica.stop();
    await release(versions({ storage: storage === 'v1' }), { reconciles: false });

    await client.patch(Old, ref('a'), { spec: { cron: 'hourly', hours: 25, legacy: true, tags: { z: '3' } } });
    await client.patch(Old, ref('a'), { status: { lastBackup: 'yesterday' } }, 'status');
    await client.patch(Beta, ref('a'), { spec: { owner: 'ada' } });
    const hub = await client.get(Hub, ref('a'));
    expect(hub.spec).toEqual({
      ...rich,
      schedule: { cron: 'hourly', timeZone: 'Europe/Oslo' },
      days: 2,
      tags: [{ ...rich.tags[0], value: '3' }, rich.tags[1]],
      owner: 'ada',
    });
    expect(hub.status).toMatchObject({ last: 'yesterday', bytes: 5 });
    expect((await client.get(Old, ref('a'))).spec).toMatchObject({ hours: 25, legacy: true });

    // As `kubectl replace` does with a file that has no annotations. It replaces the spec, and has no say in the status.
    const { resourceVersion } = hub.metadata;
    await client.replace(Old, { metadata: { ...ref('a'), resourceVersion }, spec: { cron: 'never' } });
    const replaced = await client.get(Hub, ref('a'));
    expect([replaced.spec, replaced.status]).toEqual([{ schedule: { cron: 'never' } }, hub.status]);

    const huge = '9007199254740993';
    const manifest = {
      apiVersion: Old.apiVersion,
      kind: 'Backup',
      metadata: ref('b'),
      spec: { cron: 'c', extra: { id: JSON.rawJSON(huge) } },
    };
    await client.text({ method: 'POST', path: collectionPath(Old, ref('b').namespace), body: manifest });
    expect(await client.text({ method: 'GET', path: objectPath(Hub, ref('b')) })).toContain(`"id":${huge}`);
  },
);

it.concurrent.each(['v1', 'v2'])(
  'stored as %s, appliers of different versions each keep and remove their own',
  async (storage) => {
    const { client, ref, Hub, Old, versions, release, apply, untilReady } = await stageFor(`apply-${storage}`);
    const replica = await release(versions({ storage: storage === 'v1' }));
    const specIn = async (kind) => (await client.get(kind, ref('a'))).spec;
    await eventually(() => apply('team', Old, 'a', { cron: 'daily', hours: 25, legacy: true, tags: { a: '1' } }));
    await untilReady('a');
    await apply('security', Hub, 'a', { encryption: { key: 'k', cipher: 'aes' }, schedule: { timeZone: 'UTC' } });
    await untilReady('a');
    await expect(apply('security', Hub, 'a', { schedule: { cron: 'never' } })).rejects.toThrow('conflict with "team"');

    await apply('team', Old, 'a', { cron: 'hourly', hours: 25 });
    expect(await specIn(Old)).toEqual({ cron: 'hourly', hours: 25 });
    expect(await specIn(Hub)).toEqual({
      schedule: { cron: 'hourly', timeZone: 'UTC' },
      days: 2,
      encryption: { key: 'k', cipher: 'aes' },
    });
    await apply('security', Hub, 'a', { encryption: { key: 'k' } });
    expect(await specIn(Hub)).toEqual({ schedule: { cron: 'hourly' }, days: 2, encryption: { key: 'k' } });

    await untilReady('a');
    const { resourceVersion } = (await client.get(Hub, ref('a'))).metadata;
    expect((await apply('team', Old, 'a', { cron: 'hourly', hours: 25 })).metadata.resourceVersion).toBe(
      resourceVersion,
    );
    await apply('team', Hub, 'a', { schedule: { cron: 'weekly' } });
    expect(await specIn(Hub)).toEqual({ schedule: { cron: 'weekly' }, encryption: { key: 'k' } });
    expect(replica.logs.filter(({ msg }) => msg.includes('conversion'))).toEqual([]);
  },
);

function failingOn(spec, cron) {
  const toHub = (old) => {
    if (old.cron === cron) throw new Error('no such schedule');
    return spec.toHub(old);
  };
  return { ...spec, toHub };
}

it.concurrent('hooks on the hub see every version, and an object that would not convert is refused', async () => {
  const { client, ref, Hub, Old, spec, versions, release, untilRefused, create } = await stageFor('refusals');
  const toHub = (old) => (old.hours === 1 ? { ...spec.toHub(old), days: 0 } : failingOn(spec, 'bad').toHub(old));
  const setDefaults = ({ spec }) => void (spec.schedule ??= { cron: 'default' });
  const validate = ({ spec }, { refuse }) => void (spec.schedule.cron === 'never' && refuse('is too rare'));
  await release(versions({ spec: { ...spec, toHub } }), { hooks: { setDefaults, validate } });
  await untilRefused(Old, { spec: { cron: 'never' } }, 'is too rare');
  await untilRefused(Old, { spec: { cron: 'bad' } }, 'cannot be converted from v1 to v2: no such schedule');
  await untilRefused(
    Hub,
    { spec: { schedule: { cron: 'bad' } } },
    'cannot be converted from v1 to v2: no such schedule',
  );
  await untilRefused(
    Old,
    { spec: { cron: 'c', hours: 1 } },
    'in v2, which the operator reads, this is not valid: spec.days',
  );
  await untilRefused(Hub, { spec: { ...rich, owner: 'x'.repeat(300_000) } }, 'and Kubernetes allows 262144');

  await create(Hub, 'a', rich);
  const key = Object.keys((await client.get(Old, ref('a'))).metadata.annotations).find((name) =>
    name.includes('/spec-'),
  );
  await expect(client.patch(Old, ref('a'), { metadata: { annotations: { [key]: '{' } } })).rejects.toThrow(
    'must not be edited',
  );
});

it.concurrent('stored objects are migrated, all of them, and then the old version can be removed', async () => {
  const stage = await stageFor('migration');
  const { client, ref, crdRef, Hub, Old, spec, versions, release, apply, storedVersions } = stage;
  await client.apply(kinds.CustomResourceDefinition, toCrd(Old));
  const names = ['a', 'b', 'c', 'corrected', 'odd'];
  for (const name of names) await eventually(() => apply('team', Old, name, { cron: name, hours: 48 }));

  // Two objects fail to convert, and the API server refuses to rewrite a third.
  const isRewriteOfB = ({ method, path }) => method === 'PATCH' && path.includes('/backups/b/status');
  const prepare = (proxy) => (proxy.intercept = (request) => (isRewriteOfB(request) ? { status: 500 } : undefined));
  const faulty = await release(versions({ spec: failingOn(failingOn(spec, 'odd'), 'corrected') }), { prepare });
  await stage.untilReady('a');
  await eventually(async () => {
    const stalled = findCondition(await client.get(Hub, ref('odd')), 'Stalled');
    expect(stalled?.message).toContain(
      'cannot be converted from v1 to v2: no such schedule. Correct the object through v1',
    );
  });
  expect((await client.get(Old, ref('odd'))).spec).toEqual({ cron: 'odd', hours: 48 });
  await client.patch(Old, ref('corrected'), { spec: { cron: 'daily' } });
  await stage.untilReady('corrected');
  await eventually(() => {
    faulty.clock.skip(1000);
    const { objects = [] } = faulty.logs.findLast(({ msg }) => msg.includes('cannot be migrated')) ?? {};
    expect(objects).toEqual([expect.stringContaining('migration/b: '), expect.stringContaining('migration/odd: ')]);
  });
  await eventually(async () => expect(await faulty.metric('reconcile_kit_unmigrated_objects')).toBe(2));
  expect(await storedVersions()).toEqual(['v1', 'v2']);
  await faulty.stop();

  // No controller writes a status from here on, so only the migration can rewrite these.
  const mended = await release(versions(), { reconciles: false });
  await eventually(async () => expect(await storedVersions()).toEqual(['v2']));
  await mended.stop();

  const unserved = await release(versions({ served: false }), { reconciles: false });
  const managerVersions = async () =>
    (await client.list(Hub)).flatMap(({ metadata }) => metadata.managedFields.map(({ apiVersion }) => apiVersion));
  await eventually(async () => expect(new Set(await managerVersions())).toEqual(new Set([Hub.apiVersion])));
  await unserved.stop();

  const last = await release(defineVersions(Hub), { reconciles: false });
  await eventually(() =>
    expect(last.proxy.requests.some(({ path }) => path.startsWith(`${collectionPath(Hub)}?`))).toBe(true),
  );
  await last.idle();
  expect(last.proxy.writes).toEqual([]);
  await last.stop();

  // With neither v1 nor a webhook, an object that was still stored as v1 could not be read.
  await client.patch(kinds.CustomResourceDefinition, crdRef, { spec: { conversion: null } });
  await client.apply(kinds.CustomResourceDefinition, toCrd(Hub));
  await cluster.kubectl([
    'delete',
    'mutatingwebhookconfigurations,validatingwebhookconfigurations',
    'backups.migration',
  ]);
  const specs = ['a', 'b', 'c', 'daily', 'odd'].map((cron) => ({ schedule: { cron }, days: 2 }));
  expect((await eventually(() => client.list(Hub))).map((object) => object.spec)).toEqual(specs);
  expect((await apply('team', Hub, 'a', { schedule: { cron: 'new' } })).spec.schedule).toEqual({ cron: 'new' });
});

it.concurrent(
  'a migration rewrites objects that nothing else writes, and survives the removal of their manager',
  async () => {
    const { client, ref, Hub, Old, versions, release, apply, storedVersions } = await stageFor('untouched');
    await client.apply(kinds.CustomResourceDefinition, toCrd(Old));
    await eventually(() => apply('team', Old, 'a', { cron: 'daily' }));
    const first = await release(versions(), { reconciles: false });
    await eventually(async () => expect(await storedVersions()).toEqual(['v2']));
    await first.stop();

    // Straight to a CRD without v1, with no release between that stops serving it.
    await release(defineVersions(Hub), { reconciles: false });
    await eventually(() => expect(client.get(Old, ref('a'))).rejects.toMatchObject({ code: 404 }));
    const applied = await eventually(() => apply('team', Hub, 'a', { schedule: { cron: 'hourly' } }));
    expect(applied).toMatchObject({ metadata: { generation: 2 }, spec: { schedule: { cron: 'hourly' } } });
  },
);
