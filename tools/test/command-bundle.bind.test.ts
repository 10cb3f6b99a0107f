// The commands that run from a bundle, in a checkout that has no node_modules and no conda. They run on the Node that
// started `npm test`, which may be as old as Node 20. Its npm only links each package to the one in this workspace.
import { appendFileSync, chmodSync, cpSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, it } from '@jest/globals';
import { codeBlocks, runShellExamples, tempFolder, workspaceRoot } from '@trimtab/testbed';
import { execa } from 'execa';
import { linkingNpm } from './linking-npm.ts';

const files = tempFolder('command-bundle');
const at = (name) => join(files.path, name);
const usersNode = process.env.npm_node_execpath ?? process.execPath;
const env = {
  PATH: `${at('bin')}:/usr/bin:/bin`,
  NODE_OPTIONS: '',
  MAMBA_EXE: '',
  CONDA_EXE: '',
  TRIMTAB_STATE_DIR: '',
};
const trimtab = (line, more = {}) =>
  execa(at('bin/trimtab'), line.split(' '), { cwd: workspaceRoot, env: { ...env, ...more }, reject: false });
const fetched = () =>
  existsSync(at('fetched')) ? [...new Set(readFileSync(at('fetched'), 'utf8').trim().split('\n'))].sort() : [];
const checkDemo = 'check secrets examples/demo --environment dev --key examples/demo/demo.agekey';

function program(name, text) {
  files.write({ [`bin/${name}`]: text });
  chmodSync(at(`bin/${name}`), 0o755);
}

/** Puts a package of the real toolchain into the checkout's. */
function provide(name, file) {
  const [, version] = new RegExp(` ${name}=(.*)`).exec(readFileSync(at('checkout/environment.yml'), 'utf8'))!;
  files.write({
    [`checkout/.local/toolchain/conda-meta/${name}-${version}-0.json`]: '',
    'checkout/.local/toolchain/bin/.keep': '',
  });
  symlinkSync(join(dirname(process.execPath), file), at(`checkout/.local/toolchain/bin/${file}`));
}

beforeAll(() => {
  const filter = (path) => !['node_modules', 'test', 'bench'].includes(basename(path));
  for (const name of ['apps', 'libs', 'tools', 'charts', 'environment.yml', 'package.json', 'package-lock.json']) {
    cpSync(join(workspaceRoot, name), at(`checkout/${name}`), { recursive: true, filter });
  }
  program('npm', linkingNpm(at('fetched')));
  program('trimtab', `#!/bin/sh\nexec '${usersNode}' '${at('checkout/tools/bootstrap/trimtab.mjs')}' "$@"\n`);
  for (const name of ['micromamba', 'mamba', 'conda']) program(name, '#!/bin/sh\necho "$@"\nexit 1\n');
});
beforeEach(() => {
  for (const name of ['fetched', 'checkout/.local/toolchain']) rmSync(at(name), { recursive: true, force: true });
});
afterAll(files.remove);

it('checks secrets with a few packages and no toolchain, and builds again only after an edit', async () => {
  rmSync(at('checkout/.local/commands/check-secrets'), { recursive: true, force: true });
  const stdout = 'vault  storefront-PAYMENT_TOKEN\nvault  storefront-SMTP_PASSWORD\n2 names, 0 warnings, 0 errors';
  expect(await trimtab(checkDemo)).toMatchObject({ exitCode: 0, stdout, stderr: expect.stringContaining('✓') });
  expect(fetched()).toEqual([
    '@noble/curves',
    'age-encryption',
    'core-js',
    'esbuild',
    'execa',
    'openpgp',
    're2js',
    'sshpk',
    'yaml',
    'zod',
  ]);
  expect(['.local/toolchain', 'node_modules'].filter((name) => existsSync(at(`checkout/${name}`)))).toEqual([]);

  expect(await trimtab(checkDemo)).toMatchObject({ exitCode: 0, stdout, stderr: '' });
  appendFileSync(at('checkout/apps/secret-sync-controller/src/check/folder-files.ts'), "process.title = 'edited';\n");
  expect((await trimtab(checkDemo)).stderr).toContain('✓');
});

it('needs Kustomize only for a kustomization', async () => {
  files.write({ 'overlay/kustomization.yaml': 'secretGenerator: [{name: app, literals: [TOKEN=abc]}]' });
  const line = `check secrets ${files.path}/overlay --environment dev --kustomize-path . --prefix shop`;
  expect((await trimtab(line)).stderr).toMatch(/✗ Install kustomize [^]*conda-forge kustomize=[\d.]+\n/);
  provide('kustomize', 'kustomize');
  expect(await trimtab(line)).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('vault  shop-TOKEN') });
});

it("stops a commit of a broken file with the manual's hook, and looks only at what is staged", async () => {
  const [hook] = codeBlocks('docs/cli.md').filter(({ heading }) => heading === 'Check secrets before each commit');
  const profile = 'repository/shop/deployment-configuration/profiles/prod/application.secrets.yaml';
  files.write({ [profile]: 'token: [unclosed' });
  const options = { cwd: at('repository'), env: { ...env, GIT_CONFIG_GLOBAL: '/dev/null' } };
  const git = execa(options);
  const commit = () => git`git -c user.name=test -c user.email=test@example.com commit --message=secrets`;
  await git`git init`;
  await runShellExamples([hook], options);
  await git`git add --all`;
  files.write({ [profile]: 'token: mended' });

  await expect(commit()).rejects.toThrow(/error: .*application.secrets.yaml/);
  await git`git add --all`;
  expect((await commit()).stderr).toContain('shop-token');
});

it('imports a zone with no toolchain', async () => {
  const zone = 'apps/dns-zone-controller/test/example.org.zone';
  const fromSource = await execa({ cwd: workspaceRoot })`node apps/dns-zone-controller/src/main.ts import ${zone}`;
  expect(await trimtab(`import zone ${zone}`)).toMatchObject({ exitCode: 0, stdout: fromSource.stdout });
  expect(fetched()).not.toContain('@kubernetes/client-node');
});

it('checks a policy with only opa', async () => {
  provide('opa', 'opa');
  expect(await trimtab('check policy apps/signal-controller/src/policy/default.rego')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/production +critical +Production +critical +P0/),
  });
  expect(fetched().join()).not.toMatch(/nestjs|kubernetes|bullmq/);
});

it("reaches a cluster of one's own, and stops a local one, with only Node and kubectl", async () => {
  provide('nodejs', 'node');
  provide('kubernetes-client', 'kubectl');
  const clusters = [{ name: 'closed', cluster: { server: 'https://127.0.0.1:1' } }];
  const contexts = [{ name: 'mine', context: { cluster: 'closed', user: 'me' } }];
  files.write({ kubeconfig: JSON.stringify({ clusters, contexts, users: [{ name: 'me', user: { token: 'fake' } }] }) });
  for (const line of ['status --context mine', 'verify shop --context mine']) {
    expect((await trimtab(line, { KUBECONFIG: at('kubeconfig') })).stderr).toContain('ECONNREFUSED 127.0.0.1:1');
  }
  expect(fetched()).not.toContain('@supabase/postgres-meta');

  files.write({ 'checkout/.local/cluster/made-by-trimtab': '' });
  expect((await trimtab('down')).stdout).toContain('is stopped');
});
