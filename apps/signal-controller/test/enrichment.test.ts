import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { defineResource, findCondition, kinds, toCrd } from '@trimtab/reconcile-kit';
import { installCrds, type RunningApp } from '@trimtab/testbed';
import { z } from 'zod';
import { production, startSite, type Site } from './support/site.ts';

const custom = (group, kind, scope = 'Namespaced') =>
  defineResource({ group, version: 'v1', kind, plural: `${kind.toLowerCase()}-list`, scope, spec: z.object({}) });
const [Rollout, Fleet, OtherRollout] = [
  custom('a.example', 'Rollout'),
  custom('a.example', 'Fleet', 'Cluster'),
  custom('b.example', 'Rollout'),
];

let site: Site;
let replica: RunningApp;

beforeAll(async () => {
  site = await startSite([Rollout, Fleet, OtherRollout].map(toCrd));
  replica = await site.start();
  replica.proxy.intercept = ({ path }) =>
    /\/veiled\/(poddisruptionbudgets|replicasets|rollout-list)/.test(path) ? { status: 403, body: 'no' } : undefined;
});
afterAll(() => site.stop());

const containers = [{ name: 'main', image: 'x' }];
const specs = {
  Pod: { containers },
  ReplicaSet: {
    selector: { matchLabels: { app: 'a' } },
    template: { metadata: { labels: { app: 'a' } }, spec: { containers } },
  },
  Job: { template: { spec: { containers, restartPolicy: 'Never' } } },
};
specs.Deployment = specs.StatefulSet = specs.ReplicaSet;

function make(kind, namespace, name, { owner, controller = true, ...metadata } = {}) {
  const ownerReferences = owner && [
    { apiVersion: owner.apiVersion, kind: owner.kind, name: owner.metadata.name, uid: owner.metadata.uid, controller },
  ];
  const spec = kind.kind === 'ConfigMap' ? undefined : (specs[kind.kind] ?? {});
  return site.client.create(kind, { metadata: { name, namespace, ownerReferences, ...metadata }, spec });
}

let signals = 0;
const statusFor = (kind, name, namespace?, more = {}) =>
  site.process(`signal-${++signals}`, { kind, name, namespace, ...more });
const contextOf = async (...target) => (await statusFor(...target)).kubernetesContext;
const nothing = {
  gitOpsManaged: false,
  helmManaged: false,
  pdbProtected: false,
  hpaEnabled: false,
  stateful: false,
  networkIsolated: false,
  serviceMesh: '',
  resourceQuotaConstrained: false,
};

it.concurrent('detects all that surrounds a pod, through its owners', async () => {
  await site.namespace('rich');
  const deployment = await make(kinds.Deployment, 'rich', 'web', {
    labels: { 'app.kubernetes.io/managed-by': 'helm' },
    annotations: { 'argocd.argoproj.io/tracking-id': 'web:apps/Deployment:rich/web' },
  });
  const owner = await make(kinds.ReplicaSet, 'rich', 'web-1', { owner: deployment });
  await make(kinds.Pod, 'rich', 'web-1-a', {
    owner,
    labels: { app: 'a' },
    annotations: { 'sidecar.istio.io/status': '{}' },
  });
  await make(kinds.Pod, 'rich', 'loner', { owner, controller: false, labels: { app: 'b' } });
  const metadata = { name: 'web', namespace: 'rich' };
  await site.plane.apply(
    {
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata,
      spec: { selector: { matchExpressions: [{ key: 'app', operator: 'In', values: ['a'] }] } },
    },
    {
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      metadata,
      spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } },
    },
    { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata, spec: { podSelector: {} } },
    { apiVersion: 'v1', kind: 'ResourceQuota', metadata, spec: {} },
  );

  const ofNamespace = { ...nothing, networkIsolated: true, resourceQuotaConstrained: true };
  const ofDeployment = {
    ...ofNamespace,
    gitOpsManaged: true,
    gitOpsTool: 'argocd',
    helmManaged: true,
    pdbProtected: true,
    hpaEnabled: true,
  };
  const { ownerChain, detectedLabels } = await contextOf('Pod', 'web-1-a', 'rich');
  expect(ownerChain).toEqual([
    { namespace: 'rich', kind: 'ReplicaSet', name: 'web-1', api_version: 'apps/v1' },
    { namespace: 'rich', kind: 'Deployment', name: 'web', api_version: 'apps/v1' },
  ]);
  expect(detectedLabels).toEqual({ ...ofDeployment, serviceMesh: 'istio' });
  expect((await contextOf('deployment', 'web', 'rich')).detectedLabels).toEqual(ofDeployment);
  expect((await contextOf('Pod', 'loner', 'rich')).detectedLabels).toEqual(ofNamespace);
});

it.concurrent('detects Flux, Linkerd and a StatefulSet', async () => {
  await site.namespace('data');
  const owner = await make(kinds.StatefulSet, 'data', 'db', { labels: { 'kustomize.toolkit.fluxcd.io/name': 'db' } });
  await make(kinds.Pod, 'data', 'db-0', { owner, annotations: { 'linkerd.io/proxy-version': '2' } });
  const expected = { ...nothing, gitOpsManaged: true, gitOpsTool: 'flux', stateful: true, serviceMesh: 'linkerd' };
  expect((await contextOf('Pod', 'db-0', 'data')).detectedLabels).toEqual(expected);
});

