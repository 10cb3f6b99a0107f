import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { tempFolder } from '@trimtab/testbed';
import { stringify } from 'yaml';
import { describeFinding } from '../src/formats/findings.ts';
import { fileReader } from '../src/files/read-file.ts';
import { readKustomization } from '../src/kustomize/build.ts';
import { Keyring } from '../src/sops/keyring.ts';
import { ageKey, encrypt } from './fixtures/sops.ts';
import { listen } from './stand-ins/server.ts';

const key = ageKey();
const pem = '-----BEGIN KEY-----\nAAAA\n---\n-----END KEY-----\n';
const secret = (name, fields) => stringify({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, ...fields });
let remote;
let fetched = 0;

beforeAll(async () => {
  remote = await listen(
    (_request, response) => ((fetched += 1), response.end(secret('remote', { stringData: { A: '1' } }))),
  );
});
afterAll(() => remote.stop());

async function build(texts, kustomization) {
  const all = { ...texts, 'app/kustomization.yaml': stringify(kustomization) };
  const files = {
    paths: Object.keys(all),
    links: [],
    read: (path) => (path in all ? Buffer.from(all[path]) : undefined),
  };
  const { secrets, errors, warnings } = await readKustomization(
    files,
    { kustomizePath: './app/' },
    fileReader(new Keyring(key.text, 'key')),
  );
  return {
    values: Object.fromEntries(secrets.map((entry) => [entry.key, entry.value])),
    errors: errors.map(describeFinding),
    warnings: warnings.map(describeFinding),
  };
}

it('decrypts generator inputs, manifests and patches first, and reads data and stringData', async () => {
  const onlyValues = ['--encrypted-regex', '^(data|stringData)$'];
  const manifest = `# a comment\n${secret('plain', { data: { ENCODED: btoa('c2VjcmV0') }, stringData: { PEM: pem, QUOTED: '007', PATCHED: 'old' } })}`;
  const files = {
    'base/kustomization.yml': stringify({
      resources: ['secret.yaml', 'numbers.yaml'],
      configMapGenerator: [{ name: 'not-secret', literals: ['X=1'] }],
    }),
    'base/secret.yaml': await encrypt('a.yaml', manifest, key, ...onlyValues),
    'base/numbers.yaml': `${secret('numbers', {})}stringData:\n  PIN: 007\n  ON: True\n`,
    'app/patch.yaml': await encrypt('a.yaml', secret('plain', { stringData: { PATCHED: 'new' } }), key, ...onlyValues),
    'app/a.env': await encrypt('a.env', 'export PASSWORD=p#q C:\\new\r\n#OFF=1\n', key),
    'shared/tls.key': await encrypt('tls.key', pem, key),
    'app/settings.yaml': await encrypt('a.yaml', '# hidden\nport: 80\nname: x\n', key),
  };
  const generator = {
    name: 'generated',
    envs: ['a.env'],
    files: ['../shared/tls.key', 'SETTINGS=settings.yaml'],
    literals: ['LITERAL=x'],
  };
  expect(
    await build(files, { resources: ['../base'], patches: [{ path: 'patch.yaml' }], secretGenerator: [generator] }),
  ).toEqual({
    values: {
      ENCODED: 'c2VjcmV0',
      PEM: pem,
      QUOTED: '007',
      PATCHED: 'new',
      PIN: '007',
      ON: 'true',
      PASSWORD: 'p#q C:\\new',
      'tls.key': pem,
      SETTINGS: 'port: 80\nname: "x"\n',
      LITERAL: 'x',
    },
    errors: [],
    warnings: expect.arrayContaining([expect.stringContaining('CRLF')]),
  });
});

it('gives an empty value for null, and applies an inline patch', async () => {
  const files = { 'app/a.yaml': secret('a', { stringData: { EMPTY: null, WORD: 'null', K: '1' } }) };
  const { values } = await build(files, { resources: ['a.yaml'] });
  expect(values).toEqual({ EMPTY: '', WORD: 'null', K: '1' });
  const patchesStrategicMerge = [secret('a', { stringData: { K: '2' } })];
  expect((await build(files, { resources: ['a.yaml'], patchesStrategicMerge })).values.K).toBe('2');
});

