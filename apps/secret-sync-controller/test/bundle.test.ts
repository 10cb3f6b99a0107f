// The built program, with no node_modules: the examples of the docs, and who it is to each store.
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { bundleApp, codeBlocks, eventually, runShellExamples, startBundle, workspaceRoot } from '@trimtab/testbed';
import { execa } from 'execa';
import { parseAllDocuments } from 'yaml';
import { SecretManagerConfig } from '../src/api/config.ts';
import { Application } from '../src/sources/kinds.ts';
import { startClouds } from './fixtures/clouds.ts';
import { encrypt, profile } from './fixtures/sops.ts';
import { containing, openCrd, ownNamespace, startWorld, SupabaseSource } from './fixtures/world.ts';
import { clientSecret, tenantId } from './stand-ins/azure.ts';
import { password, startGit } from './stand-ins/git.ts';
import { claimsOf } from './stand-ins/server.ts';

const appFolder = join(workspaceRoot, 'apps/secret-sync-controller');
const shopAccount = 'system:serviceaccount:team-shop:secret-sync';
let world, clouds, shop, platform, files, shell;

beforeAll(async () => {
  [world, clouds] = await Promise.all([startWorld([openCrd(Application, { status: false })]), startClouds()]);
  const { folder } = world.own(clouds);
  const at = (name) => join(folder.path, name);
  const built = await bundleApp('secret-sync-controller', at('built'));
  const ownToken = ['{}', '{"sub":"the controller","aud":["api://AzureADTokenExchange"]}', ''].map(btoa).join('.');
  folder.write({
    'bin/secret-sync-controller': `#!/bin/sh\nexec node ${built}/main.js "$@"\n`,
    'age.key': world.key.text,
    'vault.token': `${world.vault.token}\n`,
    'own/gcp.json': clouds.gcp.keyOf('controller@own.iam.test'),
    'own/azure-token': ownToken,
    'own/ca.pem': clouds.certificate,
  });
  chmodSync(at('bin/secret-sync-controller'), 0o755);
  shell = { PATH: `${at('bin')}:${process.env.PATH}`, KUBECONFIG: world.cluster.kubeconfig, KUBECACHEDIR: at('cache') };
  const program = world.own(
    startBundle(built, {
      ...clouds.settings,
      KUBECONFIG: world.kubeconfig,
      TRUSTED_NAMESPACES: 'platform',
      NODE_EXTRA_CA_CERTS: at('own/ca.pem'),
      AWS_EC2_METADATA_DISABLED: 'true',
      METADATA_SERVER_DETECTION: 'none',
      AWS_ACCESS_KEY_ID: 'CONTROLLERKEY',
      AWS_SECRET_ACCESS_KEY: 'test',
      GOOGLE_APPLICATION_CREDENTIALS: at('own/gcp.json'),
      AZURE_FEDERATED_TOKEN_FILE: at('own/azure-token'),
      AZURE_TENANT_ID: tenantId,
    }),
  );

  await program.get('/healthz');

  [shop, platform] = await Promise.all(['team-shop', 'platform'].map((namespace) => world.team({ namespace })));
  files = {
    [profile('shop')]: await encrypt('a.env', 'DB_PASSWORD=p#q\n', world.key),
    [profile('shop', 'application.properties')]: 'server.port=80',
  };
  await Promise.all([
    shop.commit(files),
    platform.commit(files),
    world.client.apply(kinds.ServiceAccount, { metadata: shop.ref('secret-sync') }),
  ]);
});

afterAll(() => world?.stop());

/** Applies a page's manifest with kubectl, which refuses an unknown field, and with the addresses of our servers. */
async function applyExample(page, name) {
  const { text } = codeBlocks(`docs/secrets/${page}.md`, 'yaml').find(
    (block) => parseAllDocuments(block.text)[0].toJS().metadata.name === name,
  );
  await world.cluster.apply(
    text
      .replace('https://vault.example.com', world.vault.address)
      .replace('https://shop.azconfig.io', clouds.azure.url),
  );
}
const principalsOf = ({ requests }, part) => [
  ...new Set(requests.filter(({ path, isLogin }) => !isLogin && path.includes(part)).map(({ principal }) => principal)),
];
const awsSecret = async (SecretId, region?) =>
  (await clouds.awsCall('secretsmanager.GetSecretValue', { SecretId }, region)).SecretString;
