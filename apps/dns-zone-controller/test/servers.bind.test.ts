import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { findCondition, kinds } from '@trimtab/reconcile-kit';
import { conditionViolations } from '@trimtab/reconcile-kit/testing';
import { eventually } from '@trimtab/testbed';
import { ALLOW_ZONE_NAMESPACES } from '../src/api/group.ts';
import { Bind9Cluster, Bind9Instance, ClusterBind9Provider } from '../src/api/servers.ts';
import { DNSZone } from '../src/api/zone.ts';
import { dig } from './named.ts';
import { address, messageOf, World } from './world.ts';

let world, controller;
const inDns = (name) => ({ namespace: 'dns', name });
const get = (kind, ref) => eventually(() => world.client.get(kind, ref));
const names = async (kind, namespace) =>
  (await world.client.list(kind, { namespace })).map(({ metadata }) => metadata.name);

async function expectRecreated(object) {
  await world.delete(object);
  await eventually(async () => expect((await world.read(object)).metadata.uid).not.toBe(object.metadata.uid));
}

async function expectRepaired(object, edit, field = 'spec') {
  const before = await world.read(object);
  expect((await world.patch(object, { [field]: edit }))[field]).not.toEqual(before[field]);
  await eventually(async () => expect((await world.read(object))[field]).toEqual(before[field]));
}

beforeAll(async () => {
  world = await World.start();
  controller = await world.startController();
  await Promise.all(['dns', 'fleet', 'team'].map((name) => world.namespace(name)));
});

afterAll(() => world?.stop());

