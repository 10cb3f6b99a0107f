// The chart, on a real API server that admits what OpenShift admits and enforces the `restricted` Pod Security level.
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { eventually, openShiftUser, startOpenShiftControlPlane } from '@trimtab/testbed';
import { parseAllDocuments } from 'yaml';
import { chartFolder, chartNamespace as namespace, helm } from '../src/index.ts';

let plane;

beforeAll(async () => {
  plane = await startOpenShiftControlPlane();
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await plane.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace, labels } });
});
afterAll(() => plane?.stop());

/** Applies a release's RBAC objects, and returns its pods. */
async function install(release, openshift) {
  const values = `global.openshift=${openshift},global.installCrds=false,monitoring.dashboards.enabled=false`;
  const text = await helm(plane, ['template', release, chartFolder, `--set=${values},signal-controller.enabled=true`]);
  const objects = parseAllDocuments(text).flatMap((document) => document.toJS() ?? []);
  await plane.apply(...objects.filter(({ kind }) => /Role|ServiceAccount/.test(kind)));
  return objects.flatMap((object) => (object.kind === 'Pod' ? object : (object.spec?.template ?? [])));
}

const admit = ({ spec }) =>
  plane.request('POST', `/api/v1/namespaces/${namespace}/pods?dryRun=All`, { metadata: { name: 'trial' }, spec });

/** Does what the DNS controller's leader does to get the transfers, under its ServiceAccount. */
function writeSlice(release, name = `${release}-dns-zone-controller-primary`) {
  const slice = {
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: {
      name,
      namespace,
      ownerReferences: [{ apiVersion: 'v1', kind: 'Service', name, uid: 'u', controller: true }],
    },
    addressType: 'IPv4',
    endpoints: [{ addresses: ['10.128.0.7'] }],
  };
  const account = `system:serviceaccount:${namespace}:${release}-dns-zone-controller`;
  const flags = ['--server-side', '--dry-run=server', '--validate=false', `--as=${account}`];
  return plane.kubectl(['apply', ...flags, '--filename=-'], JSON.stringify(slice));
}

const expectSliceRefused = (...args) =>
  eventually(() => expect(writeSlice(...args)).rejects.toThrow('endpoint address is not allowed'));

describe('with `global.openshift`', () => {
  let pods;
  beforeAll(async () => void (pods = await install('adapted', true)));

  it('every pod is admitted, under a user that OpenShift chose', async () => {
    const users = (await Promise.all(pods.map(admit))).map(({ spec }) => spec.securityContext.runAsUser);
    // Redis, four controllers and the pod of `helm test` for each.
    expect(users).toEqual(Array(9).fill(openShiftUser));
  });

  it.each(['supabase-operator', 'dns-zone-controller'])('%s is told, since it makes pods of its own', (app) => {
    const { spec } = pods.find(({ metadata }) => metadata.labels['app.kubernetes.io/name'] === app);
    expect(spec.containers[0].env).toContainEqual({ name: 'OPENSHIFT', value: 'true' });
  });

  it("the DNS controller may name a pod's address in its own EndpointSlice, and in no other", async () => {
    expect(await eventually(() => writeSlice('adapted'))).toContain('serverside-applied');
    await expectSliceRefused('adapted', 'another');
  });
});

it('without it, every pod and that EndpointSlice are refused', async () => {
  const pods = await install('plain', false);
  const refusals = await Promise.all(pods.map((pod) => admit(pod).catch(String)));
  expect(refusals).toEqual(Array(9).fill(expect.stringContaining('runAsUser must be in the range')));
  await expectSliceRefused('plain');
});
