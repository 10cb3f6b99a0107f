import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { eventually, images, nodeAddress, nodeStartTimeoutMs, startNode } from '../src/index.ts';

let node;
let neighbour;

beforeAll(async () => {
  const starts = [
    startNode({ images: [images.postgresImage, images.busyboxImage], ingress: true }).then((it) => (node = it)),
    startNode().then((it) => (neighbour = it)),
  ];
  await Promise.all(starts);
}, nodeStartTimeoutMs);
afterAll(() => Promise.all([node?.stop(), neighbour?.stop()]));

const podAndService = (name, port, container, volumes?) => [
  {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, labels: { name } },
    spec: { containers: [{ name, ...container }], volumes },
  },
  { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec: { selector: { name }, ports: [{ port }] } },
];

it.concurrent('runs Postgres on a claim, with the superuser and access rules of supabase/postgres', async () => {
  const claim = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'db' },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  };
  const container = {
    image: 'supabase/postgres:17.6.1.136',
    env: [{ name: 'POSTGRES_PASSWORD', value: 'first' }],
    securityContext: { capabilities: { drop: ['ALL'], add: ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'SETUID', 'SETGID'] } },
    volumeMounts: [{ name: 'data', mountPath: '/var/lib/postgresql/data', subPath: 'data' }],
  };
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'db' } }];
  await node.apply(claim, ...podAndService('db', 5432, container, volumes));
  const psql = (password, sql, login = 'user=postgres') =>
    node.exec(['psql', `host=db dbname=postgres connect_timeout=5 ${login}`, '-XAtc', sql], {
      env: { PGPASSWORD: password },
    });

  const superusers = 'select rolname from pg_roles where rolsuper';
  expect(await eventually(() => psql('first', superusers), { intervalMs: 1000 })).toBe('supabase_admin');
  await expect(psql('wrong', 'select 1')).rejects.toThrow('password authentication failed');
  await expect(psql('first', 'IDENTIFY_SYSTEM', 'user=supabase_admin replication=true')).rejects.toThrow(
    'no pg_hba.conf entry for replication',
  );
  const extensions = `create extension pgcrypto; create extension "uuid-ossp"; create extension pg_stat_statements;
    select now() at time zone 'Europe/Oslo' is not null`;
  const overLoopback = ['psql', '-h', '127.0.0.1', '-U', 'supabase_admin', 'postgres', '-qAtc', extensions];
  expect(await node.kubectl(['exec', 'db', '--', ...overLoopback])).toBe('t');
});

it.concurrent('serves an Ingress at the address in its status, which can be forwarded to the host', async () => {
  const command = ['sh', '-c', 'echo hello >/tmp/index.html && exec httpd -f -p 8080 -h /tmp'];
  const backend = { service: { name: 'web', port: { number: 8080 } } };
  await node.apply(...podAndService('web', 8080, { image: 'busybox:1', command }), {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name: 'web' },
    spec: { rules: [{ http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }] },
  });
  const { port, stop } = await node.forward(nodeAddress, 80);
  try {
    await eventually(async () => {
      expect(await (await fetch(`http://127.0.0.1:${port}/`)).text()).toBe('hello\n');
      const { status } = await node.request('GET', '/apis/networking.k8s.io/v1/namespaces/default/ingresses/web');
      expect(status.loadBalancer.ingress).toEqual([{ ip: nodeAddress }]);
    });
  } finally {
    stop();
  }
});

it.concurrent('keeps two nodes apart, and leaves no process, cgroup or file of one that stops', async () => {
  await expect(neighbour.request('GET', '/api/v1/namespaces/traefik')).rejects.toThrow('404');
  const read = (name) => readFileSync(join(neighbour.folder, name), 'utf8').trim();
  const traces = [...read('cgroups').split('\n'), `/proc/${read('init.pid')}`, neighbour.folder];
  expect(traces.filter((path) => !existsSync(path))).toEqual([]);

  await neighbour.stop();

  expect(traces.filter((path) => existsSync(path))).toEqual([]);
  expect(await node.request('GET', '/readyz')).toBe('ok');
});
