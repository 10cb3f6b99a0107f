import { afterAll, afterEach, beforeAll, beforeEach, expect } from '@jest/globals';
import { findCondition, KubeClient, kinds, toCrd } from '../src/index.ts';
import { conditionViolations } from '../src/testing.ts';
import { eventually, startApp, startControlPlane } from '@trimtab/testbed';
import { appOf, Widget } from './widgets.ts';

/** Gives the file an API server, and each test a namespace. `onTest` hears of both before the test starts. */
export function useWidgetCluster(onTest) {
  let cluster, client, namespace, ref;
  let replicas = [];
  let tests = 0;

  beforeAll(async () => {
    cluster = await startControlPlane({ crds: [toCrd(Widget)] });
    client = KubeClient.connect({ name: 'test', kubeconfig: cluster.kubeconfig });
  });

  afterAll(async () => {
    await client?.close();
    await cluster?.stop();
  });

  beforeEach(async () => {
    namespace = `test-${(tests += 1)}`;
    ref = { name: 'w', namespace };
    await client.create(kinds.Namespace, { metadata: { name: namespace } });
    onTest({ client, namespace, ref });
  });

  afterEach(async () => {
    await Promise.all(replicas.map((replica) => replica.stop()));
    replicas = [];
  });

  /** Starts a controller for this test's namespace. `options` may be a function of the manager. */
  async function start(options, more = () => undefined) {
    const app = appOf(({ manager }) => {
      const given = typeof options === 'function' ? options(manager) : options;
      more(manager.control({ kind: Widget, namespace, owns: [kinds.ConfigMap], ...given }), manager);
    });
    const replica = await startApp(app, { kubeconfig: cluster.kubeconfig, env: { POD_NAMESPACE: namespace } });
    replicas.push(replica);
    await eventually(() => expect(replica.manager.leading).toBe(true));
    return replica;
  }

  function expectReason(reason, of = ref) {
    return eventually(async () => {
      const widget = await client.get(Widget, of);
      expect(findCondition(widget, 'Ready')?.reason).toBe(reason);
      expect(conditionViolations(widget)).toEqual([]);
      return widget;
    });
  }

  const create = (spec = {}, metadata = {}) => client.create(Widget, { metadata: { ...ref, ...metadata }, spec });
  return { start, create, expectReason };
}
