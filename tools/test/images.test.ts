import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { appImage, imageEnvironment, images } from '@trimtab/local-cluster';
import { databaseTools, tempFolder, workspaceRoot } from '@trimtab/testbed';
import { validate } from 'dockerfile-utils';
import { execa } from 'execa';

const files = tempFolder('images');
const run = execa({ cwd: workspaceRoot });
const dockerfile = readFileSync(join(workspaceRoot, 'Dockerfile'), 'utf8');
afterAll(files.remove);

it('has a Dockerfile that passes its linter, and that starts the program as the local image does', () => {
  expect(validate(dockerfile)).toEqual([]);
  const image = appImage('supabase-operator', '0', '');
  const instructions = (name) => dockerfile.match(new RegExp(`(?<=^${name} ).*`, 'gm'));
  expect(instructions('ENV')).toEqual(imageEnvironment(image));
  expect(instructions('USER')).toEqual([image.user]);
  expect(instructions('ENTRYPOINT')!.map((list) => JSON.parse(list))).toEqual([image.entrypoint]);
});

it('gives the Dockerfile a root with Node, the app, trusted certificates and no other program', async () => {
  const root = join(files.path, 'image');
  await run`node tools/src/image-root.ts dns-zone-controller ${root}`;
  expect(globSync('**/{bin,sbin}/*', { cwd: root })).toEqual(['opt/toolchain/bin/node']);

  const node = execa({ env: { PORT: 'none' }, extendEnv: false, reject: false });
  const program = join(root, 'opt/toolchain/bin/node');
  expect((await node`${program} ${root}/app/main.js`).stderr).toContain('Bad setting. PORT');
  const bundled =
    'tls.getCACertificates().length > 100 && tls.getCACertificates().length === tls.rootCertificates.length';
  expect((await node`${program} --print ${bundled}`).stdout).toBe('true');
});

it("has the database's tools run from a copy of their folder, in versions that do what the operator needs", async () => {
  const copy = join(files.path, 'copied tools');
  await run`cp -R ${await databaseTools()} ${copy}`;
  const version = async (program, flag) =>
    /(\d+)\.(\d+)\.\d+$/
      .exec((await run(join(copy, 'bin', program), [flag])).stdout)!
      .slice(1)
      .map(Number);
  const [[patroni], [major, minor]] = [await version('patroni', '--version'), await version('pgbackrest', 'version')];
  expect(patroni).toBe(4);
  expect(major * 100 + minor).toBeGreaterThanOrEqual(259);

  const listMapped = 'import psycopg2, ssl, yaml, psutil; print(open("/proc/self/maps").read())';
  const mapped = (await run(join(copy, 'bin/python3'), ['-c', listMapped])).stdout.match(/\/.*\.so.*/g)!;
  expect(mapped.filter((library) => !library.startsWith(copy))).toEqual([]);
}, 600_000);

it.each(['.github/workflows/release.yaml', 'docs/install.md', 'apps/supabase-operator/src/stack/image-sets.ts'])(
  'names the tag of the tools that are built here in %s',
  (file) => {
    const name = images.databaseToolsImage.names[0].replace('localhost/', '');
    expect(readFileSync(join(workspaceRoot, file), 'utf8')).toContain(name);
  },
);

it('has workflows that pass actionlint', async () => {
  const workflows = globSync(['.github/workflows/*.yaml', 'examples/previews/workflow.yaml'], { cwd: workspaceRoot });
  expect(workflows.length).toBeGreaterThan(0);
  expect((await run`actionlint ${workflows}`).stdout).toBe('');
});
