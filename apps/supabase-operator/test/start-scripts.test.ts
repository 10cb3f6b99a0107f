import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { tempFolder, type TempFolder } from '@trimtab/testbed';
import { unpackContainer } from './support/containers.ts';
import { newProject } from './support/project.ts';

/** The images of nginx and Storage have no other shell. */
const shell = existsSync('/bin/busybox') ? ['/bin/busybox', 'sh'] : ['sh'];
const programs = ['nginx', 'node', 'edge-runtime', 'migrate', 'realtime', 'supavisor', 'server'];
const login = { username: 'admin', passwordSecretRef: { name: 'mine', key: 'password' } };

let folder: TempFolder;
beforeEach(() => void (folder = tempFolder('scripts')));
afterEach(() => folder.remove());
const read = (path: string) => readFileSync(join(folder.path, path), 'utf8').trim();

/** Runs a container's command, with programs that only note their arguments and environment. */
async function start(name: string, { spec = {}, podAddress = '10.244.0.7', kernelHasIpv6 = true, fails = '' } = {}) {
  const project = await newProject({ pooler: { enabled: true }, ...spec });
  const { env, command } = unpackContainer(project, name, folder, podAddress);
  const note = `#!/bin/sh\necho "\${0##*/} $*" >>calls\nenv >env\n[ "\${0##*/}" != "${fails}" ]\n`;
  for (const program of programs) {
    folder.write({ [`app/bin/${program}`]: note });
    chmodSync(join(folder.path, 'app/bin', program), 0o755);
  }
  const nameServer = podAddress.includes(':') ? 'fd00:10:96::a' : '10.96.0.10';
  folder.write({ 'etc/resolv.conf': `search svc\nnameserver ${nameServer}\nnameserver 192.0.2.1\n`, calls: '' });
  if (kernelHasIpv6) folder.write({ 'proc/net/if_inet6': '' });
  execFileSync(shell[0]!, [...shell.slice(1), ...command.slice(1)], {
    cwd: folder.path,
    // A container may have more open files than a developer's shell allows.
    env: { ...env, RLIMIT_NOFILE: env.RLIMIT_NOFILE && '200', PATH: `${folder.path}/app/bin:/usr/bin:/bin` },
  });
  const calls = read('calls').replaceAll(folder.path, '').split('\n');
  const variables = read('env').split('\n');
  return {
    calls: calls.map((call) => call.trim()),
    env: Object.fromEntries(variables.map((line) => line.split(/=(.*)/))),
  };
}

test.each([
  ['gateway', '10.244.0.7', true, 'resolver 10.96.0.10 valid=5s;', 'listen [::]:8000;'],
  ['gateway', '10.244.0.7', false, 'resolver 10.96.0.10 valid=5s;', ''],
  ['gateway', 'fd00::7', true, 'resolver [fd00:10:96::a] valid=5s;', 'listen [::]:8000;'],
  ['guard', 'fd00::7', true, 'resolver [fd00:10:96::a] valid=5s;', 'listen [::]:8080;'],
])('the %s at %s finds its name server, and listens on IPv6: %s', async (name, podAddress, kernelHasIpv6, ...files) => {
  const { calls } = await start(name, { podAddress, kernelHasIpv6 });
  expect(calls).toEqual(['nginx -e stderr -c /etc/gateway/nginx.conf']);
  expect([read('tmp/resolver.conf'), read('tmp/listen-ipv6.conf')]).toEqual(files);
  expect(read('etc/gateway/nginx.conf')).toContain('include /tmp/listen-ipv6.conf;');
});

test.each([
  [true, '::', '::'],
  [false, undefined, '0.0.0.0'],
])('Storage and Functions listen on IPv6 only if the kernel has it: %s', async (kernelHasIpv6, host, ip) => {
  const storage = await start('storage', { kernelHasIpv6 });
  expect([storage.calls, storage.env.SERVER_HOST]).toEqual([['node dist/start/server.js'], host]);
  expect((await start('functions', { kernelHasIpv6 })).calls).toEqual([
    `edge-runtime start --ip ${ip} --user-worker-request-idle-timeout 150000 --main-service /home/deno/functions/main`,
  ]);
});

test.each([
  ['10.244.0.7', '-proto_dist inet_tcp', undefined],
  ['fd00::7', '-proto_dist inet6_tcp', '::'],
])("Realtime's replicas can reach the one at %s", async (podAddress, flags, rpcAddress) => {
  const { env, calls } = await start('realtime', { podAddress });
  expect(calls).toEqual(['migrate', 'realtime eval Realtime.Release.seeds(Realtime.Repo)', 'server']);
  expect([env.POD_IP, env.ERL_AFLAGS, env.GEN_RPC_SOCKET_IP]).toEqual([podAddress, flags, rpcAddress]);
  expect(env.REGION).toBe('local');
});

test('Realtime starts if its owner has emptied RLIMIT_NOFILE', async () => {
  const spec = { realtime: { env: [{ name: 'RLIMIT_NOFILE', value: '' }] } };
  expect((await start('realtime', { spec })).calls).toContain('server');
});

test('Realtime gets our tenant if the database needs TLS, and does not start if a step fails', async () => {
  const spec = { database: { external: { host: 'db.example', ...login } } };
  const { calls } = await start('realtime', { spec });
  expect(calls).toEqual(['migrate', 'realtime eval Code.eval_file("/etc/realtime/tenant.exs")', 'server']);
  expect(read('etc/realtime/tenant.exs')).toContain('"ssl_enforced" => true');
  await expect(start('realtime', { spec, fails: 'migrate' })).rejects.toThrow('Command failed');
  expect(read('calls')).toBe('migrate');
});

test.each([
  ['10.244.0.7', 'db.example', undefined, undefined],
  ['10.244.0.7', '2001:db8::5', undefined, 'ipv6'],
  ['fd00::7', 'db.example', 'inet6', 'ipv6'],
  ['fd00::7', '192.0.2.5', 'inet6', 'ipv4'],
])('the pooler at %s reaches %s', async (podAddress, host, listensOn, connectsOn) => {
  const { env, calls } = await start('pooler', { podAddress, spec: { database: { external: { host, ...login } } } });
  expect(calls).toEqual(['migrate', 'supavisor eval Code.eval_file("/etc/pooler/tenant.exs")', 'server']);
  expect([env.ADDR_TYPE, env.SUPAVISOR_DB_IP_VERSION]).toEqual([listensOn, connectsOn]);
  expect(env.ERL_INETRC && readFileSync(env.ERL_INETRC, 'utf8')).toBe(listensOn && '{tcp, inet6_tcp}.\n');
  expect(new URL(env.DATABASE_URL)).toMatchObject({ port: '5432', pathname: '/_supabase', search: '?ssl=true' });
});