it('takes neither an input for the kustomization nor an inline patch for a path', async () => {
  const folder = tempFolder('outside');
  folder.write({ 'patch.yaml': secret('a', { stringData: { K: 'from outside' } }) });
  const files = {
    'app/a.yaml': secret('a', { stringData: { K: '1' } }),
    'app/a.env': await encrypt('a.env', 'E=2\n', key),
  };
  const patchesStrategicMerge = [`{/${'../'.repeat(12)}${folder.path}/patch.yaml`];
  const escaped = await build(files, { resources: ['a.yaml'], patchesStrategicMerge }).finally(folder.remove);
  expect(escaped).toMatchObject({ values: {}, errors: [expect.stringContaining('not valid YAML')] });
  const generators = {
    secretGenerator: [{ name: 'e', envs: ['a.env'] }],
    configMapGenerator: [{ name: 'x', files: ['kustomization.yaml'] }],
  };
  expect(await build(files, generators)).toEqual({ values: { E: '2' }, errors: [], warnings: [] });
});

it('refuses a build that gives over 64 MiB', async () => {
  const configMapGenerator = Array.from({ length: 14 }, (_, index) => ({ name: `map${index}`, files: ['large'] }));
  const { errors } = await build({ 'app/large': 'x'.repeat(5 * 2 ** 20) }, { configMapGenerator });
  expect(errors).toEqual([expect.stringContaining('over 64 MiB')]);
});

it('lets the later Secret win, and says so', async () => {
  const files = {
    'app/all.yaml': [secret('a', { stringData: { K: '1' } }), secret('b', { stringData: { K: '2' } })].join('---\n'),
  };
  expect(await build(files, { resources: ['all.yaml'] })).toMatchObject({
    values: { K: '2' },
    warnings: [expect.stringContaining('overrides')],
  });
});

it('refuses a key that is not Base64 or is still ciphertext, and keeps its siblings', async () => {
  const files = {
    'app/a.yaml': secret('a', {
      data: { TYPED: 'hunter2!' },
      stringData: { SEALED: 'ENC[AES256_GCM,data:x]', FINE: '1' },
    }),
  };
  const { values, errors } = await build(files, { resources: ['a.yaml'] });
  expect([values, errors]).toEqual([
    { FINE: '1' },
    [expect.stringContaining('not Base64'), expect.stringContaining('ciphertext')],
  ]);
});

it('fetches nothing, reads nothing outside the source, and runs no plug-in', async () => {
  const url = `${remote.url}/a.yaml`;
  const files = {
    [`app/${url.replace('//', '/')}`]: secret('decoy', {}),
    'app/plugin.yaml': 'kind: Exec',
    'loop/kustomization.yaml': 'resources: [../app]',
  };
  for (const [kustomization, cause] of [
    [{ resources: [url] }, 'not in the source'],
    [{ components: [`${remote.url}/repo.git//base?ref=main`] }, 'not in the source'],
    [{ patches: [{ path: url }] }, 'not in the source'],
    [{ secretGenerator: [{ name: 'a', files: [`K=${url}`] }] }, 'not in the source'],
    [{ secretGenerator: [{ name: 'a', files: ['../../outside'] }] }, 'not in the source'],
    [{ Resources: [url] }, 'unknown field Resources'],
    [{ patches: [{ Path: url }] }, 'unknown field patches.0.Path'],
    [{ generators: ['plugin.yaml'] }, 'plug-ins'],
    [{ helmCharts: [{ name: 'a', repo: remote.url }] }, 'plug-ins'],
    [{ resources: ['../loop'] }, 'includes itself'],
  ]) {
    expect(await build(files, kustomization)).toMatchObject({ values: {}, errors: [expect.stringContaining(cause)] });
  }
  expect(fetched).toBe(0);
});

it("names a bad input by file and line, and repeats nothing of kustomize's own complaint", async () => {
  const generate = { secretGenerator: [{ name: 'a', envs: ['a.env'] }] };
  expect((await build({ 'app/a.env': 'A=1\nhunter2' }, generate)).errors).toEqual([
    expect.stringMatching(/^app\/a.env:2: has no "="/),
  ]);
  expect((await build({ 'app/a.env': `A=${'x'.repeat(70_000)}` }, generate)).errors).toEqual([
    expect.stringContaining('a.env:1: is too long'),
  ]);
  expect((await build({}, { secretGenerator: [{ name: 'a', literals: ['hunter2'] }] })).errors).toEqual([
    'app/kustomization.yaml: does not build; run "kustomize build" on a checkout to see why',
  ]);
});
