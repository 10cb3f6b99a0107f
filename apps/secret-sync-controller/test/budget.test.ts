import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { eventually } from '@trimtab/testbed';
import { smallLimits } from '../src/sources/sizes.ts';
import { profile } from './fixtures/sops.ts';
import { startWorld } from './fixtures/world.ts';
import { listen } from './stand-ins/server.ts';

const secrets = { kustomizePath: 'app' };
const overlay = { 'app/kustomization.yaml': 'secretGenerator: [{name: app, literals: [A=1]}]' };
const filler = () => randomBytes(smallLimits.packedBytes + 1024);
let world, app;

beforeAll(async () => {
  world = await startWorld();
  app = await world.startApp();
});
afterAll(() => world?.stop());

const metric = (name) => app.metric(`secret_manager_${name}_total`);

it('downloads one large source at a time, and syncs a small one meanwhile', async () => {
  const files = { ...overlay, filler: filler() };
  const { url } = await world.pack(files);
  const packed = Buffer.from(await (await fetch(url)).arrayBuffer());
  const gate = Promise.withResolvers();
  let requests = 0;
  const slow = world.own(
    await listen((_request, response) => ((requests += 1), void gate.promise.then(() => response.end(packed)))),
  );
  const [small, ...large] = await Promise.all([world.team(), world.team(), world.team(), world.team()]);
  for (const team of large) {
    await team.commit(packed, { artifact: { url: slow.url } });
    await team.configure({ secrets });
  }
  await eventually(() => expect(requests).toBeGreaterThan(0));

  await small.configure({ secrets });
  await small.sync(overlay);
  expect(requests).toBe(1);

  gate.resolve();
  for (const team of large) {
    await team.expectStatus({ phase: 'Ready' });
    expect(await team.stored()).toEqual({ 'default-A': '1' });
  }
});

it('downloads a large source once for all its configs', async () => {
  const teams = await Promise.all([world.team(), world.team(), world.team()]);
  const [{ namespace, commit }] = teams;
  const before = world.artifacts.downloads();
  await commit({ [profile('shop')]: 'A=1', filler: filler() });
  await Promise.all(teams.map((team) => team.configure({ sourceRef: { name: 'repo', namespace } })));
  await Promise.all(teams.map((team) => team.expectStatus({ phase: 'Ready', secretsSynced: 1 })));
  expect(world.artifacts.downloads() - before).toBe(1);
});

it.each([
  ['says that it is small', filler(), { size: 1 }],
  ['packs to little', Buffer.alloc(smallLimits.keptBytes + 1), {}],
])('syncs a large source that %s, and counts no error', async (_, filler, artifact) => {
  const team = await world.team();
  await team.configure({ secrets });
  await team.sync({ ...overlay, filler }, { secretsSynced: 1 }, { artifact });
  expect([await metric('artifact_download_errors'), await metric('artifact_extraction_errors')]).toEqual([0, 0]);
});
