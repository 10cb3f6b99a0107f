// The self-installing entry, in a copy of its own, with installers that only record that they ran.
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { tempFolder, workspaceRoot } from '@trimtab/testbed';
import { execa } from 'execa';
import { installScript } from '../bootstrap/debian.mjs';

let files;
const at = (name) => join(files.path, name);
const calls = () => (existsSync(at('calls')) ? readFileSync(at('calls'), 'utf8').trim().split('\n') : []);
const run = (command) =>
  execa(process.execPath, [at('tools/bootstrap/main.mjs'), command], { env: { PATH: at('bin') }, extendEnv: false });

function stub(name, script = '') {
  files.write({ [`bin/${name}`]: `#!/bin/sh\nPATH=/usr/bin:/bin\necho "${name} $1" >>${at('calls')}\n${script}\n` });
  chmodSync(at(`bin/${name}`), 0o755);
}

beforeEach(async () => {
  files = tempFolder('bootstrap');
  cpSync(join(workspaceRoot, 'tools/bootstrap'), at('tools/bootstrap'), { recursive: true });
  files.write({ 'environment.yml': 'one', 'package-lock.json': '{}' });
  const node = `printf '#!/bin/sh\\necho "$2"' >"$4/bin/node" && chmod +x "$4/bin/node"`;
  stub('micromamba', `mkdir -p "$4/bin" && sleep 0.5 && ${node} && [ ! -e ${at('offline')} ]`);
  stub('npm', 'mkdir -p node_modules');
  symlinkSync((await execa`which flock`).stdout, at('bin/flock'));
});
afterEach(() => files.remove());

it('installs once, also for two commands at the same time, and again only what has changed', async () => {
  await Promise.all([run('build'), run('check')]);
  await run('build');
  files.write({ 'package-lock.json': '{ }' });
  await run('build');
  expect(calls()).toEqual(['micromamba env', 'npm ci', 'npm ci']);
});

it('starts a failed install over', async () => {
  files.write({ offline: '' });
  await expect(run('build')).rejects.toThrow('It is safe to run this again.');
  rmSync(at('offline'));
  await run('build');
  expect(calls()).toEqual(['micromamba env', 'micromamba env', 'npm ci']);
});

it('says how to get a conda', async () => {
  rmSync(at('bin/micromamba'));
  await expect(run('build')).rejects.toThrow('micromamba-installation.html');
});

it('stops with what is installed, and installs only to stop a cluster that may be running', async () => {
  expect([(await run('stop')).stderr, calls()]).toEqual(['Nothing is running.', []]);
  files.write({ '.local/cluster/keeper.pid': '' });
  expect((await run('stop')).stdout).toBe('down');
  files.write({ 'environment.yml': 'two' });
  expect((await run('stop')).stdout).toBe('down');
  expect(calls()).toEqual(['micromamba env', 'npm ci']);
});

it('switches off the daemons of the Debian packages that it installs, and no others', async () => {
  for (const name of ['apt-get', 'service', 'systemctl']) stub(name);
  files.write({ 'units/prometheus.service': '' });
  await execa('/bin/sh', ['-c', installScript(['bind9', 'runc', 'prometheus'], at('units'))], {
    env: { PATH: at('bin') },
  });
  expect(calls()).toEqual(['apt-get update', 'apt-get install', 'service named', 'systemctl disable']);
});
