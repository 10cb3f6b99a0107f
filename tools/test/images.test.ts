import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { appImage, imageEnvironment } from '@trimtab/local-cluster';
import { tempFolder, workspaceRoot } from '@trimtab/testbed';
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

it('has workflows that pass actionlint', async () => {
  const workflows = globSync('.github/workflows/*.yaml', { cwd: workspaceRoot });
  expect(workflows.length).toBeGreaterThan(0);
  expect((await run`actionlint ${workflows}`).stdout).toBe('');
});
