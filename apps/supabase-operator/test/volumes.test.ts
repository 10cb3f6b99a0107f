import { expect, test } from '@jest/globals';
import { defineKind, findCondition, kinds, timestamp, type Kind } from '@trimtab/reconcile-kit';
import { eventually } from '@trimtab/testbed';
import { fewComponents } from './support/fleet.ts';
import { useOperators } from './support/operators.ts';

// With these, Kubernetes itself binds the claims, makes the pods and records the Events. No pod ever runs.
const moreControllers = ['persistentvolume-binder-controller', 'statefulset-controller', 'serviceaccount-controller'];
const { fleet, start, stopAll, settled } = useOperators({ moreControllers });
const PersistentVolume: Kind = defineKind({
  apiVersion: 'v1',
  kind: 'PersistentVolume',
  plural: 'persistentvolumes',
  namespaced: false,
});

const create = (name: string, volume: object) => fleet.create(name, { ...fewComponents, database: { volume } });
const claimOf = (name: string) =>
  fleet.client.get(kinds.PersistentVolumeClaim, { namespace: `supa-${name}`, name: 'db-0' });

const expectCondition = (name: string, type: string, expected: Record<string, unknown>) =>
  eventually(async () => expect(findCondition(await fleet.get(name), type)).toMatchObject(expected));

const bound = (name: string) =>
  eventually(async () => {
    const claim = await claimOf(name);
    expect(claim.status!.phase).toBe('Bound');
    return claim;
  });

/** A storage class with one volume. */
async function provide(name: string, storage: string) {
  await fleet.client.create(kinds.StorageClass, { metadata: { name }, provisioner: 'test.example/none' });
  const csi = { driver: 'test.example', volumeHandle: name };
  const spec = { storageClassName: name, capacity: { storage }, accessModes: ['ReadWriteOnce'], csi };
  await fleet.client.create(PersistentVolume, { metadata: { name }, spec } as never);
}

test('a wrong storage class is named in status, and correcting it heals the claim, but only until that is bound', async () => {
  await start();
  await provide('fast', '1Gi');
  await create('typo', { size: '1Gi', storageClassName: 'fsat' });
  await expectCondition('typo', 'DatabaseReady', {
    reason: 'ClaimUnbound',
    message:
      'PersistentVolumeClaim db-0 of storage class fsat is not bound: storageclass.storage.k8s.io "fsat" not found',
  });

  await fleet.change('typo', { database: { volume: { storageClassName: 'fast' } } });
  const { metadata } = await bound('typo');
  await fleet.change('typo', { database: { volume: { storageClassName: 'slow' } } });
  await expectCondition('typo', 'FieldsIgnored', { message: expect.stringContaining('keeps its storage class') });
  expect((await claimOf('typo')).metadata).toEqual(metadata);
});

test('taking a wrong storage class out of the spec heals the claim too, once', async () => {
  const operator = await start();
  await create('unset', { storageClassName: 'fsat' });
  await eventually(() => claimOf('unset'));
  await fleet.change('unset', { database: { volume: { storageClassName: null } } });
  await expectCondition('unset', 'DatabaseReady', {
    message: expect.stringMatching(/with no storage class is not bound: no persistent volumes available/),
  });
  expect(operator.proxy.writes.filter((write) => /^DELETE .*persistentvolumeclaims/.test(write))).toHaveLength(1);
});

test('an unbound claim that names a volume is never replaced', async () => {
  const operator = await start();
  await create('returning', { storageClassName: 'old' });
  const { metadata } = await eventually(() => claimOf('returning'));
  await fleet.client.patch(kinds.PersistentVolumeClaim, metadata, { spec: { volumeName: 'not-there-yet' } });
  await fleet.change('returning', { database: { volume: { storageClassName: 'new' } } });
  await fleet.inPhase('returning', 'Provisioning');
  await operator.idle();
  expect((await claimOf('returning')).metadata).toMatchObject({ uid: metadata.uid });
  expect((await claimOf('returning')).metadata.deletionTimestamp).toBeUndefined();
});

test('a volume grows from 1.1Gi to 2Gi where its class allows, and never shrinks', async () => {
  const operator = await start();
  await provide('elastic', '1.1Gi');
  await create('growing', { size: '1.1Gi', storageClassName: 'elastic' });
  await bound('growing');
  await operator.idle();
  expect(findCondition(await fleet.get('growing'), 'FieldsIgnored')).toBeUndefined();
  await fleet.change('growing', { database: { volume: { size: '2Gi' } } });
  await expectCondition('growing', 'FieldsIgnored', { message: expect.stringContaining('allows expansion') });

  await fleet.client.patch(kinds.StorageClass, { name: 'elastic' }, { allowVolumeExpansion: true });
  await eventually(async () =>
    expect((await claimOf('growing')).spec!.resources!.requests).toEqual({ storage: '2Gi' }),
  );
  await expect(fleet.change('growing', { database: { volume: { size: '1500Mi' } } })).rejects.toThrow('cannot shrink');
});

test('a pod that Pod Security refuses is reported in the words of its Event, and repeats of that write nothing', async () => {
  await start();
  await fleet.create('guarded', { ...fewComponents, paused: true });
  await fleet.inPhase('guarded', 'Paused');
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await fleet.client.patch(kinds.Namespace, { name: 'supa-guarded' }, { metadata: { labels } });
  await fleet.change('guarded', { paused: false });
  await expectCondition('guarded', 'DatabaseReady', {
    reason: 'PodsRefused',
    message: expect.stringContaining('violates PodSecurity "restricted:latest"'),
  });
  await fleet.inPhase('guarded', 'Failed');
  // The status may still have to catch up with the project's other parts. Each try has a repeat of its own.
  await eventually(async () => {
    await stopAll();
    const events = await fleet.client.list(kinds.Event, { namespace: 'supa-guarded' });
    const { metadata, count } = events.find(({ reason }) => reason === 'FailedCreate')!;
    await fleet.client.patch(kinds.Event, metadata, { count: count! + 1, lastTimestamp: timestamp(new Date()) });
    const operator = await start();
    await settled(operator, 'guarded');
    expect(operator.proxy.writes).toEqual([]);
  });
});

test("a volume that cannot be mounted is reported from the pod's Event, and a probe's output is not", async () => {
  await start();
  await provide('sticky', '1Gi');
  await create('unmounted', { size: '1Gi', storageClassName: 'sticky' });
  const namespace = 'supa-unmounted';
  const { metadata } = await eventually(() => fleet.client.get(kinds.Pod, { namespace, name: 'db-0-0' }));
  const involvedObject = { kind: 'Pod', namespace, name: metadata.name, uid: metadata.uid };
  for (const [reason, message] of Object.entries({ FailedMount: 'wrong fs type', Unhealthy: 'a password' })) {
    const event = {
      metadata: { namespace, name: reason.toLowerCase() },
      involvedObject,
      type: 'Warning',
      reason,
      message,
    };
    await fleet.client.create(kinds.Event, event);
  }
  await expectCondition('unmounted', 'DatabaseReady', {
    reason: 'PodCannotStart',
    message: 'its pod cannot start: wrong fs type',
  });
});
