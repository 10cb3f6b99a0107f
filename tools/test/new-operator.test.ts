// An outsider's whole way: the installed command, with no toolchain and no node_modules, on the Node that started
// `npm test`; then the project that it wrote, far from this checkout.
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import {
  codeBlocks,
  eventually,
  isFullRun,
  reservePort,
  startControlPlane,
  tempFolder,
  workspaceRoot,
} from '@trimtab/testbed';
import { validate } from 'dockerfile-utils';
import { execa } from 'execa';
import { linkingNpm } from './linking-npm.ts';
import { startWorkspaceRegistry } from './workspace-registry.ts';

const files = tempFolder('new-operator');
const at = (name) => join(files.path, name);
const read = (name) => readFileSync(at(name), 'utf8');
const usersNode = process.env.npm_node_execpath ?? process.execPath;
// Without the workspace's conditions, the kit is loaded as a stranger's Node would load it.
const env = { NODE_OPTIONS: '', npm_config_cache: at('npm'), npm_config_noproxy: '127.0.0.1' };
const inProject = execa({ cwd: at('work/policy-operator'), env, all: true });
const trimtab = (...args) =>
  execa(usersNode, [at('package/tools/bootstrap/trimtab.mjs'), 'new', 'operator', ...args], {
    cwd: at('work'),
    env: { ...env, PATH: `${at('bin')}:/usr/bin:/bin`, XDG_DATA_HOME: at('data') },
    reject: false,
  });
let registry, refusedFirst, compiledFirst, made;

beforeAll(async () => {
  registry = await startWorkspaceRegistry();
  env.npm_config_registry = registry.url;
  const filter = (path) =>
    path === workspaceRoot || !['.git', '.local', '.nx', 'dist', 'node_modules'].includes(basename(path));
  cpSync(workspaceRoot, at('source'), { recursive: true, filter });
  const { stdout } = await execa({ cwd: at('source'), env })`npm pack --silent --ignore-scripts=false`;
  await execa({ cwd: files.path })`tar --extract --file=source/${stdout}`;
  files.write({ 'bin/npm': linkingNpm(at('fetched')), 'work/taken/notes.txt': 'mine' });
  chmodSync(at('bin/npm'), 0o755);

  refusedFirst = await trimtab('../Bad Name');
  compiledFirst = read('fetched').includes('typescript');
  made = await trimtab('policy-operator', '--group', 'widgets.test');
}, 900_000);

afterAll(async () => {
  await registry?.stop();
  files.remove();
});

describe('the command', () => {
  it('needs no toolchain and no package of the apps, and no compiler to refuse a name', () => {
    expect(refusedFirst).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('The name "../Bad Name" must') });
    expect(compiledFirst).toBe(false);
    expect(made).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Policy (policies.widgets.test)') });
    expect(read('fetched')).not.toMatch(/nestjs|bullmq|jest/);
    expect(['.local/toolchain', 'node_modules'].filter((name) => existsSync(at(`data/trimtab/${name}`)))).toEqual([]);
  });

  it.each([
    [['taken'], 'taken is not empty: it has notes.txt'],
    [['other', '--dir', 'taken/notes.txt'], 'taken/notes.txt is a file'],
  ])('refuses %j, and touches nothing', async (args, message) => {
    expect(await trimtab(...args)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
    expect([readdirSync(at('work/taken')), read('work/taken/notes.txt')]).toEqual([['notes.txt'], 'mine']);
  });

  it('writes into a fresh repository, and does not compile the kit again', async () => {
    files.write({ 'work/repository/.git/HEAD': '' });
    expect(await trimtab('cache', '--dir', 'repository')).toMatchObject({ exitCode: 0, stderr: '' });
    expect(readdirSync(at('work/repository'))).toEqual(expect.arrayContaining(['.gitignore', '.dockerignore']));
    expect((await execa({ reject: false })`grep -rIi widget ${at('work/repository')}`).exitCode).toBe(1);
  });
});

describe('the project', () => {
  beforeAll(() => inProject`npm install`, 600_000);

  it("passes strict tsc, with its packages' declarations checked too", async () => {
    const { all } = await inProject({ reject: false })`npm run --silent check -- --strict --skipLibCheck false`;
    expect(all).toBe('');
  }, 600_000);

  it('passes its own tests, which run under its own RBAC rules', async () => {
    const { stdout } = await inProject`npm test -- --test-reporter=tap`;
    expect(stdout).toMatch(/^ok \d+ - ends as it should after a frozen lease holder$[^]*^# fail 0$/m);
  }, 600_000);

  it("passes the manual's example of a test", async () => {
    files.write({ 'work/policy-operator/manual/example.ts': codeBlocks('docs/kit/testing.md', 'ts')[0].text });
    expect((await inProject`node --test-reporter=tap manual/example.ts`).stdout).toMatch(/^ok 1 - /m);
  });

  const instructions = (name) => read('work/policy-operator/Dockerfile').match(new RegExp(`(?<=^${name} ).*`, 'gm'))!;

  /** Carries out the Dockerfile's steps in a folder. */
  async function buildImage() {
    const copied = instructions('COPY').flatMap((line) => line.split(' ').slice(0, -1));
    for (const name of copied) cpSync(at(`work/policy-operator/${name}`), at(`image/${name}`), { recursive: true });
    const inImage = execa({ cwd: at('image'), env });
    await inImage`sh -c ${instructions('RUN')[0]}`;
    expect(readdirSync(at('image/node_modules/@trimtab'))).toEqual(['reconcile-kit']);
    return inImage;
  }

  it('has a Dockerfile that passes its linter, and whose program serves the sample', async () => {
    expect(validate(read('work/policy-operator/Dockerfile'))).toEqual([]);
    // A second install is left to a full run.
    const inImage = isFullRun ? await buildImage() : inProject;
    const [cluster, { port, release }] = await Promise.all([startControlPlane(), reservePort()]);
    try {
      await cluster.kubectl([
        'apply',
        '--server-side',
        '--warnings-as-errors',
        '-k',
        at('work/policy-operator/deploy'),
      ]);
      const POD_NAMESPACE = 'policy-operator-system';
      const KUBECONFIG = await cluster.kubeconfigFor(POD_NAMESPACE, 'policy-operator');
      const settings = { KUBECONFIG, POD_NAMESPACE, HOST: '127.0.0.1', PORT: String(port) };
      const operator = inImage({ env: settings, reject: false })`${JSON.parse(instructions('ENTRYPOINT')[0])}`;
      const ask = async (path) => (await fetch(`http://127.0.0.1:${port}${path}`)).text();
      try {
        await eventually(() => cluster.apply(read('work/policy-operator/sample.yaml')), { intervalMs: 500 });
        await eventually(async () => expect(await ask('/metrics')).toMatch(/reconcile_total.*result="success".* 1/));
        expect(await cluster.kubectl(['get', 'policies.widgets.test'])).toMatch(/sample +Hello, Ada! +True/);
        expect(JSON.parse(await ask('/readyz')).status).toBe('ok');
      } finally {
        operator.kill('SIGTERM');
      }
      expect(await operator).toMatchObject({ exitCode: 0, stderr: '' });
    } finally {
      await cluster.stop().finally(release);
    }
  }, 600_000);
});
