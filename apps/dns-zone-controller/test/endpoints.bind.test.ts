// Names from Ingresses, Services, routes and DNSEndpoints. The tests write each object's status, as its controller would.
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { kinds, pause } from '@trimtab/reconcile-kit';
import { codeBlocks, eventually, installCrds } from '@trimtab/testbed';
import { parse } from 'yaml';
import { gatewayKind, watchedKinds } from '../src/endpoints/external-dns.ts';
import { dig } from './named.ts';
import { address, messageOf, onMain, World } from './world.ts';

let world, controller, main, zone;
const annotated = (given) =>
  Object.fromEntries(Object.entries(given).map(([name, value]) => [`external-dns.alpha.kubernetes.io/${name}`, value]));
const expectAnswers = (name, type, ...lines) =>
  eventually(async () =>
    expect(await dig(world.portOf(main.metadata), `${name}.apps.test`.replace('@.', ''), type)).toEqual(
      lines.map((line) => expect.stringContaining(line)),
    ),
  );

function crdOf({ apiVersion, kind, plural }) {
  const [group, name] = apiVersion.split('/');
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    ...{ apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' },
    metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved, for a test' } },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name, served: true, storage: true, schema }],
    },
  };
}

async function ingress(namespace, name, hosts, at, annotations = {}) {
  const metadata = { namespace, name, annotations: annotated(annotations) };
  await world.client.apply(kinds.Ingress, { metadata, spec: { rules: hosts.map((host) => ({ host })) } });
  return world.client.patch(kinds.Ingress, metadata, { status: { loadBalancer: { ingress: [at] } } }, 'status');
}

beforeAll(async () => {
  world = await World.start();
  controller = await world.startController();
  await Promise.all(['dns', 'red', 'blue', 'private'].map((name) => world.namespace(name)));
  for (const name of ['red', 'blue'])
    await world.client.patch(kinds.Namespace, { name }, { metadata: { labels: { dns: 'public' } } });
  main = await world.instance('dns', 'main');
  const { endpointsFrom } = parse(codeBlocks('docs/dns/endpoints.md', 'yaml')[0].text).spec;
  zone = await world.reaches(await world.zone('dns', 'apps.test', { ...onMain, endpointsFrom }));
}, 600_000);
afterAll(() => world?.stop());

it('follows Ingresses and Services with their annotations, while the other kinds have no CRD', async () => {
  await ingress('private', 'hidden', ['hidden.apps.test'], { ip: '192.0.2.9' });
  await ingress('red', 'theirs', ['skipped.apps.test'], { ip: '192.0.2.9' }, { controller: 'another' });
  await ingress(
    'red',
    'web',
    ['web.apps.test', 'elsewhere.test'],
    { ip: '192.0.2.1' },
    { hostname: ' Also.apps.test., *.web.apps.test', ttl: '1m30s' },
  );
  for (const name of ['web', 'also', 'x.web']) await expectAnswers(name, 'A', '90 IN A 192.0.2.1');
  await ingress('red', 'web', ['web.apps.test'], { ip: '192.0.2.1' }, { target: 'lb.example.net' });
  await expectAnswers('web', 'CNAME', '300 IN CNAME lb.example.net.');
  for (const name of ['also', 'hidden', 'skipped']) await expectAnswers(name, 'A');

  const annotations = annotated({ hostname: 'db.apps.test', 'internal-hostname': 'inner.apps.test' });
  const service = await world.client.apply(kinds.Service, {
    metadata: { namespace: 'dns', name: 'db', annotations },
    spec: { type: 'LoadBalancer', ports: [{ port: 1 }] },
  });
  await expectAnswers('inner', 'A', service.spec.clusterIP);
  await world.patch(service, { status: { loadBalancer: { ingress: [{ ip: '2001:db8::1' }] } } }, 'status');
  await expectAnswers('db', 'AAAA', '2001:db8::1');

  await world.client.patch(kinds.Namespace, { name: 'private' }, { metadata: { labels: { dns: 'public' } } });
  await expectAnswers('hidden', 'A', '192.0.2.9');
  await world.client.patch(kinds.Namespace, { name: 'private' }, { metadata: { labels: null } });
  await expectAnswers('hidden', 'A');
});