const gcpValue = (name) => atob(clouds.gcp.resources.get(name).versions.at(-1).payload.data);

describe('the page on the kind', () => {
  it('its example with profiles and its commands work', async () => {
    const [setUp, ...later] = codeBlocks('docs/secrets/config.md', 'sh');
    const options = { env: shell, cwd: clouds.folder.path };
    for (const name of ['sops-private-key', 'vault-token']) await world.client.delete(kinds.Secret, shop.ref(name));
    await runShellExamples([setUp], options);
    await applyExample('config', 'shop');
    await runShellExamples(later, options);
    await shop.expectStatus({ phase: 'Ready', lastHandledReconcileAt: expect.stringMatching(/^\d+$/) }, 'shop');
    expect(await world.vault.read('shop-DB_PASSWORD')).toEqual({ value: 'p#q' });
    await shop.remove('shop');
    for (const name of ['DB_PASSWORD', 'properties']) await world.vaultCall('DELETE', `secret/metadata/shop-${name}`);
  });

  it('its Argo CD and Supabase examples work', async () => {
    const git = world.own(await startGit());
    const revision = await git.commit('shop', files);
    await world.client.create(Application, {
      metadata: shop.ref('shop'),
      spec: { source: { repoURL: `${git.httpsUrl}/shop` } },
      status: { sync: { revision } },
    });
    await shop.secret('git', { password, 'ca.crt': git.certificate });
    await shop.secret('keys', { 'anon-key': 'anon' });
    await world.client.create(SupabaseSource, {
      metadata: { name: 'shop' },
      spec: { exportCredentialsTo: ['team-shop'] },
    });
    await world.client.patch(
      SupabaseSource,
      { name: 'shop' },
      { status: { credentialsSecretRef: shop.ref('keys'), exportedKeys: ['anon-key'] } },
      'status',
    );
    for (const name of ['from-argo', 'shop-keys'])
      await applyExample('config', name).then(() => shop.expectStatus({ phase: 'Ready' }, name));
    expect([await world.vault.read('argo-DB_PASSWORD'), await world.vault.read('shop-anon-key')]).toEqual([
      { value: 'p#q' },
      { value: 'anon' },
    ]);
  });
});

describe('check', () => {
  const check = (...args) =>
    execa('secret-sync-controller', args, {
      env: { ...shell, SOPS_AGE_KEY: '', XDG_CONFIG_HOME: clouds.folder.path },
      cwd: clouds.folder.path,
      reject: false,
    });

  it('prints what the page on files shows', async () => {
    clouds.folder.write({ 'files/.keep': '' });
    const examples = await runShellExamples(codeBlocks('docs/secrets/files.md'), {
      env: shell,
      cwd: join(clouds.folder.path, 'files'),
    });
    expect(examples.map(({ printed }) => printed)).toEqual(examples.map(({ shown }) => shown));
  });

  it('exits with 0 for warnings, 1 for an error and 2 for a mistake of use', async () => {
    clouds.folder.write({ [`checkout/${profile('shop')}`]: files[profile('shop')] });
    const prod = ['check', 'checkout', '--environment', 'prod'];
    expect(await check(...prod, '--key', 'age.key')).toMatchObject({
      exitCode: 0,
      stdout: 'vault  shop-DB_PASSWORD\n1 name, 0 warnings, 0 errors',
    });
    expect(await check(...prod)).toMatchObject({ exitCode: 1, stdout: containing('--key FILE') });
    expect(await check('check', 'missing', '--environment', 'prod')).toMatchObject({
      exitCode: 2,
      stderr: containing('missing'),
    });
    expect(await check(...prod, '--provider', 'ibm')).toMatchObject({ exitCode: 2, stderr: containing('provider') });
  });
});

