import { describe, expect, it } from '@jest/globals';
import { fileReader } from '../files/read-file.ts';
import { readProfiles } from '../files/read-profiles.ts';
import { noContent } from '../files/content.ts';
import { Keyring } from '../sops/keyring.ts';
import { violation } from '../stores/rules.ts';
import { remoteName } from './names.ts';
import { describeFailure, maxKeys, planSync } from './plan.ts';
import { targetOf } from './target.ts';

const at = (service, name = 'secrets.env') => `${service}/deployment-configuration/profiles/prod/application.${name}`;

async function plan(texts, { provider = 'vault', configs, links = [], ...secrets } = {}) {
  const files = {
    paths: Object.keys(texts),
    links,
    read: (path) => (path in texts ? Buffer.from(texts[path]) : undefined),
  };
  const spec = { secrets: { environment: 'prod', ...secrets }, configs };
  const content = await readProfiles(files, spec.secrets, fileReader(new Keyring(undefined, 'key')));
  const { wanted, failures, warnings } = planSync(content, targetOf(provider, spec));
  return {
    values: Object.fromEntries(wanted.map(({ name, value }) => [name, value])),
    stores: wanted.map(({ store }) => store),
    failures: failures.map(describeFailure),
    warnings: warnings.map(describeFailure),
  };
}

describe('discovery', () => {
  it('finds services at any depth, and prefers profiles/ to the older layout', async () => {
    const { values } = await plan({
      [at('microservices/deep/idam')]: 'A=1',
      'microservices/deep/idam/deployment-configuration/prod/application.secrets.env': 'SHADOWED=1',
      'old/deployment-configuration/prod/application.secrets.env': 'B=2',
      'old/deployment-configuration/dev/application.secrets.env': 'OTHER=1',
      'old/deployment-configuration/prod/nested/application.secrets.env': 'NESTED=1',
    });
    expect(values).toEqual({ 'idam-A': '1', 'old-B': '2' });
  });

  it.each(['apps', './apps/', '/apps'])('keeps to the base path %s', async (basePath) => {
    expect((await plan({ [at('apps/a')]: 'A=1', [at('apps-old/b')]: 'B=1' }, { basePath })).values).toEqual({
      'a-A': '1',
    });
  });

  it.each([
    [at('x').slice(2), undefined],
    [at('x').slice(2), '.'],
    [at('x'), 'x'],
  ])('%s in the base path %s has no service, and needs a prefix', async (path, basePath) => {
    expect((await plan({ [path]: 'A=1' }, { basePath, prefix: '' })).failures).toEqual([
      expect.stringContaining('set secrets.prefix'),
    ]);
    expect((await plan({ [path]: 'A=1' }, { basePath, prefix: 'p' })).values).toEqual({ 'p-A': '1' });
  });

  it('fails for no files and lists the environments, and warns of a name that is nearly right', async () => {
    expect(await plan({ [at('a', 'secrets.yml')]: 'a: 1', [at('b').replace('prod', 'dev')]: 'A=1' })).toMatchObject({
      warnings: [expect.stringContaining('is not read')],
      failures: [expect.stringMatching(/no files found.*the environments dev;/)],
    });
  });

  it('takes a linked file or folder for an error, not for a removed one', async () => {
    for (const link of [at('a'), 'a/deployment-configuration/profiles/prod', 'a/deployment-configuration']) {
      expect((await plan({}, { links: [link] })).failures).toEqual([expect.stringContaining('is a link')]);
    }
  });
});

describe('precedence', () => {
  it('YAML overrides .env, also a disabled key', async () => {
    expect(
      (await plan({ [at('a')]: 'A=env\nB=env\n#C=off', [at('a', 'secrets.yaml')]: 'A: yaml\nC: on' })).values,
    ).toEqual({ 'a-A': 'yaml', 'a-B': 'env', 'a-C': 'on' });
  });

  it('a broken YAML file does not uncover the values that it had overridden', async () => {
    const env = { [at('a')]: 'A=env\nB=env', [at('b')]: 'C=1' };
    expect((await plan({ ...env, [at('a', 'secrets.yaml')]: 'A: ENC[AES256_GCM,data:x]' })).values).toEqual({
      'a-B': 'env',
      'b-C': '1',
    });
    expect((await plan({ ...env, [at('a', 'secrets.yaml')]: 'A: "open' })).values).toEqual({ 'b-C': '1' });
  });
});

describe('under one prefix, a refused file', () => {
  it.each([
    ['secrets.env', 'KEY=x\noops', '#KEY=old'],
    ['secrets.env', 'export KEY=x\noops', 'KEY=y'],
    ['secrets.yaml', 'KEY: ENC[AES256_GCM,data:x]', 'KEY=y'],
    ['secrets.yaml', 'KEY: "open', '#KEY=old'],
  ])("%s with %j does not lose its secret to another service's %j", async (name, text, rival) => {
    const { values, failures } = await plan({ [at('a', name)]: text, [at('b')]: `${rival}\nFINE=1` }, { prefix: 'p' });
    expect([values, failures[1]]).toEqual([{ 'p-FINE': '1' }, expect.stringContaining('p-KEY: is held back')]);
  });
});

