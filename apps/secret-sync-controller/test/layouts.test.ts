// Repositories of any layout, encrypted by the real sops and read by `check`.
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { tempFolder } from '@trimtab/testbed';
import { execa } from 'execa';
import { check } from '../src/check/check.ts';
import { folderFiles } from '../src/check/folder-files.ts';
import { compileGlob } from '../src/files/globs.ts';
import { fileReader } from '../src/files/read-file.ts';
import { readGlobs } from '../src/files/read-globs.ts';
import { planSync } from '../src/plan/plan.ts';
import { targetOf } from '../src/plan/target.ts';
import { Keyring } from '../src/sops/keyring.ts';
import { ageKey, encrypt } from './fixtures/sops.ts';

const key = ageKey();
let repo;
beforeEach(() => void (repo = tempFolder('layout')));
afterEach(() => repo.remove());

async function seal(files, ...flags) {
  for (const [name, text] of Object.entries(files)) repo.write({ [name]: await encrypt(name, text, key, ...flags) });
}
async function plan(files, { provider = 'vault', keys = key.text, ...secrets } = {}) {
  const content = await readGlobs(
    folderFiles(repo.path),
    { files, ...secrets },
    fileReader(new Keyring(keys, 'the key')),
  );
  const { wanted, failures, warnings } = planSync(content, targetOf(provider, { secrets }));
  const values = Object.fromEntries(wanted.map(({ name, value }) => [name, value]));
  return { values, failures: failures.map(({ message }) => message), warnings: warnings.map(({ message }) => message) };
}
const run = (...args) => check(['check', repo.path, ...args], { SOPS_AGE_KEY: key.text });
const everything = [{ path: '**' }];
const ini = 'top=1\n[db]\nuser = shop ; who\npw = `a#b;c`\nnone =\npem = """one\ntwo"""\nhost_unencrypted: "db"\n';

it('reads each format as sops writes it, and the same before it is encrypted', async () => {
  const files = {
    'a.sops.yaml': 'db: {password: "p#q"}\n',
    'b.enc.json': '{"list": ["x\\u00e9"], "on": true}',
    'c.env': 'TOKEN=a=b\n',
    'd.ini': ini,
    'tls.key': 'one\r\ntwo\n',
  };
  const values = {
    ...{ 'a-db_password': 'p#q', 'b-list_0_': 'x\u00e9', 'b-on': 'true', 'c-TOKEN': 'a=b', tls: 'one\r\ntwo\n' },
    ...{
      'd-top': '1',
      'd-db_user': 'shop',
      'd-db_pw': 'a#b;c',
      'd-db_none': '',
      'd-db_pem': 'one\ntwo',
      'd-db_host_unencrypted': 'db',
    },
  };
  repo.write(files);
  expect((await plan(everything)).values).toEqual(values);
  await seal(files);
  repo.write({ '.sops.yaml': 'creation_rules: []' });
  expect(await plan(everything)).toMatchObject({ values, failures: [] });
});