describe('the page on stores: a config acts as its ServiceAccount', () => {
  it.concurrent('Vault, where the policy is enough to write, disable, restore and prune', async () => {
    const { vaultCall, cluster } = world;
    await vaultCall('POST', 'sys/auth/kubernetes', { type: 'kubernetes' });
    await vaultCall('POST', 'auth/kubernetes/config', {
      kubernetes_host: cluster.server,
      kubernetes_ca_cert: cluster.ca,
      token_reviewer_jwt: cluster.token,
      disable_local_ca_jwt: true,
    });
    await vaultCall('PUT', 'sys/policies/acl/shop', { policy: codeBlocks('docs/secrets/stores.md', 'hcl')[0].text });
    await vaultCall('POST', 'auth/kubernetes/role/shop', {
      bound_service_account_names: 'secret-sync',
      bound_service_account_namespaces: 'team-shop',
      audience: 'vault',
      token_policies: 'shop',
      token_ttl: 3,
    });
    await applyExample('stores', 'vault');
    await shop.expectStatus({ phase: 'Ready' }, 'vault');

    const { spec } = await shop.config('vault');
    await shop.configure({ ...spec, sourceRef: { name: 'changing' } }, 'vault');
    for (const text of ['A=1\nB=1', '#A=1\nB=2', 'A=3']) {
      const { revision } = await shop.commit({ [profile('shop')]: text }, { name: 'changing' });
      await shop.expectStatus({ phase: 'Ready', sourceRevision: revision }, 'vault');
    }
    expect(await Promise.all(['shop-A', 'shop-B', 'shop-DB_PASSWORD'].map(world.vault.read))).toEqual([
      { value: '3' },
      undefined,
      undefined,
    ]);
  });

  it.concurrent('AWS, where the policy names exactly the calls that are made', async () => {
    await applyExample('stores', 'aws');
    await shop.expectStatus({ phase: 'Ready', sync: { properties: { 'server.port': { exists: true } } } }, 'aws');
    expect(await awsSecret('shop-DB_PASSWORD')).toBe('p#q');
    expect(
      (await clouds.awsCall('AmazonSSM.GetParameter', { Name: '/shop/prod/server_port' })).Parameter,
    ).toMatchObject({ Value: '80', Type: 'String' });
    const login = clouds.aws.requests.find(({ body }) => body.includes('WebIdentityToken'));
    expect(login.authorization).toBeUndefined();
    expect(claimsOf(new URLSearchParams(login.body).get('WebIdentityToken'))).toMatchObject({
      sub: shopAccount,
      aud: ['sts.amazonaws.com'],
    });

    const calls = Object.entries({ secretsmanager: 'secrets-manager', ssm: 'parameter-store' }).flatMap(
      ([service, file]) =>
        [...readFileSync(join(appFolder, `src/stores/aws/${file}.ts`), 'utf8').matchAll(/client\s*\.(\w)(\w+)\(/g)].map(
          ([, first, rest]) => `${service}:${first.toUpperCase()}${rest}`,
        ),
    );
    const { Statement } = JSON.parse(codeBlocks('docs/secrets/stores.md', 'json')[0].text);
    expect(new Set(Statement.flatMap(({ Action }) => Action))).toEqual(new Set(calls));
  });

  it.concurrent('GCP', async () => {
    await applyExample('stores', 'gcp');
    await shop.expectStatus({ phase: 'Ready' }, 'gcp');
    expect(
      ['secrets/shop-DB_PASSWORD', 'locations/global/parameters/shop-server_port'].map((name) =>
        gcpValue(`projects/shop-prod/${name}`),
      ),
    ).toEqual(['p#q', '80']);
    expect(principalsOf(clouds.gcp, '/shop-prod/')).toEqual([
      `${shopAccount} as secrets@shop-prod.iam.gserviceaccount.com`,
    ]);
  });

  it.concurrent('Azure', async () => {
    await applyExample('stores', 'azure');
    await shop.expectStatus({ phase: 'Ready' }, 'azure');
    expect([
      clouds.azure.secrets.get('shop-db-password').versions[0].value,
      clouds.azure.settings.get('shop:prod:server.port').value,
    ]).toEqual(['p#q', '80']);
    expect(principalsOf(clouds.azure, '/shop')).toEqual([`${shopAccount} as 22222222-2222-2222-2222-222222222222`]);
  });
});

it('the config on the page on migrating adopts what is there, with no new version', async () => {
  const flux = await world.team({ namespace: 'flux-system' });
  await flux.commit({ [profile('microservices/idam')]: files[profile('shop')] });
  const Name = 'idam-DB_PASSWORD-prod';
  await clouds.awsCall(
    'secretsmanager.CreateSecret',
    { Name, SecretString: 'p#q', ClientRequestToken: crypto.randomUUID() },
    'us-east-1',
  );
  await applyExample('migrating', 'idam');
  await platform.expectStatus({ phase: 'Ready', secretsSynced: 1 }, 'idam');
  const { Tags, VersionIdsToStages } = await clouds.awsCall(
    'secretsmanager.DescribeSecret',
    { SecretId: Name },
    'us-east-1',
  );
  expect(Tags).toContainEqual({ Key: 'trimtab-owner', Value: 'default/platform/idam' });
  expect(Object.keys(VersionIdsToStages)).toHaveLength(1);
  expect(clouds.aws.requests.find(({ body }) => /Action=AssumeRole(&|$)/.test(body)).authorization).toContain(
    'CONTROLLERKEY',
  );
});

describe('two tenants', () => {
  const forbidden = { phase: 'Failed', reason: 'Forbidden', description: containing('TRUSTED_NAMESPACES') };
  async function expectOutcome(team, name, provider, status, more = {}) {
    await team.configure({ provider, secrets: { prefix: `${team.namespace}-${name}` }, ...more }, name);
    await team.expectStatus(status, name);
  }

  it.concurrent("only the trusted one may use the controller's own identity", async () => {
    const providers = {
      aws: { region: 'eu-west-1' },
      gcp: { projectId: 'own-identity' },
      azure: { vaultName: 'own', auth: { clientId: 'app' } },
    };
    for (const [name, provider] of Object.entries(providers)) {
      await expectOutcome(shop, `own-${name}`, { [name]: provider }, forbidden);
      await expectOutcome(platform, `own-${name}`, { [name]: provider }, { phase: 'Ready' });
    }
    expect([await awsSecret('platform-own-aws-DB_PASSWORD'), await awsSecret('team-shop-own-aws-DB_PASSWORD')]).toEqual(
      ['p#q', undefined],
    );
    expect(principalsOf(clouds.gcp, '/own-identity/')).toEqual(['controller@own.iam.test']);
    expect(principalsOf(clouds.azure, '-own-azure')).toEqual(['the controller as app']);
  });

  describe.each([
    ['roleless', { provider: { aws: { auth: { roleArn: null } } } }, 'serviceAccountRef needs roleArn'],
    ['hasty', { reconcileInterval: '1s' }, 'MIN_RECONCILE_INTERVAL_SECS'],
  ])('a config that is edited to be %s after a good sync, and then deleted,', (mistake, edit, cause) => {
    const auth = { roleArn: 'arn:aws:iam::123456789012:role/shop', serviceAccountRef: { name: 'secret-sync' } };
    const provider = { aws: { region: 'eu-west-1', auth } };
    const secretOf = (name) => awsSecret(`team-shop-${name}-DB_PASSWORD`);
    const change = (name, spec) => world.client.patch(SecretManagerConfig, shop.ref(name), { spec });
    const untilGone = (name) => eventually(async () => expect(await shop.config(name)).toBeUndefined());

    async function deleteRefused(name) {
      await expectOutcome(shop, name, provider, { phase: 'Ready' }, { deletionPolicy: 'Delete' });
      await change(name, edit);
      await world.client.delete(SecretManagerConfig, shop.ref(name));
      const description = await eventually(async () => {
        const config = await shop.config(name);
        if (config) expect(config.status.description).toContain('set spec.deletionPolicy to Retain');
        return config?.status.description;
      });
      const asController = clouds.aws.requests.filter(
        ({ authorization, body }) => authorization?.includes('CONTROLLERKEY') && body.includes(`team-shop-${name}-`),
      );
      expect([asController, await secretOf(name), description]).toEqual([[], 'p#q', containing(cause)]);
    }

    it.concurrent('deletes its secrets only once it is corrected', async () => {
      const name = `${mistake}-corrected`;
      await deleteRefused(name);
      await change(name, { provider, reconcileInterval: '1m' });
      await untilGone(name);
      expect(await secretOf(name)).toBeUndefined();
    });

    it.concurrent.each([
      ['retained', { deletionPolicy: 'Retain' }],
      ['suspended', { suspend: true }],
    ])('goes uncorrected, and leaves its secrets, once it is %s', async (wayOut, spec) => {
      const name = `${mistake}-${wayOut}`;
      await deleteRefused(name);
      await change(name, spec);
      await untilGone(name);
      expect(await secretOf(name)).toBe('p#q');
    });
  });

  it.concurrent("only the trusted one may use another namespace's Secret", async () => {
    const borrowing = (from) => ({ vault: { ...from.vault, auth: { tokenSecretRef: from.ref('vault-token') } } });
    await expectOutcome(shop, 'borrowed', borrowing(platform), forbidden);
    await expectOutcome(platform, 'borrowed', borrowing(shop), { phase: 'Ready' });
    expect(platform.proxy.requests).toEqual([]);
  });

  it.concurrent("not even the trusted one has the controller's token sent to an address of its choice", async () => {
    const configs = { enabled: true, appConfigEndpoint: platform.proxy.url };
    await expectOutcome(
      platform,
      'lure',
      { azure: { vaultName: 'own' } },
      { reason: 'Forbidden', description: containing('appConfigEndpoint') },
      { configs },
    );
    expect(platform.proxy.requests).toEqual([]);
  });

  it.concurrent("the controller's ServiceAccount is closed to an untrusted config beside it", async () => {
    const own = await world.team({ namespace: ownNamespace });
    await own.commit(files);
    const auth = { kubernetes: { role: 'any', serviceAccountRef: { name: 'trimtab-secret-sync-controller' } } };
    await expectOutcome(own, 'self', { vault: { ...own.vault, auth } }, forbidden);
  });

  it.concurrent('a token that is minted for Vault does not open the API server', async () => {
    const auth = { kubernetes: { role: 'none', serviceAccountRef: { name: 'secret-sync' } } };
    await expectOutcome(
      shop,
      'minted',
      { vault: { ...shop.vault, auth } },
      { phase: 'Retrying', description: containing('cannot log in') },
    );
    const { jwt: token } = JSON.parse(shop.proxy.requests.find(({ path }) => path.endsWith('/login')).body);
    expect(
      (await world.client.create(kinds.TokenReview, { metadata: {}, spec: { token } })).status.authenticated,
    ).not.toBe(true);
    await shop.remove('minted');
  });

  it.concurrent('either may use a Secret of its own, and a change to it takes effect', async () => {
    const provider = {
      azure: { vaultName: 'tenant', auth: { tenantId, clientId: 'app', secretRef: { name: 'azure' } } },
    };
    await shop.secret('azure', { 'client-secret': 'wrong' });
    await expectOutcome(shop, 'secret', provider, {
      reason: 'StoreUnavailable',
      description: containing('AADSTS7000215'),
    });
    await shop.secret('azure', { 'client-secret': clientSecret });
    await shop.expectStatus({ phase: 'Ready' }, 'secret');
  });
});

it('where a policy forbids automatic replication, status says so, and replicaLocations mends it', async () => {
  await shop.secret('gcp', { 'credentials.json': clouds.gcp.keyOf('shop@regional-only.iam.test') });
  const gcp = { projectId: 'regional-only', auth: { secretRef: { name: 'gcp' } } };
  await shop.configure({ provider: { gcp } });
  await shop.expectStatus({ description: containing('gcp.resourceLocations') });
  await shop.configure({ provider: { gcp: { ...gcp, replicaLocations: ['europe-west1'] } } });
  await eventually(() => expect(gcpValue('projects/regional-only/secrets/shop-DB_PASSWORD')).toBe('p#q'));
});