describe('a provider', () => {
  const ref = { namespace: 'fleet', name: 'edge' };
  const makeProvider = (sizes) =>
    world.client.apply(ClusterBind9Provider, {
      metadata: { name: 'edge', annotations: { [ALLOW_ZONE_NAMESPACES]: 'team' } },
      spec: { namespace: 'fleet', version: '9.20', ...sizes },
    });
  const makeZone = async () => world.reaches(await world.zone('team', 'team.test', { clusterProviderRef: 'edge' }));
  const oneOfEach = { primary: { replicas: 1, labels: { site: 'a' } }, secondary: { replicas: 1 } };

  afterEach(async () => {
    await world.client.delete(DNSZone, { namespace: 'team', name: 'team.test' });
    await world.client.delete(ClusterBind9Provider, { name: 'edge' });
    for (const kind of [Bind9Cluster, Bind9Instance, kinds.Deployment, kinds.Pod])
      await eventually(async () => expect(await names(kind, 'fleet')).toEqual([]));
  });

  it('makes a cluster of instances, hands its settings down and sums up their readiness', async () => {
    world.kubelet.held.add('edge-secondary-0');
    const provider = await makeProvider(oneOfEach);
    await eventually(async () =>
      expect(messageOf(await world.read(provider))).toMatch(
        /^1 of 2 instances are ready.*edge-secondary-0: 0 of 1 pods/,
      ),
    );
    world.kubelet.held.clear();
    const ready = await world.reaches(provider);
    expect(conditionViolations(ready)).toEqual([]);
    expect(ready.status).toMatchObject({
      instanceCount: 2,
      readyInstances: 2,
      instances: ['fleet/edge-primary-0', 'fleet/edge-secondary-0'],
    });

    const instance = await get(Bind9Instance, { ...ref, name: 'edge-primary-0' });
    expect(instance.metadata).toMatchObject({
      ownerReferences: [{ kind: 'Bind9Cluster', name: 'edge' }],
      labels: { site: 'a', 'bindy.firestoned.io/cluster': 'edge', 'bindy.firestoned.io/role': 'primary' },
    });
    const [{ pod }] = world.kubelet.podsOf('fleet', 'edge-primary-0');
    expect(pod.spec.containers[0].image).toBe('internetsystemsconsortium/bind9:9.20');

    // The budget and the spread must each select the pods of all the cluster's instances.
    const { spec: budget } = await get(kinds.PodDisruptionBudget, ref);
    expect(budget.maxUnavailable).toBe(1);
    for (const labelSelector of [budget.selector, pod.spec.topologySpreadConstraints[0].labelSelector]) {
      expect(await world.client.list(kinds.Pod, { namespace: 'fleet', labelSelector })).toHaveLength(2);
    }
  });

  it('serves a zone that refers to it, and scales both ways', async () => {
    const provider = await world.reaches(await makeProvider(oneOfEach));
    const zone = await makeZone();
    expect(zone.status.secondaryIps).toEqual([
      (await get(kinds.Service, { ...ref, name: 'edge-secondary-0' })).spec.clusterIP,
    ]);

    await world.reaches(await world.patch(provider, { spec: { primary: { replicas: 2 }, secondary: null } }));
    expect(await names(Bind9Instance, 'fleet')).toEqual(['edge-primary-0', 'edge-primary-1']);
    await eventually(async () =>
      expect(await names(kinds.Deployment, 'fleet')).toEqual(['edge-primary-0', 'edge-primary-1']),
    );
    await eventually(async () =>
      expect((await world.reaches(zone)).status.servedBy.map(({ name }) => name)).toEqual([
        'edge-primary-0',
        'edge-primary-1',
      ]),
    );
  });

  it('repairs and recreates its cluster, which does the same for its instances', async () => {
    await world.reaches(await makeProvider({ primary: { replicas: 1 } }));
    await makeZone();
    const instance = await get(Bind9Instance, { ...ref, name: 'edge-primary-0' });
    await expectRepaired(instance, { replicas: 3, config: { allowQuery: ['none'] } });
    await expectRecreated(instance);
    await expectRecreated(await get(kinds.PodDisruptionBudget, ref));
    await expectRepaired(await get(Bind9Cluster, ref), { version: '9.18', global: { allowQuery: ['none'] } });
    await expectRecreated(await get(Bind9Cluster, ref));
    await world.reaches(await get(Bind9Cluster, ref));
    await world.expectAnswer(instance, 'team.test', ['ns1.example.net'], 'NS');
  });

  it('follows an instance that refers to it into its namespace, and takes no zone along when it goes', async () => {
    const provider = await world.reaches(await makeProvider({ primary: { replicas: 1 } }));
    const zone = await makeZone();
    await world.reaches(await world.patch(provider, { spec: { primary: { replicas: 0 } } }));
    controller.proxy.intercept = ({ path, isWrite }) =>
      isWrite && path.includes('/team/bind9clusters/') ? { status: 500 } : undefined;
    const own = await world.instance('team', 'own', { clusterRef: 'edge', replicas: 0 });
    await world.reaches(own, 'ClusterNotFound');
    expect(await names(kinds.Deployment, 'team')).toEqual([]);
    controller.proxy.intercept = undefined;
    await eventually(async () =>
      expect((await world.read(own)).status.clusterRef).toMatchObject({ namespace: 'team', name: 'edge' }),
    );

    await world.delete(provider);
    await eventually(async () => expect(await world.client.list(Bind9Cluster)).toEqual([]));
    await world.reaches(own, 'ClusterNotFound');
    await world.delete(own);
    await world.reaches(zone, 'NoInstances');
  });
});

