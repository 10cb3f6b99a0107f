import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { findCondition, isReady, KubeClient, kinds, type ObjectRef } from '@trimtab/reconcile-kit';
import { eventually, FaultHarness, faults, startControlPlane, startReplica } from '@trimtab/test-kit';
import { manifests } from '../src/manifests.ts';
import { createManager } from '../src/operator.ts';
import { resource } from '../src/resource.ts';

const project = join(import.meta.dirname, '..');
const namespace = 'widget-operator-system';

const cluster = await startControlPlane();
const client = KubeClient.connect({ name: 'test', kubeconfig: cluster.kubeconfig });
let kubeconfig: string;
let harness: FaultHarness;

function untilReady(ref: ObjectRef): Promise<void> {
  return eventually(async () => {
    const object = await client.get(resource, ref);
    assert.ok(isReady(object), `not ready: ${JSON.stringify(object.status)}`);
  });
}

before(async () => {
  // The replicas run as the deployed service account, so a right that deploy/rbac.yaml lacks fails these tests.
  await cluster.kubectl(['apply', '--server-side', '--kustomize', join(project, 'deploy')]);
  await eventually(() => client.list(resource));
  kubeconfig = await cluster.kubeconfigFor(namespace, 'widget-operator');

  harness = new FaultHarness({
    cluster,
    createManager,
    kubeconfig,
    namespace,
    // Acts as a user would. Each trial has an `id` of its own, so that all can share the API server.
    async play({ id }) {
      const ref = { namespace: id, name: 'sample' };
      await client.create(kinds.Namespace, { metadata: { name: id } });
      await client.create(resource, { metadata: ref, spec: { message: 'Hello, {who}!', values: { who: 'Ada' } } });
      await untilReady(ref);
      await client.patch(resource, ref, { spec: { values: { who: 'Grace' } } });
      await untilReady(ref);
    },
    // What must be the same under every fault.
    async endState({ id }) {
      const ref = { namespace: id, name: 'sample' };
      const object = await client.get(resource, ref);
      const child = await client.find(kinds.ConfigMap, ref);
      return { ready: isReady(object), text: object.status?.text, data: child?.data };
    },
  });
});

after(async () => {
  await client.close();
  await cluster.stop();
});

void test('the generated manifests are current', () => {
  for (const [path, text] of Object.entries(manifests)) {
    assert.equal(readFileSync(join(project, path), 'utf8'), text, `${path} is stale: run \`npm run manifests\``);
  }
});

void test('a message with an unknown value stalls, and the status says why', async (context) => {
  const replica = await startReplica(createManager, { kubeconfig, namespace });
  context.after(replica.stop);
  const ref = { namespace: 'default', name: 'mistaken' };
  await client.create(resource, { metadata: ref, spec: { message: 'Hello, {nobody}!' } });

  await eventually(async () => {
    assert.equal(findCondition(await client.get(resource, ref), 'Stalled')?.reason, 'UnknownValue');
  });
});

for (const fault of Object.keys(faults)) {
  void test(`ends as it should after ${fault}`, async () => {
    const { endState } = await harness.run(fault);
    assert.deepEqual(endState, { ready: true, text: 'Hello, Grace!', data: { text: 'Hello, Grace!' } });
  });
}
