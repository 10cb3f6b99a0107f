// Who can reach the members, and what a member can reach.
import { expect } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { issueAuthority, issueCertificate } from '@trimtab/reconcile-kit/certificates';
import { eventually, type TempFolder } from '@trimtab/testbed';
import { runExample } from '../support/examples.ts';
import { holds, patiently, type Database } from './database.ts';

const page = 'docs/supabase/connecting.md';
const isEncrypted = 'select ssl from pg_stat_ssl where pid = pg_backend_pid()';

export async function speaksTls(database: Database, scratch: TempFolder) {
  const { cluster, namespace } = database;
  const example = (heading: string) => runExample(cluster.node, page, heading, 'sh', { SCRATCH: scratch.path });
  const verifying = async (authority: string, host?: string) =>
    (await database.url(host)).replace(
      'sslmode=disable',
      `sslmode=verify-full&sslrootcert=${scratch.path}/${authority}`,
    );
  expect(await database.sql(isEncrypted)).toBe('f');
  expect(await example('From a laptop')).toMatch(/^postgres$/m);
  await example('TLS');
  expect(await cluster.psql(await verifying('ca.crt'), isEncrypted)).toBe('t');

  await example('From outside the cluster');
  const external = { namespace, name: 'db-external' };
  const { spec } = await eventually(() => cluster.client.get(kinds.Service, external), patiently);
  expect(spec).toMatchObject({ type: 'LoadBalancer', loadBalancerSourceRanges: ['203.0.113.0/24'] });
  await holds(async () => (await database.condition('DatabaseExposed'))?.reason, 'NoAddress');
  // No load balancer runs here, so the Service's own address stands for the one that it would give.
  const hostname = `db-external.${namespace}.svc`;
  await cluster.client.patch(
    kinds.Service,
    external,
    { status: { loadBalancer: { ingress: [{ hostname }] } } },
    'status',
  );
  await holds(async () => cluster.psql(await verifying('ca.crt', hostname), isEncrypted), 't');
  const plain = await database.url(hostname);
  await expect(cluster.psql(plain, 'select 1')).rejects.toThrow('this address requires TLS');
  const wrongPassword = plain.replace(/:\w+@/, ':wrong@').replace('disable', 'require');
  await expect(cluster.psql(wrongPassword, 'select 1')).rejects.toThrow('password authentication failed');

  const now = Date.now();
  const authority = await issueAuthority({ name: 'Ours', now });
  const own = await issueCertificate(authority, { names: [`db.${namespace}.svc`], now });
  scratch.write({ 'own.crt': authority.certificate });
  const supply = (key: string) =>
    cluster.client.apply(kinds.Secret, {
      metadata: { namespace, name: 'own' },
      stringData: { 'tls.crt': own.certificate, 'tls.key': key },
    });
  await supply(authority.key);
  await database.change({ tls: { secretRef: { name: 'own' } } });
  await holds(
    async () => (await database.condition('CertificateReady'))?.message,
    expect.stringContaining('the key of another certificate'),
  );
  expect(await cluster.psql(await verifying('ca.crt'), isEncrypted)).toBe('t');
  await supply(own.key);
  await holds(async () => cluster.psql(await verifying('own.crt'), isEncrypted), 't');
}

export async function confinesMembers(database: Database) {
  const { cluster, namespace } = database;
  const asMember = (...args: string[]) =>
    database.kubectl(`--as=system:serviceaccount:${namespace}:trimtab-member`, ...args);
  const refused = [
    [['get', 'secrets'], 'forbidden'],
    [['get', 'pods', '--namespace=default'], 'forbidden'],
    [['create', 'configmap', 'more'], 'forbidden'],
    [['annotate', 'configmap/db-member', 'a=b'], "only its own database's pods and Patroni's ConfigMaps"],
    [['patch', 'configmap/db-config', '--patch={"data":{"settings.json":"{}"}}'], 'only annotations'],
    [['label', 'configmap/db-leader', 'app=other'], 'no label but'],
    [['annotate', 'configmap/db-leader', 'example.com/a=b'], 'no annotation with a prefix'],
  ] as const;
  for (const [args, reason] of refused) await expect(asMember(...args)).rejects.toThrow(reason);

  const address = await database.address(0);
  const restart = ['curl', '--silent', '--request', 'POST', `http://${address}:8008/restart`];
  expect(await cluster.node.exec(restart)).toBe('no auth header received');
}
