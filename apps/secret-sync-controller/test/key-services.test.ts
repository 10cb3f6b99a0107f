// The real sops encrypts with real Vault and with moto. For GCP and Azure, a stand-in is given the data key of an age file.
// The tests run one by one: once any test has ended, Jest refuses the `import()` by which the app loads a cloud's SDK.
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { FaultProxy, tempFolder } from '@trimtab/testbed';
import { execa } from 'execa';
import { check } from '../src/check/check.ts';
import { startClouds } from './fixtures/clouds.ts';
import { encrypt, sops } from './fixtures/sops.ts';
import { containing, startWorld } from './fixtures/world.ts';
import { clientSecret, tenantId } from './stand-ins/azure.ts';

let world, clouds, env, arn, transitUrl;
const folder = tempFolder('kms');

beforeAll(async () => {
  [world, clouds] = await Promise.all([startWorld(), startClouds()]);
  world.own(clouds);
  await world.startApp(clouds.settings);
  await world.vaultCall('POST', 'sys/mounts/sops', { type: 'transit' });
  await world.vaultCall('POST', 'sops/keys/shop', {});
  transitUrl = `${world.vault.address}/v1/sops/keys/shop`;
  arn = (await clouds.awsCall('TrentService.CreateKey', {})).KeyMetadata.Arn;
  env = {
    ...{ VAULT_TOKEN: world.vault.token, AWS_ENDPOINT_URL: clouds.aws.url, AWS_EC2_METADATA_DISABLED: 'true' },
    ...{ AWS_ACCESS_KEY_ID: 'test', AWS_SECRET_ACCESS_KEY: 'test' },
  };
  folder.write({ 'age.key': world.key.text });
});

afterAll(() => world?.stop().finally(folder.remove));

const sealed = (name, text, ...flags) => sops(['encrypt', '--filename-override', name, ...flags], text, { env });
const secrets = { environment: undefined, files: [{ path: '*' }] };
const awsLogin = { auth: { secretRef: { name: 'aws' } } };

async function teamWith(decryptionFor, options = { key: null }) {
  const team = await world.team(options);
  const transit = world.own(await FaultProxy.start(world.vault.address));
  await team.secret('aws', { 'access-key-id': 'test', 'secret-access-key': 'test' });
  await team.configure({ secrets, decryption: decryptionFor({ address: transit.url, auth: team.vault.auth }) });
  return { team, transit };
}

it('Vault transit is asked once for each file that changes, and again after an outage', async () => {
  const { team, transit } = await teamWith((vault) => ({ vault }));
  const [a, b, changed] = await Promise.all(
    ['A=1\n', 'B=2\n', 'B=3\n'].map((text) => sealed('a.env', text, '--hc-vault-transit', transitUrl)),
  );
  await team.sync({ 'a.env': a, 'b.env': b });
  await team.reconcileNow({ phase: 'Ready' });
  expect(transit.requests).toHaveLength(2);

  transit.intercept = () => ({ status: 503, body: '{"errors":["Vault is sealed"]}' });
  const waiting = { phase: 'PartialFailure', decryptionStatus: 'TransientFailure', description: containing('sealed') };
  await team.sync({ 'a.env': a, 'b.env': changed }, waiting);
  transit.intercept = undefined;
  await team.expectStatus({ phase: 'Ready', decryptionStatus: 'Success' });
  expect(await team.stored()).toEqual({ 'a-A': '1', 'b-B': '3' });
});

it("a file's metadata sends the token to no other address or path", async () => {
  const { team, transit } = await teamWith((vault) => ({ vault }));
  const decoy = world.own(await FaultProxy.start(world.vault.address));
  const file = await sealed('a.yaml', 'a: b', '--hc-vault-transit', transitUrl);
  const failures = [{ message: containing('mounts does not list') }, { message: containing('damaged entry') }];
  await team.sync(
    {
      'address.yaml': file.replace(world.vault.address, decoy.url),
      'engine.yaml': file.replace('engine_path: sops', 'engine_path: secret/data'),
      'key.yaml': file.replace('key_name: shop', 'key_name: ../../sys/seal'),
    },
    { phase: 'PartialFailure', secretsSynced: 1, failures },
  );
  expect([decoy.requests, transit.requests.map(({ path }) => path)]).toEqual([[], ['/v1/sops/decrypt/shop']]);
});

