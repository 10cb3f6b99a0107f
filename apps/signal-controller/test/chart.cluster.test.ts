import { hash } from 'node:crypto';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import {
  codeBlocks,
  eventually,
  nodeStartTimeoutMs,
  runShellExamples,
  startNode,
  tempFolder,
  type TestNode,
} from '@trimtab/testbed';

const namespace = 'trimtab-system';
const folder = tempFolder('policy');
let node: TestNode;

beforeAll(async () => {
  node = await startNode();
  await node.installChart(['signal-controller', 'secret-sync-controller']);
  const labels = { 'kubernaut.ai/environment': 'production', team: 'payments' };
  await node.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'prod-shop', labels } });
}, nodeStartTimeoutMs);

afterAll(async () => {
  await node?.stop();
  folder.remove();
});

async function signalsNamed(name) {
  const { items } = await node.request('GET', `/apis/kubernaut.ai/v1alpha1/namespaces/${namespace}/signalprocessings`);
  return items.filter(({ spec }) => spec.signal.name === name);
}

it('classifies a broken SecretManagerConfig in a production namespace, once', async () => {
  await node.apply({
    apiVersion: 'secret-management.octopilot.io/v1beta1',
    kind: 'SecretManagerConfig',
    metadata: { name: 'keys', namespace: 'prod-shop' },
    spec: {
      sourceRef: { kind: 'GitRepository', name: 'shop' },
      secrets: { environment: 'prod' },
      provider: {
        vault: {
          address: 'http://vault.vault.svc:8200',
          mount: 'secret',
          auth: { tokenSecretRef: { name: 'vault', key: 'token' } },
        },
      },
      reconcileInterval: '1s',
    },
  });
  const classified = {
    spec: { signal: { annotations: { message: expect.stringContaining('spec.reconcileInterval') } } },
    status: {
      phase: 'Completed',
      kubernetesContext: { degradedMode: false, workload: { kind: 'SecretManagerConfig', name: 'keys' } },
      environmentClassification: { environment: 'Production' },
      priorityAssignment: { priority: 'P1' },
    },
  };
  await eventually(async () => expect(await signalsNamed('SecretManagerConfigFailing')).toMatchObject([classified]));

  // Only an event, and no sweep, leaves this trace.
  const metrics = () => node.exec(['curl', '-sf', `http://trimtab-signal-controller.${namespace}:8081/metrics`]);
  await eventually(async () =>
    expect(await metrics()).toMatch(
      /trimtab_events_received_total\{event="readiness.changed",result="handled"\} [1-9]/,
    ),
  );
  const [{ status }] = await signalsNamed('SecretManagerConfigFailing');
  expect(status.kubernetesContext.detectedLabels.failedDetections).toBeUndefined();
  expect(await node.kubectl(['-n', namespace, 'logs', 'deployment/trimtab-signal-controller'])).not.toContain(
    'forbidden',
  );
});

it("takes up the ConfigMap of the docs with no restart, and alerts with the chart's token", async () => {
  const blocks = codeBlocks('docs/signals/policies.md');
  const policy = blocks.find(({ language }) => language === 'rego').text;
  folder.write({ 'policy.rego': policy });
  await runShellExamples(
    blocks.filter(({ heading }) => heading === 'Put it in force'),
    { env: { KUBECONFIG: node.kubeconfig }, cwd: folder.path },
  );
  let nudges = 0;
  await eventually(
    async () => {
      // A change to the pod has the kubelet refresh its mounts now, and not within a minute.
      await node.kubectl([
        '-n',
        namespace,
        'annotate',
        'pods',
        '--overwrite',
        '-l',
        'app.kubernetes.io/name=signal-controller',
        `nudge=${++nudges}`,
      ]);
      expect(await node.kubectl(['-n', namespace, 'logs', 'deployment/trimtab-signal-controller'])).toContain(
        hash('sha256', policy),
      );
    },
    { intervalMs: 2000, timeoutMs: 150_000 },
  );

  const { data } = await node.request(
    'GET',
    `/api/v1/namespaces/${namespace}/secrets/trimtab-signal-controller-webhook`,
  );
  const [url] = /http:\S+/.exec(
    codeBlocks('docs/signals/signal-processing.md').find(({ text }) => text.includes('receivers')).text,
  );
  const body = JSON.stringify({
    alerts: [{ labels: { alertname: 'Paged', severity: 'page', namespace: 'prod-shop' } }],
  });
  await node.exec(['curl', '-sf', url, '-H', `Authorization: Bearer ${atob(data.token)}`, '-d', body]);
  const status = {
    priorityAssignment: { policyName: 'critical' },
    kubernetesContext: { customLabels: { 'on-call': ['payments'] } },
  };
  await eventually(async () => expect(await signalsNamed('Paged')).toMatchObject([{ status }]));
});