describe('an instance', () => {
  async function serving(name, spec) {
    const instance = await world.instance('dns', name, spec);
    await world.reaches(await world.zone('dns', `${name}.test`, { instances: [{ name }] }));
    return world.reaches(instance);
  }

  it.concurrent('repairs and recreates each of its children', async () => {
    const instance = await serving('healed');
    const [deployment, service, config, key, keyring] = await Promise.all([
      get(kinds.Deployment, inDns('healed')),
      get(kinds.Service, inDns('healed')),
      get(kinds.ConfigMap, inDns('healed-config')),
      get(kinds.Secret, inDns('healed-rndc-key')),
      get(kinds.Secret, inDns('healed-keyring')),
    ]);
    await expectRepaired(deployment, { replicas: 0, paused: true });
    await expectRepaired(service, { type: 'NodePort', selector: { app: 'other' } });
    await expectRepaired(service, { ports: service.spec.ports.map((port) => ({ ...port, port: 54 })) });
    await expectRepaired(config, { 'named.conf': '' }, 'data');
    await expectRepaired(key, { 'rndc.key': '' }, 'data');
    for (const child of [deployment, service, config, keyring, key]) await expectRecreated(child);

    await world.reaches(
      await world.record({ metadata: inDns('healed.test') }, 'A', 'healed', address('@', '192.0.2.1')),
    );
    await world.expectAnswer(instance, 'healed.test', ['192.0.2.1']);
    expect((await world.reaches(instance)).status.serviceAddress).toBe((await world.read(service)).spec.clusterIP);
  });

  it.concurrent('is ready with no zones, and scales both ways', async () => {
    const instance = await world.instance('dns', 'scaled');
    for (const replicas of [2, 0]) {
      const { status } = await world.reaches(await world.patch(instance, { spec: { replicas } }));
      expect(status).toMatchObject({ replicas, readyReplicas: replicas, zonesCount: 0 });
      expect(status.conditions.filter(({ type }) => type.startsWith('Pod-'))).toHaveLength(replicas);
    }
  });

  it.concurrent(
    'lets only those that it lists query and transfer, and stays reachable for the controller',
    async () => {
      const instance = await serving('closed');
      expect(await dig(world.portOf(instance.metadata), 'closed.test', 'AXFR')).toEqual(['; Transfer failed.']);
      await world.reaches(await world.patch(instance, { spec: { config: { allowQuery: ['192.0.2.0/24'] } } }));
      await world.expectAnswer(instance, 'closed.test', 'REFUSED', 'NS');
      await world.reaches(
        await world.record({ metadata: inDns('closed.test') }, 'A', 'closed', address('@', '192.0.2.1')),
      );
    },
  );

  it.concurrent('keeps its pods and their zones current while its spec is invalid', async () => {
    const instance = await serving('typo');
    const former = world.kubelet.podsOf('dns', 'typo');
    await world.patch(instance, { spec: { config: { allowQuery: ['any; }; recursion yes; #'] } } });
    expect(messageOf(await world.reaches(instance, 'InvalidSpec'))).toContain(
      'allowQuery: "any; }; recursion yes; #" is not an address',
    );
    await world.reaches(await world.zone('dns', 'second.typo.test', { instances: [{ name: 'typo' }] }));
    expect(world.kubelet.podsOf('dns', 'typo')).toEqual(former);
  });

  it.concurrent("waits for a user's key, which rndc then takes", async () => {
    const instance = await world.instance('dns', 'keyed', {
      rndcKey: { secretRef: { name: 'own-key', algorithm: 'hmac-sha512', secretKey: 'k' } },
    });
    expect(messageOf(await world.reaches(instance, 'KeyNotFound'))).toContain('Secret dns/own-key does not exist');
    const key = btoa('sixteen bytes or more');
    await world.client.apply(kinds.Secret, { metadata: inDns('own-key'), stringData: { k: `${key}\n` } });
    await world.reaches(instance);
    await world.reaches(await world.patch(instance, { spec: { bindcarConfig: {} } }));

    const [{ named }] = world.kubelet.podsOf('dns', 'keyed');
    expect(readFileSync(join(named.folder, 'rndc.key'), 'utf8')).toContain(`hmac-sha512; secret "${key}"`);
    expect(await named.rndc('status')).toContain('server is up and running');
    expect(messageOf(await world.read(instance), 'FieldsIgnored')).toBe(
      'bindcarConfig has no effect: there is no sidecar',
    );
  });

  it.concurrent('makes the Secret and the claim that its spec describes', async () => {
    const secret = { metadata: { name: 'described', labels: { team: 'a' } }, stringData: { note: 'kept' } };
    const storage = { storageType: 'persistentVolumeClaim', persistentVolumeClaim: { size: '2Gi' } };
    const instance = await world.reaches(
      await world.instance('dns', 'stored', {
        replicas: 0,
        storage,
        rndcKey: { secret, autoRotate: true, rotateAfter: '2w' },
      }),
    );
    expect(await get(kinds.Secret, inDns('described'))).toMatchObject({
      metadata: { labels: { team: 'a' } },
      data: { note: btoa('kept'), algorithm: btoa('hmac-sha256') },
    });
    expect((await get(kinds.PersistentVolumeClaim, inDns('stored-zones'))).spec.resources.requests.storage).toBe('2Gi');
    const { createdAt, rotateAt } = instance.status.rndcKeyRotation;
    expect(Date.parse(rotateAt) - Date.parse(createdAt)).toBe(14 * 86_400_000);
    expect(messageOf(instance, 'AtRisk')).toContain('each key rotation interrupts');
  });

  it.concurrent("makes no Secret that would be given a service account's token", async () => {
    const secret = { metadata: { name: 'bindy-token' }, type: 'kubernetes.io/service-account-token' };
    const instance = await world.reaches(await world.instance('dns', 'greedy', { rndcKey: { secret } }), 'InvalidSpec');
    expect(messageOf(instance)).toContain('the type must be Opaque');
    expect(await names(kinds.Secret, 'dns')).not.toContain('bindy-token');
  });

  it.concurrent("leaves another's object of its name alone", async () => {
    const foreign = await world.client.apply(kinds.ConfigMap, {
      metadata: inDns('taken-config'),
      data: { mine: 'yes' },
    });
    const instance = await world.reaches(await world.instance('dns', 'taken', { replicas: 0 }), 'NameTaken');
    expect(await world.read(foreign)).toEqual(foreign);
    await world.delete(instance);
  });

  it('gets a ready pod though one zone has never loaded, and keeps it ready for a new zone', async () => {
    controller.proxy.intercept = ({ path, isWrite }) =>
      isWrite && path.includes('/dnszones/stuck') ? { status: 500 } : undefined;
    const instances = [{ name: 'patient' }];
    const stuck = await world.zone('dns', 'stuck.test', { instances });
    const instance = await serving('patient');
    await world.expectAnswer(instance, 'stuck.test', 'SERVFAIL', 'NS');
    const pod = await world.read(world.kubelet.podsOf('dns', 'patient')[0].pod);
    await world.zone('dns', 'stuck-too.test', { instances });
    await world.expectAnswer(instance, 'stuck-too.test', 'SERVFAIL', 'NS');

    controller.proxy.intercept = undefined;
    await world.reaches(await world.patch(stuck, { spec: { ttl: 5 } }));
    expect(findCondition(await world.read(pod), 'Ready')).toEqual(findCondition(pod, 'Ready'));
  });
});

