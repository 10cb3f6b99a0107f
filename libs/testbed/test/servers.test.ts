import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { afterEach, expect, test } from '@jest/globals';
import { execa } from 'execa';
import {
  eventually,
  gitRepositoryCrd,
  onFreePort,
  publishGitRepository,
  reservePort,
  startArtifactServer,
  startControlPlane,
  startPostgres,
  startRedis,
  startServerProcess,
  startVault,
  tempFolder,
} from '../src/index.ts';

const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

async function stoppedAfterwards(starting) {
  const server = await starting;
  cleanUps.push(server.stop);
  return server;
}

function scratch() {
  const folder = tempFolder();
  cleanUps.push(folder.remove);
  return folder;
}

test('the control plane enforces RBAC, and keeps its port and data over a restart', async () => {
  const plane = await stoppedAfterwards(startControlPlane({ crds: [gitRepositoryCrd] }));
  const artifact = await (await stoppedAfterwards(startArtifactServer())).publish(scratch().path);
  await publishGitRepository(plane, { namespace: 'default', name: 'config' }, artifact);
  await plane.apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'nobody' } });
  const kubeconfig = await plane.kubeconfigFor('default', 'nobody');

  await plane.stopApiServer();
  await expect(plane.request('GET', '/readyz')).rejects.toThrow();
  await plane.startApiServer();

  expect(await plane.kubectl(['get', 'gitrepo', 'config', '-o=jsonpath={.status.artifact.url}'])).toBe(artifact.url);
  await expect(plane.kubectl(['--kubeconfig', kubeconfig, 'get', 'secrets'])).rejects.toThrow(/default:nobody.*cannot/);
  expect(statSync(plane.kubeconfig).mode & 0o077).toBe(0);
});

test('Redis answers after a thaw, and comes back empty after a kill', async () => {
  const redis = await stoppedAfterwards(startRedis());
  redis.freeze();
  const stored = redis.command('set', 'key', 'value');
  redis.thaw();
  expect(await stored).toBe('OK');

  await redis.kill();
  await expect(redis.command('ping')).rejects.toThrow(/refused/);
  await redis.restart();
  expect(await redis.command('dbsize')).toBe('0');
});

test('Vault stores a secret', async () => {
  const vault = await stoppedAfterwards(startVault());
  expect(await vault.read('greeting')).toBeUndefined();
  await fetch(`${vault.address}/v1/secret/data/greeting`, {
    method: 'POST',
    headers: { 'x-vault-token': vault.token },
    body: JSON.stringify({ data: { value: 'hello' } }),
  });
  expect(await vault.read('greeting')).toEqual({ value: 'hello' });
});

test('Postgres has the named superuser, the given settings and the contrib extensions', async () => {
  const postgres = await stoppedAfterwards(startPostgres({ superuser: 'boss', settings: { wal_level: 'logical' } }));
  const sql = "create extension pgcrypto; select current_user, current_setting('wal_level')";
  expect(await postgres.psql(sql)).toBe('boss|logical');
});

test('an artifact holds the folder, matches its digest, and changes only with the files', async () => {
  const server = await stoppedAfterwards(startArtifactServer());
  const folder = scratch();
  folder.write({ 'a/b.env': 'KEY=1' });
  const artifact = await server.publish(folder.path);
  const archive = Buffer.from(await (await fetch(artifact.url)).arrayBuffer());
  expect(artifact.digest).toBe(`sha256:${createHash('sha256').update(archive).digest('hex')}`);
  expect((await execa({ input: archive })`tar -xzO a/b.env`).stdout).toBe('KEY=1');

  folder.write({ 'a/b.env': 'KEY=1' });
  expect((await server.publish(folder.path)).revision).toBe(artifact.revision);
  folder.write({ 'a/b.env': 'KEY=2' });
  expect((await server.publish(folder.path)).revision).not.toBe(artifact.revision);

  server.withdraw(artifact);
  expect((await fetch(artifact.url)).status).toBe(404);
});

test('ports reserved at once all differ', async () => {
  const reserved = await Promise.all(Array.from({ length: 300 }, reservePort));
  cleanUps.push(...reserved.map(({ release }) => release));
  expect(new Set(reserved.map(({ port }) => port)).size).toBe(300);
});

test('a server that loses the race for its port is started on another', async () => {
  const thief = createServer();
  cleanUps.push(() => thief.close());
  const log = `${scratch().path}/log`;
  const tried = [];
  await stoppedAfterwards(
    onFreePort(async ({ port }) => {
      if (tried.push(port) === 1) await once(thief.listen(port, '127.0.0.1'), 'listening');
      const args = ['--bind', '127.0.0.1', '--port', String(port)];
      return startServerProcess({ program: 'redis-server', args, log, ready: 'Ready to accept' });
    }),
  );
  expect(tried).toHaveLength(2);
});

test('a server that ends before it is ready fails with its own words', async () => {
  const command = { program: 'sh', args: ['-c', 'echo bad flag; exit 3'], log: `${scratch().path}/log`, ready: 'up' };
  await expect(startServerProcess(command)).rejects.toThrow(/exit code 3.*\nbad flag/);
});

test.each(['startRedis', 'startPostgres'])('a server from %s does not outlive a killed process', async (start) => {
  const script = `console.log((await (await import('@trimtab/testbed')).${start}()).port)`;
  const owner = execa({ reject: false, env: { TMPDIR: scratch().path } })`node --input-type=module -e ${script}`;
  const port = Number.parseInt(String(await once(owner.stdout, 'data')));
  const reach = async () => {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    socket.destroy();
  };
  await reach();
  owner.kill('SIGKILL');
  await eventually(() => expect(reach()).rejects.toThrow(/ECONNREFUSED/));
});
