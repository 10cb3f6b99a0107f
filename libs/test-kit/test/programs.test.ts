import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { findOrInstallPrograms, tempFolder } from '../src/servers.ts';

let files;
const at = (name) => join(files.path, name);
const find = (more = {}) =>
  findOrInstallPrograms(['etcd', 'kubectl'], { PATH: at('bin'), XDG_CACHE_HOME: at('cache'), ...more });
const calls = () => (existsSync(at('calls')) ? readFileSync(at('calls'), 'utf8').trim().split('\n') : []);

function program(path, script = '') {
  files.write({ [path]: `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n` });
  chmodSync(at(path), 0o755);
}

const conda = () => `echo "$@" >>${at('calls')}; [ ! -e "$4" ] && mkdir -p "$4/bin"`;

beforeEach(() => void (files = tempFolder('programs')));
afterEach(() => files.remove());

it("prefers envtest's folder to PATH, and installs nothing if all is found", async () => {
  for (const path of ['assets/etcd', 'bin/etcd', 'bin/kubectl']) program(path);
  program('bin/micromamba', conda());
  expect(await find({ KUBEBUILDER_ASSETS: at('assets') })).toEqual({
    etcd: at('assets/etcd'),
    kubectl: at('bin/kubectl'),
  });
  expect(calls()).toEqual([]);
});

it('says what is missing and what to do, if there is no installer', async () => {
  program('bin/kubectl');
  files.write({ 'bin/etcd': 'not executable' });
  await expect(find()).rejects.toThrow(/^A test API server needs etcd\. Install micromamba[^]*KUBEBUILDER_ASSETS/);
});

it("installs once for callers that come together, from conda-forge alone, in the workspace's versions", async () => {
  program('elsewhere/conda', conda());
  const found = await Promise.all([1, 2, 3].map(() => find({ CONDA_EXE: at('elsewhere/conda') })));
  expect(new Set(found.map(({ etcd }) => etcd))).toEqual(
    new Set([expect.stringMatching(/cache\/trimtab\/.*\/bin\/etcd$/)]),
  );
  expect(await find()).toEqual(found[0]);

  const environment = readFileSync(join(import.meta.dirname, '../../../environment.yml'), 'utf8');
  const pins = environment.match(/(kubernetes-server|kubernetes-client|etcd)=\S+/g)!;
  expect(calls()).toEqual([expect.stringContaining(`--override-channels --channel conda-forge ${pins.join(' ')}`)]);
});

it('quotes an installer that fails, and starts afresh the next time', async () => {
  program('bin/mamba', `${conda()}; echo 'Could not resolve host' >&2; exit 1`);
  await expect(find()).rejects.toThrow(/mamba could not install them from conda-forge:\nCould not resolve host\nRun/);
  program('bin/mamba', conda());
  expect((await find()).etcd).toContain(at('cache'));
  expect(calls()).toHaveLength(2);
});

it('names an installer that is gone', async () => {
  await expect(find({ MAMBA_EXE: at('gone') })).rejects.toThrow(/could not install[^]*ENOENT/);
});
