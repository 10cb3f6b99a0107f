import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { fluxKinds } from '@trimtab/flux-sources';
import { conditionViolations } from '@trimtab/reconcile-kit/testing';
import { FaultHarness, faults } from '@trimtab/testbed';
import { app } from '../src/app.ts';
import { encrypt, profile } from './fixtures/sops.ts';
import { startWorld } from './fixtures/world.ts';

let world, harness, team;

beforeAll(async () => {
  world = await startWorld();
  const sealed = async (text) => ({ [profile('shop')]: await encrypt('a.env', text, world.key) });
  const [first, second] = await Promise.all([sealed('CHANGED=1\nPRUNED=2\n'), sealed('CHANGED=3\n')]);
  harness = new FaultHarness({
    app,
    cluster: world.cluster,
    upstreams: { vault: world.vault.address },
    async play({ id, upstreams }) {
      team = await world.team({ namespace: id, address: upstreams.vault });
      const { revision } = await team.commit(first);
      await team.configure({ prune: true });
      await team.expectStatus({ phase: 'Ready', sourceRevision: revision });
      await team.sync(second);

      await team.configure({ deletionPolicy: 'Delete', suspendGitPulls: true, secrets: { prefix: 'gone' } }, 'gone');
      await team.expectStatus({ phase: 'Ready' }, 'gone');
      await team.remove('gone');
    },
    async endState({ id }) {
      const config = await team.config();
      const { current_version: versions, custom_metadata: marks } = (
        await world.vaultCall('GET', `${id}/metadata/shop-CHANGED`)
      ).data;
      const { spec } = await world.client.get(fluxKinds.GitRepository, team.ref('repo'));
      const { phase, secretsSynced } = config.status;
      return {
        stored: await team.stored(),
        versions,
        marks,
        phase,
        secretsSynced,
        violations: conditionViolations(config),
        suspended: spec.suspend ?? false,
      };
    },
    cleanUp: () => team.remove(),
  });
});

afterAll(() => world?.stop());

it.each(Object.keys(faults))(
  'creating, updating, pruning and deleting end as they should after %s',
  async (fault) => {
    expect((await harness.run(fault)).endState).toEqual({
      stored: { 'shop-CHANGED': '3' },
      versions: 2,
      marks: { 'trimtab-owner': 'default/ID/config', environment: 'prod' },
      phase: 'Ready',
      secretsSynced: 1,
      violations: [],
      suspended: false,
    });
  },
  600_000,
);