it("gives a route its Gateway's address once that has accepted it", async () => {
  await installCrds(world.plane, [gatewayKind, watchedKinds.HTTPRoute, watchedKinds.DNSEndpoint].map(crdOf));
  const listeners = [{ name: 'https', port: 443, protocol: 'HTTPS', hostname: '*.gw.apps.test' }];
  const gateway = (value) =>
    world.client.apply(gatewayKind, {
      metadata: { namespace: 'private', name: 'edge' },
      spec: { listeners },
      status: { addresses: [{ value }] },
    });
  const parentRef = { namespace: 'private', name: 'edge' };
  const route = (name, status) =>
    world.client.apply(watchedKinds.HTTPRoute, {
      metadata: { namespace: 'red', name },
      spec: { hostnames: [`${name}.gw.apps.test`, `${name}.apps.test`], parentRefs: [parentRef] },
      status: {
        parents: [
          {
            parentRef: { ...parentRef, group: 'gateway.networking.k8s.io', kind: 'Gateway' },
            conditions: [{ type: 'Accepted', status }],
          },
        ],
      },
    });
  await Promise.all([gateway('192.0.2.4'), route('refused', 'False')]);
  await route('shop', 'True');
  await expectAnswers('shop.gw', 'A', '192.0.2.4');
  await gateway('192.0.2.5');
  await expectAnswers('shop.gw', 'A', '192.0.2.5');
  for (const name of ['shop', 'refused.gw']) await expectAnswers(name, 'A');
});

it('no object takes a name that another namespace has, however old it is, also across a restart', async () => {
  const endpoints = (namespace, ...all) =>
    world.client.apply(watchedKinds.DNSEndpoint, {
      metadata: { namespace, name: 'all' },
      spec: {
        endpoints: all.map(([name, recordType, ...targets]) => ({
          dnsName: `${name}.apps.test`.replace('@.', ''),
          recordType,
          targets,
        })),
      },
    });
  await ingress('blue', 'old', ['old.apps.test'], { ip: '192.0.2.2' });
  await world.reaches(await world.record(zone, 'TXT', 'declared', { name: 'declared', text: ['ours'] }));
  await pause(1100);
  const taken = await ingress('red', 'young', ['taken.apps.test'], { ip: '192.0.2.1' });
  await expectAnswers('taken', 'A', '192.0.2.1');

  await ingress('blue', 'old', ['taken.apps.test', 'declared.apps.test', 'apps.test'], { ip: '192.0.2.2' });
  await endpoints(
    'blue',
    ['_acme-challenge.taken', 'TXT', 'x'],
    ['sub', 'NS', 'ns.example.net'],
    ['a._domainkey', 'TXT', 'x'],
    ['mail', 'A', '192.0.2.2'],
    ['@', 'TXT', 'x'],
    ['mail', 'MX', '10 mx.example.net'],
    ['mail', 'TXT', 'v=spf1 -all'],
  );
  await expectAnswers('mail', 'MX', '10 mx.example.net.');
  await expectAnswers('mail', 'TXT', '"v=spf1 -all"');
  await expectAnswers('@', 'A', '192.0.2.2');
  const refused = await eventually(async () => {
    const message = messageOf(await world.reaches(zone), 'NamesRefused');
    expect(message.match(/[\w.-]+(?= for )/g)).toEqual(
      ['_acme-challenge.taken.', 'a._domainkey.', '', 'declared.', 'sub.'].map((name) => `${name}apps.test`),
    );
    return message;
  });
  expect(refused).toContain('taken.apps.test for DNSEndpoint/blue/all, as it belongs to the namespace red');
  await world.reaches(await world.record(zone, 'TXT', 'challenge', { name: '_acme-challenge.old', text: ['x'] }));
  await ingress('red', 'site', ['old.apps.test'], { ip: '192.0.2.1' });
  await expectAnswers('old', 'A', '192.0.2.1');

  const [{ serial }] = (await world.ask(main, 'apps.test', 'SOA')).data;
  await eventually(async () => expect((await world.reaches(zone)).status.serial).toBeGreaterThanOrEqual(serial));
  await controller.idle();
  await controller.stop();
  // The Ingresses are listed first, and explain only some of the refusals.
  const lateList = Promise.withResolvers();
  controller = await world.startController({
    prepare: (proxy) =>
      (proxy.intercept = ({ path }) => (path.includes('/dnsendpoints') ? lateList.promise : undefined)),
  });
  await controller.idle();
  lateList.resolve(undefined);
  await controller.idle();
  expect(controller.proxy.writes).toEqual([]);
  await expectAnswers('taken', 'A', '192.0.2.1');
  await world.delete(taken);
  await expectAnswers('taken', 'A', '192.0.2.2');
  await world.record(zone, 'A', 'ours', address('mail', '192.0.2.3'));
  await expectAnswers('mail', 'MX');
});