it.each([
  ['d.ini', ini, (text) => text.replace('= db', '= evil')],
  ['d.ini', ini, (text) => text.replace(/^top .*\n/m, '')],
  ['tls.key', 'text', (text) => text.replace(/"data": "[^"]*"/, '"data": "evil"')],
])('refuses %s after a change without sops, case %#', async (name, text, tamper) => {
  repo.write({ [name]: tamper(await encrypt(name, text, key)) });
  expect(await plan(everything)).toEqual({
    values: {},
    warnings: [],
    failures: [expect.stringMatching(/MAC|not encrypted/)],
  });
});

it('finds the keys of a file that was encrypted as another type', async () => {
  await seal(
    { 'a.yaml': 'user: shop\n', '.env.prod': 'PEM="one\ntwo"\n' },
    '--input-type=binary',
    '--output-type=binary',
  );
  await seal({ 'c.env': 'A=1\n' }, '--output-type=json');
  expect((await plan(everything, { quotes: 'strip' })).values).toEqual({
    'a-user': 'shop',
    'env-PEM': 'one\ntwo',
    'c-A': '1',
  });
});

it('warns of a line break in an encrypted .env file', async () => {
  repo.write({ 'a.env': await encrypt('a.yaml', 'CERT: "one\\ntwo"', key, '--output-type=dotenv') });
  expect(await plan(everything)).toMatchObject({
    values: { 'a-CERT': 'one\\ntwo' },
    warnings: [expect.stringContaining('exec-env')],
  });
});

it('names by template, with folders where the store has them, and groups by file', async () => {
  const manifests = ['one', 'two'].map(
    (name) => `apiVersion: v1\nkind: Secret\nmetadata: {name: ${name}}\nstringData: {b: "2", a: ${name}}\n`,
  );
  await seal({ 'clusters/prod/db/all.sops.yaml': manifests.join('---\n') }, '--encrypted-regex=^(data|stringData)$');
  repo.write({ 'clusters/prod/app.yaml': 'apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: app}' });
  const grouped = [{ path: '**/*.yaml', name: '{path}/{name}', groupBy: 'file' }];
  expect(await plan(grouped, { basePath: 'clusters' })).toEqual({
    values: { 'prod/db/all/one': '{"a":"one","b":"2"}', 'prod/db/all/two': '{"a":"two","b":"2"}' },
    failures: [],
    warnings: [],
  });
  const { values } = await plan(grouped, { basePath: 'clusters', provider: 'azure', prefix: 'x' });
  expect(Object.keys(values)).toEqual(['x-prod-db-all-one', 'x-prod-db-all-two']);
  expect((await plan([{ ...grouped[0], name: '{stem}' }])).failures).toEqual([
    expect.stringContaining('the same name'),
  ]);
});

it('fails for a glob that matches nothing, and for a link', async () => {
  repo.write({ 'clusters/prod/a.env': 'A=1', 'clusters/dev/a.env': 'A=1' });
  symlinkSync('a.env', join(repo.path, 'clusters/prod/b.env'));
  const { exitCode, output } = await run('--files', 'clusters/prd/*.env', '--files', './clusters/prod/*');
  expect([exitCode, output.split('\n')]).toEqual([
    1,
    [
      'vault  a-A',
      expect.stringContaining('Flux leaves them out'),
      'error: no file matches clusters/prd/*.env; clusters/ holds dev/, prod/',
      '1 name, 0 warnings, 2 errors',
    ],
  ]);
});

it.each([
  ['a/**/*.{yaml,y?l}', ['a/b.yaml', 'a/b/c/.d.yml'], ['a/b.json', 'ab.yaml', 'x/a/b.yaml']],
  ['(a)+[1]{.*', ['(a)+[1]{.x'], ['a1{.x', '(a)+[1]{.x/y']],
  [`${'*a'.repeat(100)}*b*`, [], ['a'.repeat(4000)]],
])('a glob matches as in a shell, case %#', (glob, matching, others) => {
  expect([...matching, ...others].filter(compileGlob(glob))).toEqual(matching);
});

it.each(['ed25519', 'rsa'])('opens a file for an SSH key of the type %s', async (type) => {
  const file = join(repo.path, 'id');
  await execa('ssh-keygen', ['-q', '-t', type, '-N', '', '-C', 'a comment', '-f', file]);
  repo.write({ 'a.env': await encrypt('a.env', 'A=1\n', { recipient: readFileSync(`${file}.pub`, 'utf8').trim() }) });
  const open = () =>
    plan([{ path: '*.env' }], { keys: key.text + readFileSync(file, 'utf8').replaceAll('\n', '\r\n') });
  expect((await open()).values).toEqual({ 'a-A': '1' });
  await execa('ssh-keygen', ['-q', '-p', '-P', '', '-N', 'a passphrase', '-f', file]);
  expect((await open()).failures).toEqual([expect.stringContaining('passphrase')]);
});

it('--diff names what would be added, changed and pruned, and no value', async () => {
  const git = (...args) =>
    execa('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: repo.path });
  await seal({ 'a.env': 'SAME=hunter2\nCHANGED=hunter2\nGONE=hunter2\n' });
  for (const args of [['init'], ['add', '.'], ['commit', '--message=first']]) await git(...args);
  await seal({ 'a.env': 'SAME=hunter2\nCHANGED=hunter3\nNEW=hunter2\n' });
  const diff = async (...args) => (await run('--files=*.env', '--diff', ...args)).output.split('\n');
  expect(await diff()).toEqual([
    'add      vault  a-NEW',
    'change   vault  a-CHANGED',
    'prune    vault  a-GONE',
    '3 changes, 0 warnings, 0 errors',
  ]);
  expect(await diff('--group-by=file')).toContain('change   vault  a  (~CHANGED, -GONE, +NEW)');
  writeFileSync(join(repo.path, 'b.env'), 'oops');
  expect(await diff()).toContain('keep     vault  a-GONE  (the source is incomplete)');
  expect(await diff('--base=none')).toEqual([expect.stringContaining('needs the commit none')]);
});
