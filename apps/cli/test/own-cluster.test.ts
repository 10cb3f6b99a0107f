// No container engine runs in the tests, so Docker, kind, minikube and Helm only record how they are called.
// libs/local-cluster/test/chart.cluster.test.ts runs `up --context --registry` for real.
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeEach, expect, it } from '@jest/globals';
import { tempFolder } from '@trimtab/testbed';
import { ownTrimtab } from './trimtab.ts';

const files = tempFolder('own-cluster');
const at = (name) => join(files.path, name);
const recorder = `#!/bin/sh
echo "$(kubectl config current-context)$HELM_KUBECONTEXT: $(basename "$0") $*" >>"${at('calls')}"
case $1 in build) echo sha256:1 ;; list) cat "${at('releases')}" ;; get) cat "${at('kept')}" ;; upgrade) cat >"${at('values')}" ;; esac
[ "$1" != upgrade ] || ! grep . "${at('complaint')}" >&2
`;
const kubectl = `#!/bin/sh\n[ "$1" = get ] && exec cat "${at('crds')}"\nPATH=\${PATH#*:} exec kubectl "$@"\n`;
const minikube = { extensions: [{ name: 'context_info', extension: { provider: 'minikube.sigs.k8s.io' } }] };
const contexts = Object.entries({ 'kind-dev': {}, laptop: minikube, production: {} });
files.write({
  kubeconfig: JSON.stringify({
    'current-context': 'production',
    clusters: [{ name: 'none', cluster: { server: 'https://cluster.invalid' } }],
    contexts: contexts.map(([name, more]) => ({ name, context: { cluster: 'none', ...more } })),
  }),
});
for (const program of ['docker', 'kind', 'minikube', 'helm', 'kubectl']) {
  files.write({ [program]: program === 'kubectl' ? kubectl : recorder });
  chmodSync(at(program), 0o755);
}
const env = { KUBECONFIG: at('kubeconfig'), PATH: `${files.path}:${process.env.PATH}`, HELM_KUBECONTEXT: 'production' };
const trimtab = ownTrimtab({ env });
const calls = () => readFileSync(at('calls'), 'utf8').trim().split('\n');
const components = () =>
  JSON.parse(readFileSync(at('values'), 'utf8'))['supabase-operator'].settings?.COMPONENT_DEFAULTS;

beforeEach(() => {
  rmSync(at('calls'), { force: true });
  files.write({ releases: '', crds: '', kept: 'null', complaint: '' });
});
afterAll(() => trimtab.remove().finally(files.remove));

it.each([
  ['kind-dev', 'kind load docker-image --name=dev'],
  ['laptop', 'minikube image load --profile=laptop'],
])('builds and loads the images for %s, and calls nothing in another context', async (context, load) => {
  await trimtab.run('up', '--context', context);
  expect(calls()).toContain(`${context}: ${load} localhost/trimtab/supabase-operator:0.2.0`);
  expect(calls().filter((call) => !call.startsWith(`${context}: `))).toEqual([]);
  expect(components().auth).toEqual({ enabled: false });
});

it.each(['releases', 'crds'])('switches components on with --full, and never off where it finds %s', async (found) => {
  files.write({ [found]: 'trimtab\n' });
  await trimtab.run('up', '--context=production', '--registry=registry.example.com');
  expect(components()).toBeUndefined();
  await trimtab.run('up', '--context=production', '--registry=registry.example.com', '--full');
  expect(components()).toMatchObject({ auth: { enabled: true }, pooler: { enabled: true } });
  expect(calls().join()).not.toContain('docker');
});

it("shows the end of Helm's complaint when it fails", async () => {
  files.write({ complaint: 'Error: UPGRADE FAILED: context deadline exceeded\n' });
  await expect(trimtab.run('up', '--context=production', '--registry=registry.example.com')).rejects.toMatchObject({
    stdout: '',
    stderr: expect.stringMatching(
      /✗ .*\n\n`helm upgrade` failed.\n\n.*up-context.log:\n {2}Error: UPGRADE FAILED.*\n\nIt is safe/,
    ),
  });
});

it("refuses images that the release's own registry would override", async () => {
  files.write({ releases: 'trimtab\n', kept: '{"global":{"imageRegistry":"old.example.com"}}' });
  await expect(trimtab.run('up', '--context=kind-dev')).rejects.toThrow('takes its images from old.example.com');
  expect(calls().join()).not.toMatch(/docker|upgrade/);
  await trimtab.run('up', '--context=kind-dev', '--registry=old.example.com');
  expect(calls().at(-1)).toContain('helm upgrade');
});

it.each([
  [['up', '--context=kind-deb'], 'no context "kind-deb". It has: kind-dev, laptop, production.'],
  [['up', '--full'], '--full needs --context.'],
  [['status'], 'The local cluster is not running.'],
  [['verify', 'shop'], 'The local cluster is not running.'],
])('refuses %j rather than use the current context', async (args, message) => {
  await expect(trimtab.run(...args)).rejects.toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
  expect(existsSync(at('calls'))).toBe(false);
});

it.each(['cluster/notes.txt', 'kubeconfig'])("leaves a user's own %s in the state folder alone", async (file) => {
  const theirs = ownTrimtab();
  mkdirSync(dirname(join(theirs.folder, file)), { recursive: true });
  writeFileSync(join(theirs.folder, file), 'mine');

  await expect(theirs.run('up')).rejects.toThrow('was not made by Trimtab');
  await theirs.run('down').catch(() => {});

  expect(readFileSync(join(theirs.folder, file), 'utf8')).toBe('mine');
  rmSync(theirs.folder, { recursive: true });
});
