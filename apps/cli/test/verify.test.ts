import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from '@jest/globals';
import { startPostgres } from '@trimtab/testbed';
import { tryProject } from '../src/verify/trials.ts';
import { keys, startStandInProject } from './stand-in-project.ts';

let postgres;
let project;

beforeAll(async () => {
  postgres = await startPostgres();
  await postgres.psql('create role anon; create role service_role bypassrls');
});
afterAll(() => postgres?.stop());
beforeEach(async () => void (project = await startStandInProject(postgres)));
afterEach(() => project.stop());

async function verdicts(...components) {
  const all = await tryProject({ ...keys, apiUrl: project.apiUrl, databaseUrl: postgres.url, components });
  return Object.fromEntries(all.map(({ component, result, detail }) => [component, `${result} ${detail}`.trim()]));
}

it('uses each component that is on, and leaves nothing behind', async () => {
  const ok = expect.stringMatching(/^ok /);
  expect(await verdicts('database', 'auth', 'rest', 'storage', 'realtime')).toEqual({
    ...{ database: ok, auth: ok, rest: ok, storage: ok, realtime: ok },
    meta: 'off',
  });
  expect(await project.leftovers()).toEqual([]);
});

it('goes on after a component fails half way, and still cleans up', async () => {
  project.broken.add('POST /auth/v1/token').add('GET /storage/v1/object');
  expect(await verdicts('auth', 'rest', 'storage')).toMatchObject({
    auth: 'FAILED out of order',
    rest: expect.stringMatching(/^ok /),
    storage: expect.stringMatching(/^FAILED /),
  });
  expect(await project.leftovers()).toEqual([]);
});

it('names what it could not remove', async () => {
  project.broken.add('DELETE /storage/v1/bucket');
  const { storage } = await verdicts('storage');
  expect(storage).toBe(`FAILED ${(await project.leftovers())[0]} is left behind: out of order`);
});

it('fails when the anon key gets past row-level security', async () => {
  await postgres.psql('alter role anon bypassrls');
  const { rest } = await verdicts('rest').finally(() => postgres.psql('alter role anon nobypassrls'));
  expect(rest).toBe('FAILED The anon key got past row-level security');
});