it('AWS KMS opens a file with a role and an encryption context, and only with that context', async () => {
  const { team } = await teamWith(() => ({ aws: awsLogin }));
  const flags = ['--kms', `${arn}+arn:aws:iam::123456789012:role/sops`, '--encryption-context', 'team:shop'];
  const [yaml, json] = await Promise.all([sealed('a.yaml', 'A: x', ...flags), sealed('b.json', '{"B":"y"}', ...flags)]);
  expect(yaml).toContain('role/sops');
  await team.sync({ 'a.yaml': yaml, 'b.json': json });
  expect(await team.stored()).toEqual({ 'a-A': 'x', 'b-B': 'y' });
  await team.sync(
    { 'a.yaml': yaml.replace('team: shop', 'team: mail') },
    { phase: 'Retrying', description: containing('InvalidCiphertext') },
  );
  await team.remove();
});

it('key groups combine a private key with key services, and a missing one is named', async () => {
  const groups = [{ age: [world.key.recipient] }, { kms: [{ arn }] }, { hc_vault: [transitUrl] }];
  folder.write({ 'rules.yaml': JSON.stringify({ creation_rules: [{ key_groups: groups }] }) });
  const file = await sops(
    ['--config', `${folder.path}/rules.yaml`, 'encrypt', '--filename-override', 'a.json'],
    '{"A":"x"}',
    { env },
  );
  const { team } = await teamWith((vault) => ({ vault }), {});
  await team.sync(
    { 'a.json': file },
    { phase: 'Failed', description: containing('needs AWS KMS (spec.decryption.aws); 2 of the 3') },
  );
  await team.configure({
    secrets,
    decryption: { aws: awsLogin, vault: { address: world.vault.address, auth: team.vault.auth } },
  });
  await team.expectStatus({ phase: 'Ready' });
  expect(await team.stored()).toEqual({ 'a-A': 'x' });
});

it("an untrusted namespace cannot decrypt with the controller's identity", async () => {
  const { team } = await teamWith(() => ({ aws: {} }));
  await team.commit({ 'a.env': 'A=1' });
  await team.expectStatus({ reason: 'Forbidden', description: containing('TRUSTED_NAMESPACES') });
});

it('GCP KMS and Key Vault open files, and no Key Vault but the named one is asked', async () => {
  const {
    sops: { age, ...metadata },
    ...values
  } = JSON.parse(await encrypt('a.json', '{"A":"x"}', world.key));
  const { stdout } = await execa('age', ['-d', '-i', `${folder.path}/age.key`], {
    input: age[0].enc,
    encoding: 'buffer',
    stripFinalNewline: false,
  });
  clouds.gcp.wrapped.set('AAAA', Buffer.from(stdout).toString('base64'));
  clouds.azure.wrapped.set('AAAA', Buffer.from(stdout).toString('base64url'));
  const fileFor = (field, entry) =>
    JSON.stringify({ ...values, sops: { ...metadata, [field]: [{ ...entry, enc: 'AAAA' }] } });
  const inVault = (name) =>
    fileFor('azure_kv', { vault_url: `https://${name}.vault.azure.net`, name: 'sops', version: 'abc' });
  const { team } = await teamWith(() => ({
    gcp: { auth: { secretRef: { name: 'clouds' } } },
    azure: { vaultName: 'shop', auth: { tenantId, clientId: 'app', secretRef: { name: 'clouds' } } },
  }));
  await team.secret('clouds', {
    'credentials.json': clouds.gcp.keyOf('sync@shop.iam.test'),
    'client-secret': clientSecret,
  });
  const gcp = fileFor('gcp_kms', { resource_id: 'projects/shop/locations/global/keyRings/sops/cryptoKeys/key' });
  await team.sync(
    { 'gcp.json': gcp, 'azure.json': inVault('shop'), 'other.json': inVault('other') },
    { phase: 'PartialFailure', failures: [{ file: 'other.json', message: containing('another Key Vault') }] },
  );
  expect(await team.stored()).toEqual({ 'gcp-A': 'x', 'azure-A': 'x' });
});

it("check --kms opens files through the user's own sops", async () => {
  const files = { 'a.env': 'A=1\n', 'b.yaml': 'B: x', 'c.ini': 'C=1', 'd.key': 'text' };
  for (const [name, text] of Object.entries(files))
    folder.write({ [`repo/${name}`]: await sealed(name, text, '--hc-vault-transit', transitUrl) });
  const run = (...args) =>
    check(['check', `${folder.path}/repo`, '--files=*', ...args], { SOPS_AGE_KEY: world.key.text, ...env });
  expect((await run()).exitCode).toBe(1);
  expect((await run('--kms')).output).toBe(
    'vault  a-A\nvault  b-B\nvault  c-C\nvault  d\n4 names, 0 warnings, 0 errors',
  );
});
