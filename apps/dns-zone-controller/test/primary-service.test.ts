import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { findCondition, KubeClient, kinds, toCrd } from '@trimtab/reconcile-kit';
import { eventually, reservePort, startApp, startControlPlane } from '@trimtab/testbed';
import { resources } from '../src/api/index.ts';
import { Bind9Instance } from '../src/api/servers.ts';
import { app } from '../src/app.ts';

const metadata = { namespace: 'default', name: 'primary' };
let plane, client, reserved, controller;

beforeAll(async () => {
  plane = await startControlPlane({ crds: resources.map(toCrd), serviceRanges: ['10.215.0.0/16', 'fd00:215::/112'] });
  client = KubeClient.connect({ name: 'test', kubeconfig: plane.kubeconfig });
  reserved = await reservePort();
});

afterEach(() => controller?.stop());

afterAll(async () => {
  await client?.close();
  await plane?.stop();
  reserved?.release();
});

const expectSlice = (addressType, address) =>
  eventually(async () =>
    expect(await client.get(kinds.EndpointSlice, metadata)).toMatchObject({
      addressType,
      endpoints: [{ addresses: [address] }],
    }),
  );

it("on a dual-stack cluster, the leader offers its address of the Service's family, whichever comes first", async () => {
  await client.create(kinds.Service, { metadata, spec: { ipFamilies: ['IPv6'], ports: [{ name: 'a', port: 5353 }] } });
  const env = { PRIMARY_SERVICE: 'primary', POD_IP: '10.214.0.7,fd00:214::7', PRIMARY_PORTS: String(reserved.port) };
  controller = await startApp(app, { kubeconfig: plane.kubeconfig, env });
  await expectSlice('IPv6', 'fd00:214::7');

  // Version 0.1.0 left a slice of the pod's first family, and the API server lets no slice change its family.
  await controller.stop();
  const slice = await client.get(kinds.EndpointSlice, metadata);
  const { labels, annotations, ownerReferences } = slice.metadata;
  await client.delete(kinds.EndpointSlice, metadata);
  await client.create(kinds.EndpointSlice, {
    metadata: { ...metadata, labels, annotations, ownerReferences },
    addressType: 'IPv4',
    endpoints: [{ addresses: ['10.214.0.7'] }],
  });
  controller = await startApp(app, { kubeconfig: plane.kubeconfig, env });
  await expectSlice('IPv6', 'fd00:214::7');
});

it("an instance gets no pods until the controller's Service exists", async () => {
  const [instance, service] = ['waiting', 'late'].map((name) => ({ ...metadata, name }));
  await client.create(Bind9Instance, { metadata: instance, spec: { role: 'primary' } });
  const env = { PRIMARY_SERVICE: 'late', POD_IP: '10.214.0.7', PRIMARY_PORTS: String(reserved.port) };
  controller = await startApp(app, { kubeconfig: plane.kubeconfig, env });
  await eventually(async () =>
    expect(findCondition(await client.get(Bind9Instance, instance), 'Ready')?.reason).toBe('PrimaryServiceMissing'),
  );
  expect(await client.find(kinds.Deployment, instance)).toBeUndefined();

  await client.create(kinds.Service, { metadata: service, spec: { ports: [{ name: 'a', port: 5353 }] } });
  await eventually(() => client.get(kinds.Deployment, instance));
});
