import { expect, test } from '@jest/globals';
import { kinds, marks, type Kind } from '@trimtab/reconcile-kit';
import { eventually } from '@trimtab/testbed';
import { stackKinds } from '../src/stack/objects.ts';
import { fewComponents } from './support/fleet.ts';
import { useOperators } from './support/operators.ts';

const { fleet, start, stopAll, settled } = useOperators();
const label = 'partition.reconcile-kit/supabase-operator.supabaseinstance';
const sharded = { SCALING: 'shard', SHARD_CACHE: 'true' };

async function unlabelledChildren() {
  const labelSelector = {
    matchLabels: { [marks.ownerKind]: 'SupabaseInstance' },
    matchExpressions: [{ key: label, operator: 'DoesNotExist' as const }],
  };
  const owned = [kinds.Namespace, ...stackKinds.map((kind) => kinds[kind])] as Kind[];
  return (await Promise.all(owned.map((kind) => fleet.client.list(kind, { labelSelector })))).flat().length;
}

test('SHARD_CACHE restarts no pod, keeps hosts and metrics whole across shards, and is switched off without a write', async () => {
  const names = ['ash', 'birch', 'cedar'];
  const generations = () => Promise.all(names.map((name) => fleet.generations(`supa-${name}`)));
  await start();
  await Promise.all(names.map((name) => fleet.running(name, fewComponents)));
  await stopAll();
  const before = await generations();
  expect(await unlabelledChildren()).toBeGreaterThan(0);

  const shards = await Promise.all(['a', 'b'].map((POD_NAME) => start({ POD_NAME, ...sharded })));
  await eventually(() => expect(shards.map(({ manager }) => manager.share)).toEqual([0.5, 0.5]));
  await fleet.running('elm', fewComponents);
  await fleet.create('squatter', { ...fewComponents, ingress: { apiHost: 'ash-api.supabase.test' } });
  await fleet.inPhase('squatter', 'Failed', 'HostTaken');
  await eventually(async () => expect(await unlabelledChildren()).toBe(0));
  const totals = await Promise.all(shards.map((shard) => shard.metric('supacontrol_instances_total')));
  expect(totals.sort()).toEqual([0, 5]);
  await Promise.all(shards.map((shard) => shard.idle()));
  await stopAll();

  for (const env of [sharded, {}]) {
    const operator = await start(env);
    await settled(operator, ...names, 'elm');
    expect(operator.proxy.writes).toEqual([]);
    await stopAll();
  }
  expect(await generations()).toEqual(before);
});