describe('names', () => {
  it.each([
    ['vault', 'idam', 'DB_PASSWORD', undefined, 'idam-DB_PASSWORD'],
    ['gcp-secret-manager', 'idam', 'db.hosts[0]', '-prod', 'idam-db_hosts_0_-prod'],
    ['aws-secrets-manager', 'a--b', 'x/y z', '', 'a-b-x_y_z'],
    ['azure-key-vault', 'idam', 'DB_PASSWORD', undefined, 'idam-DB-PASSWORD'],
    ['aws-parameter-store', 'idam', 'db.pool/size', 'unused', '/idam/prod/db_pool_size'],
    ['azure-app-configuration', 'idam', 'db.pool', 'unused', 'idam:prod:db.pool'],
  ])('%s: %s, %s and %s give %s', (store, prefix, key, suffix, name) => {
    expect(remoteName(store, prefix, key, { environment: 'prod', suffix })).toBe(name);
  });

  it.each([
    ['vault', { [at('a')]: 'x.y=1\nx_y=2\nfine=3' }],
    ['azure', { [at('a')]: 'KEY=1\nkey=2\nfine=3' }],
    ['vault', { [at('a')]: 'K=1\nfine=3', [at('b')]: 'K=2' }],
    ['vault', { [at('a')]: 'properties=1\nfine=3', [at('a', 'properties')]: 'x=2' }],
  ])('on %s, neither side of collision %# is written', async (provider, files) => {
    expect(await plan(files, { provider, prefix: 'p' })).toMatchObject({
      values: { 'p-fine': '3' },
      stores: [expect.any(String)],
      failures: [expect.stringContaining('gives the same name')],
    });
  });
});

describe('properties', () => {
  const files = { [at('a', 'properties')]: 'z=1\n10=2\n9=3', [at('b', 'properties')]: 'b="' };

  it('are one JSON secret with sorted keys, which is held back while one of its files is bad', async () => {
    expect((await plan(files)).values).toEqual({ 'a-properties': '{"10":"2","9":"3","z":"1"}' });
    expect((await plan(files, { prefix: 'shared' })).values).toEqual({});
  });

  it.each([
    ['vault', {}, 'vault', 'a-x_y'],
    ['gcp', {}, 'gcp-secret-manager', 'a-x_y'],
    ['gcp', { store: 'ParameterManager' }, 'gcp-parameter-manager', 'a-x_y'],
    ['aws', { parameterPath: '/my/path' }, 'aws-parameter-store', '/my/path/x_y'],
    ['azure', {}, 'azure-app-configuration', 'a:prod:x.y'],
  ])('on %s with %j go to %s', async (provider, configs, store, name) => {
    expect(
      await plan({ [at('a', 'properties')]: 'x.y=1' }, { provider, configs: { enabled: true, ...configs } }),
    ).toMatchObject({ stores: [store], values: { [name]: '1' } });
  });
});

describe("the stores' rules", () => {
  it.each([
    ['gcp-secret-manager', 'a', '', /empty/],
    ['gcp-secret-manager', 'caf\u00e9', 'x', /names/],
    ['gcp-secret-manager', 'a', '\u00e9'.repeat(32_769), /65536 bytes/],
    ['gcp-parameter-manager', 'a'.repeat(64), 'x', /names/],
    ['aws-secrets-manager', 'a', '', /empty/],
    ['aws-secrets-manager', 'a b[0]', 'x', /names/],
    ['aws-secrets-manager', 'a', 'x'.repeat(70_000), /65536 bytes/],
    ['aws-parameter-store', '/AWS-tools/prod/a', 'x', /names/],
    ['aws-parameter-store', '/a'.repeat(16), 'x', /names/],
    ['aws-parameter-store', '/a', 'x'.repeat(5000), /4096 bytes/],
    ['aws-parameter-store', '/a', '{{x}}', /\{\{/],
    ['azure-key-vault', 'a'.repeat(128), 'x', /names/],
    ['azure-key-vault', 'a', 'x'.repeat(26_000), /bytes/],
    ['azure-app-configuration', 'a:prod:100%', 'x', /names/],
    ['azure-app-configuration', 'a', 'x'.repeat(9900), /bytes/],
    ['vault', 'a', '\ud800', /Unicode/],
  ])('%s refuses case %#', (store, name, value, cause) => {
    expect(violation(store, name, value)).toMatch(cause);
  });

  it('a refused key does not stop its siblings', async () => {
    expect(await plan({ [at('a')]: 'EMPTY=\nFINE=1' }, { provider: 'gcp' })).toMatchObject({
      values: { 'a-FINE': '1' },
      failures: [`${at('a')}:1: a-EMPTY: GCP Secret Manager takes no empty value`],
    });
  });

  it('a source with too many keys is refused whole', () => {
    const secrets = Array.from({ length: maxKeys + 1 }, (_, index) => ({ prefix: 'p', key: `k${index}`, value: 'v' }));
    expect(planSync({ ...noContent, secrets }, targetOf('vault', { secrets: {} }))).toMatchObject({
      wanted: [],
      failures: [{ message: expect.stringContaining('25000') }],
    });
  });
});