it.concurrent('walks owners of any kind, in the group that the reference names', async () => {
  await site.namespace('custom');
  await make(Rollout, 'custom', 'canary');
  const rollout = await make(OtherRollout, 'custom', 'canary', {
    owner: await make(Fleet, undefined, 'all'),
    labels: { group: 'b' },
  });
  await make(kinds.Pod, 'custom', 'task-a', { owner: await make(kinds.Job, 'custom', 'task', { owner: rollout }) });
  expect((await contextOf('Pod', 'task-a', 'custom')).ownerChain).toEqual([
    { namespace: 'custom', kind: 'Job', name: 'task', api_version: 'batch/v1' },
    { namespace: 'custom', kind: 'Rollout', name: 'canary', api_version: 'b.example/v1' },
    { kind: 'Fleet', name: 'all', api_version: 'a.example/v1' },
  ]);
  expect((await contextOf('Rollout', 'canary', 'custom', { apiVersion: 'b.example/v1' })).workload.labels).toEqual({
    group: 'b',
  });
});

it.concurrent('finds a kind that was installed after it started', async () => {
  const Late = custom('c.example', 'Late');
  expect((await contextOf('Late', 'one', 'default')).degradedMode).toBe(true);
  await installCrds(site.plane, [toCrd(Late)]);
  await make(Late, 'default', 'one');
  expect((await contextOf('Late', 'one', 'default')).degradedMode).toBe(false);
});

it.concurrent('stops after five owners, and at a cycle', async () => {
  await site.namespace('deep');
  let owner;
  for (const name of 'abcdefg') owner = await make(kinds.ConfigMap, 'deep', name, { owner });
  expect((await contextOf('ConfigMap', 'g', 'deep')).ownerChain.map(({ name }) => name)).toEqual([...'fedcb']);

  const { uid } = (await site.client.get(kinds.ConfigMap, { namespace: 'deep', name: 'b' })).metadata;
  const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'b', uid, controller: true }];
  await site.client.patch(kinds.ConfigMap, { namespace: 'deep', name: 'a' }, { metadata: { ownerReferences } });
  expect((await contextOf('ConfigMap', 'b', 'deep')).ownerChain.map(({ name }) => name)).toEqual(['a']);
});

it.concurrent('keeps what it could not read apart from what is false', async () => {
  await site.namespace('veiled', production);
  await make(kinds.Pod, 'veiled', 'a', {
    owner: await make(kinds.ReplicaSet, 'veiled', 'hidden'),
    labels: { 'helm.sh/chart': 'a-1' },
  });
  expect(await contextOf('Pod', 'a', 'veiled')).toMatchObject({
    degradedMode: false,
    ownerChain: [{ name: 'hidden' }],
  });
  expect((await contextOf('Pod', 'a', 'veiled')).detectedLabels).toEqual({
    ...{ helmManaged: true, hpaEnabled: false, networkIsolated: false, resourceQuotaConstrained: false },
    failedDetections: ['gitOpsManaged', 'pdbProtected', 'stateful', 'serviceMesh'],
  });

  // A kind that the controller was never given does not keep a signal from its priority.
  await make(Rollout, 'veiled', 'canary');
  expect(await statusFor('Rollout', 'canary', 'veiled')).toMatchObject({
    priorityAssignment: { priority: 'P0' },
    kubernetesContext: { degradedMode: true },
  });
});

it.concurrent('classifies a missing target by its namespace', async () => {
  await site.namespace('emptied', production);
  const status = await statusFor('Pod', 'gone', 'emptied');
  expect(status).toMatchObject({
    phase: 'Completed',
    priorityAssignment: { priority: 'P0' },
    kubernetesContext: { degradedMode: true },
  });
  expect(findCondition({ status }, 'EnrichmentComplete')).toMatchObject({ status: 'True', reason: 'DegradedMode' });
});

it.concurrent.each([
  ['Pod', 'a', 'no-such-namespace'],
  ['Pod', 'a', undefined],
  ['Pod', '..', 'default'],
  ['Pod', 'a/log', 'default'],
  ['Pod', 'a', '../default'],
  ['Pod', '', ''],
  ['TokenReview', 'a', undefined],
  ['', 'a', undefined],
])('is degraded, not failed, for the %s %j in %j', async (...target) => {
  expect(await statusFor(...target)).toMatchObject({ phase: 'Completed', kubernetesContext: { degradedMode: true } });
});

it.concurrent("takes a node's environment and owner from its own labels", async () => {
  await make(kinds.Node, undefined, 'worker', { labels: { ...production, 'kubernaut.ai/service-owner': 'infra' } });
  expect(await statusFor('Node', 'worker')).toMatchObject({
    environmentClassification: { environment: 'Production', source: 'workload-labels' },
    businessClassification: { serviceOwner: 'infra' },
  });
});

it.concurrent('sees a label that was set just before the signal', async () => {
  await site.namespace('promoted');
  const environment = async () => (await statusFor('Namespace', 'promoted')).environmentClassification.environment;
  expect(await environment()).toBe('Unknown');
  await site.client.patch(kinds.Namespace, { name: 'promoted' }, { metadata: { labels: production } });
  expect(await environment()).toBe('Production');
});

it.concurrent('copies no manifest, no Secret and no more than its limits', async () => {
  const annotations = Object.fromEntries(
    Array.from({ length: 120 }, (_, index) => [`note-${index}`, 'x'.repeat(2000)]),
  );
  await make(kinds.Pod, 'default', 'wordy', {
    annotations: { ...annotations, 'kubectl.kubernetes.io/last-applied-configuration': 'password' },
  });
  expect(Object.values((await contextOf('Pod', 'wordy', 'default')).workload.annotations)).toEqual(
    Array(100).fill('x'.repeat(1024)),
  );

  await site.client.create(kinds.Secret, { metadata: { name: 'keys', namespace: 'default' } });
  expect((await contextOf('secret', 'keys', 'default')).workload).toBeUndefined();
  expect(replica.proxy.requests.filter(({ path }) => path.includes('/secrets'))).toEqual([]);
});
