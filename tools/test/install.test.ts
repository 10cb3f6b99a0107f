// An installed `trimtab` makes a workspace and runs there. That workspace is shown here to be the checkout, to the byte,
// so what apps/cli/test shows of `up` holds for it too, without minutes spent on a second toolchain.
import { hash } from 'node:crypto';
import { cpSync, existsSync, globSync, lstatSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { tempFolder, workspaceRoot } from '@trimtab/testbed';
import { execa } from 'execa';

const files = tempFolder('install');
const source = join(files.path, 'source');
const env = { GIT_CONFIG_GLOBAL: '/dev/null', npm_config_cache: join(files.path, 'npm'), npm_config_offline: 'true' };
const run = execa({ cwd: source, env });
const neededToRun = ['{apps,libs}/*/{package.json,src/**}', '{charts,crds,examples,tools/{bootstrap,src}}/**'];
const atRoot = [
  'package.json',
  'package-lock.json',
  'environment.yml',
  'tsconfig*.json',
  'Dockerfile',
  '.dockerignore',
];

/** npm packs no links. The only ones are those of crds/, which nothing runs, and whose files are in the chart. */
function contentsOf(cwd) {
  const paths = globSync([...neededToRun, ...atRoot, 'tools/package.json'], { cwd, exclude: ['**/*.test.ts'] });
  const digestOf = (path) => [path, hash('sha256', readFileSync(join(cwd, path)))];
  return Object.fromEntries(paths.filter((path) => lstatSync(join(cwd, path)).isFile()).map(digestOf));
}

beforeAll(async () => {
  const leftOut = ['.git', '.local', '.nx', 'dist', 'node_modules', 'packed-lock.json'];
  const filter = (path) => path === workspaceRoot || !leftOut.includes(basename(path));
  cpSync(workspaceRoot, source, { recursive: true, filter });
  await run`git init`;
  await run`git add --all`;
  await run`git -c user.name=test -c user.email=test@example.com commit --message=all`;
});
afterAll(files.remove);

describe.each([
  ['a tarball', async () => `./${(await run`npm pack --silent --ignore-scripts=false`).stdout}`],
  ['Git', () => `git+file://${source}`],
])('installed from %s', (way, packageOf) => {
  const prefix = join(files.path, way);
  const workspace = join(prefix, 'data/trimtab');
  const trimtab = (...args) =>
    execa(join(prefix, 'bin/trimtab'), args, { cwd: files.path, env: { XDG_DATA_HOME: join(prefix, 'data') } });

  beforeAll(async () => {
    await run`npm install --global --ignore-scripts=false --prefix=${prefix} ${await packageOf()}`;
  }, 600_000);

  it('makes a workspace with every file that the checkout runs', async () => {
    expect((await trimtab('down')).stderr).toBe('Nothing is running.');
    expect(contentsOf(workspace)).toEqual(contentsOf(source));
    expect(contentsOf(workspace)).toHaveProperty(['apps/cli/src/main.ts']);
  });

  it('says what it is without installing anything', async () => {
    expect((await trimtab('--version')).stdout).toMatch(/^\d+\.\d+\.\d+$/);
    expect((await trimtab('--help')).stdout).toContain('trimtab up');
    expect(readdirSync(join(workspace, '.local'))).toEqual(['install.lock']);
  });

  it('says what to do if npm ran no script', async () => {
    const lock = join(prefix, 'lib/node_modules/trimtab/packed-lock.json');
    renameSync(lock, `${lock}.away`);
    await expect(trimtab('down')).rejects.toThrow('again with --ignore-scripts=false');
    renameSync(`${lock}.away`, lock);
  });

  it('replaces the source of an older version, and keeps what that installed', async () => {
    const older = ['apps/gone.ts', 'node_modules/kept', 'libs/local-cluster/node_modules/kept', '.copied-from'];
    files.write(Object.fromEntries(older.map((path) => [join(way, 'data/trimtab', path), 'older'])));
    await Promise.all([trimtab('down'), trimtab('down')]);
    expect(contentsOf(workspace)).toEqual(contentsOf(source));
    expect(older.map((path) => existsSync(join(workspace, path)))).toEqual([false, true, true, true]);
  });
});
