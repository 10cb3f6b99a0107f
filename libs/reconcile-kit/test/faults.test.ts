import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { done, findCondition, KubeClient, kinds, toCrd, wait } from '../src/index.ts';
import { conditionViolations } from '../src/testing.ts';
import { eventually, FaultHarness, faults, startControlPlane } from '@trimtab/testbed';
import { appOf, reconcileWidget, untilReady, Widget } from './widgets.ts';

let cluster, client;

beforeAll(async () => {
  cluster = await startControlPlane({ crds: [toCrd(Widget)], controllerManager: ['--controllers=garbagecollector'] });
  client = KubeClient.connect({ name: 'test', kubeconfig: cluster.kubeconfig });
});

afterAll(async () => {
  await client?.close();
  await cluster?.stop();
});

function scenario(controller, play) {
  return {
    cluster,
    app: appOf(({ manager }) => manager.control({ kind: Widget, owns: [kinds.ConfigMap], ...controller })),
    async play({ id }) {
      await client.create(kinds.Namespace, { metadata: { name: id } });
      await play((name) => ({ name, namespace: id }));
    },
    async endState({ id }) {
      const widgets = await client.list(Widget, { namespace: id });
      const maps = await client.list(kinds.ConfigMap, { namespace: id });
      return {
        widgets: widgets.map((widget) => ({
          name: widget.metadata.name,
          finalizers: widget.metadata.finalizers,
          parts: widget.status?.parts,
          ready: findCondition(widget, 'Ready')?.status,
          violations: conditionViolations(widget),
        })),
        texts: Object.fromEntries(maps.map(({ metadata, data }) => [metadata.name, data.text])),
      };
    },
    async cleanUp({ id }) {
      await cluster.request('DELETE', `/apis/test.example/v1/namespaces/${id}/widgets`);
      await eventually(async () => expect(await client.list(Widget, { namespace: id })).toEqual([]));
    },
  };
}

async function createOne(ref) {
  await client.create(Widget, { metadata: ref('a'), spec: {} });
  await untilReady(client, ref('a'));
}

describe('a controller with children, pruning and a finalizer', () => {
  let harness;

  async function cleanUp(_widget, run) {
    const gone = await Promise.all(
      run.children(kinds.ConfigMap).map(({ metadata }) => run.remove(kinds.ConfigMap, metadata)),
    );
    return gone.every(Boolean) ? done() : wait('Deleting', 'parts remain');
  }

  beforeAll(() => {
    const controller = { reconcile: reconcileWidget, finalizer: { name: 'test.example/parts', cleanUp } };
    harness = new FaultHarness(
      scenario(controller, async (ref) => {
        await client.create(Widget, { metadata: ref('kept'), spec: { text: 'first', parts: ['a', 'b'] } });
        await untilReady(client, ref('kept'));
        await client.create(Widget, { metadata: ref('gone'), spec: {} });
        await untilReady(client, ref('gone'));
        await client.patch(Widget, ref('kept'), { spec: { text: 'second', parts: ['b'] } });
        await client.delete(Widget, ref('gone'));
        await untilReady(client, ref('kept'));
        await eventually(async () => expect(await client.find(Widget, ref('gone'))).toBeUndefined());
      }),
    );
  });

  it.each(Object.keys(faults))('ends as it should after %s', async (fault) => {
    expect((await harness.run(fault)).endState).toEqual({
      widgets: [{ name: 'kept', finalizers: ['test.example/parts'], parts: 1, ready: 'True', violations: [] }],
      texts: { 'kept-b': 'second' },
    });
  });
});

describe('the harness', () => {
  it('catches a controller that loses work in a crash', async () => {
    async function reconcile(widget, run) {
      if (run.child(kinds.ConfigMap, { name: 'first' })) return done();
      for (const name of ['first', 'second'])
        await run.apply(kinds.ConfigMap, { metadata: { name }, data: { text: 'x' } });
      return done();
    }
    const harness = new FaultHarness(scenario({ reconcile }, createOne), 1000);

    await expect(harness.run('a crash after each write in turn')).rejects.toThrow(/after write 1 of 3[^]*second/);
  });

  it('catches a controller that is never silent', async () => {
    function reconcile(_widget, run) {
      run.status.updatedAt = String(Math.random());
      return done();
    }
    const harness = new FaultHarness(scenario({ reconcile }, createOne), 1000);

    await expect(harness.run('dropped events')).rejects.toThrow(/a restart still wrote: PUT .*status/);
  });
});