it('an instance waits for its load balancer, and a zone that is served from elsewhere is warned', async () => {
  const metadata = { labels: { role: 'public' }, annotations: { [ALLOW_ZONE_NAMESPACES]: '*' } };
  const instance = await world.instance('dns', 'public', { service: { spec: { type: 'LoadBalancer' } } }, metadata);
  const waiting = await world.reaches(instance, 'AwaitingLoadBalancer');
  expect([waiting.status.serviceAddress, messageOf(waiting)]).toEqual([
    undefined,
    expect.stringContaining('both TCP and UDP'),
  ]);
  await world.client.patch(
    kinds.Service,
    inDns('public'),
    { status: { loadBalancer: { ingress: [{ ip: '192.0.2.53' }] } } },
    'status',
  );
  expect((await world.reaches(instance)).status).toMatchObject({
    serviceAddress: '192.0.2.53',
    defaultVersion: '9.20',
  });
  expect(world.kubelet.podsOf('dns', 'public')[0].named.log()).toContain('starting BIND 9.20');

  const zone = await world.zone('team', 'public.test', {
    bind9InstancesFrom: [{ selector: { matchLabels: metadata.labels } }],
  });
  expect(messageOf(await world.reaches(zone), 'AtRisk')).toContain('those in dns do');
  expect(
    messageOf(await world.reaches(await world.patch(zone, { spec: { instanceNamespaces: ['dns'] } })), 'AtRisk'),
  ).toBeUndefined();
});
