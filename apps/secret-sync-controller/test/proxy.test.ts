// Each call that leaves the controller, behind a proxy and past it. Only the proxy can reach an exposed address,
// so a call that works has sent every one of its requests, logins included, through the proxy.
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { afterAll, beforeAll, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { ArchiveCache, archiveLimits } from '@trimtab/flux-sources';
import { loopbackCertificate, startArtifactServer, startOutboundProxy, startVault, tempFolder } from '@trimtab/testbed';
import { SecretData } from '@trimtab/reconcile-kit';
import { pino } from 'pino';
import { notifyOfDrift } from '../src/attachments/notify.ts';
import { checkOutFlux } from '../src/sources/flux.ts';
import { gitAccess } from '../src/sources/git-credentials.ts';
import { fetchCommit } from '../src/sources/git.ts';
import { connect } from '../src/stores/connect.ts';
import { vaultRequest } from '../src/stores/vault/client.ts';
import { clientSecret, startAzure, tenantId } from './stand-ins/azure.ts';
import { startGcp } from './stand-ins/gcp.ts';
import { password, startGit } from './stand-ins/git.ts';
import { listen } from './stand-ins/server.ts';

const folder = tempFolder('proxy');
const [tls, trusted] = [loopbackCertificate(), getCACertificates()];
const log = pino({ level: 'silent' });
const roleArn = 'arn:aws:iam::123456789012:role/shop';
const awsActions = [];
let proxy, vault, gcp, azure, aws, git, artifacts, servers;

/** Enough of STS, Secrets Manager and SSM to log in and find nothing. The contract suite has the rest, on moto. */
async function answerAsAws(request, response) {
  const action = request.headers['x-amz-target'] ?? new URLSearchParams(await text(request)).get('Action');
  awsActions.push(action);
  if (!action.startsWith('AssumeRole')) return response.end('{"SecretList":[],"Parameters":[]}');
  const keys = '<AccessKeyId>A</AccessKeyId><SecretAccessKey>B</SecretAccessKey><SessionToken>C</SessionToken>';
  const result = `<${action}Result><Credentials>${keys}</Credentials></${action}Result>`;
  response.end(`<${action}Response>${result}</${action}Response>`);
}

beforeAll(async () => {
  setDefaultCACertificates([tls.cert]);
  // Google's library prints a general warning for each impersonation.
  jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  servers = await Promise.all([
    ...[startOutboundProxy(), startVault(), startGcp(), startAzure(tls), startGit(), startArtifactServer()],
    listen((request, response) => void answerAsAws(request, response), tls),
  ]);
  [proxy, vault, gcp, azure, git, artifacts, aws] = servers;
  folder.write({ token: 'own', empty: '', 'source/a.env': 'A=1' });
  // The SDKs look at the process's variables too, and must neither overrule ours nor find the machine's identity.
  for (const name of Object.keys(process.env)) if (/^AWS_|_proxy$/i.test(name)) process.env[name] = '';
  Object.assign(process.env, {
    ...{ HTTPS_PROXY: proxy.url, HTTP_PROXY: proxy.url },
    ...{ AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' },
    ...{ AWS_CONFIG_FILE: join(folder.path, 'empty'), AWS_SHARED_CREDENTIALS_FILE: join(folder.path, 'empty') },
    ...{ AWS_WEB_IDENTITY_TOKEN_FILE: join(folder.path, 'token'), AWS_ROLE_ARN: roleArn },
  });
});

beforeEach(() => {
  awsActions.length = 0;
});

afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  setDefaultCACertificates(trusted);
  folder.remove();
});

function secretOf(values) {
  const data = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, btoa(value)]));
  return new SecretData({ metadata: { name: 'login' }, data });
}

async function expectEmptyStore(kind, spec, identity, settings) {
  const store = (await connect(kind, spec, identity, settings)).open({
    marks: { owner: 'cluster/team/config', environment: 'prod' },
    call: (_operation, send) => send(new AbortController().signal),
  });
  expect(await store.listOwned(() => false)).toEqual([]);
}

const awsCall = (kind, auth, identity, actions) => async (at, settings) => {
  process.env.AWS_ENDPOINT_URL = at(aws.url);
  const spec = { provider: { aws: { region: 'eu-west-1', auth } } };
  await expectEmptyStore(kind, spec, identity, { ...settings, AWS_ENDPOINT_URL: at(aws.url) });
  expect(awsActions).toEqual(actions);
};

const gcpCall = (kind) => async (at, settings) => {
  const auth = { audience: 'pool', serviceAccountEmail: 'shop@shop.iam.test' };
  const token = async () => `e30.${btoa('{"sub":"shop","aud":["pool"]}')}.`;
  const spec = { provider: { gcp: { projectId: 'shop', auth } } };
  await expectEmptyStore(kind, spec, { token }, { ...settings, GCP_ENDPOINT_URL: at(gcp.url) });
};

const azureCall = (kind) => async (at, settings) => {
  const url = at(azure.url);
  await expectEmptyStore(
    kind,
    {
      provider: { azure: { vaultName: 'shop', auth: { tenantId, clientId: 'app' } } },
      configs: { appConfigEndpoint: url },
    },
    { secret: secretOf({ 'client-secret': clientSecret }) },
    { ...settings, AZURE_AUTHORITY_HOST: url, AZURE_KEY_VAULT_URL: url },
  );
};

const calls = {
  async Vault(at, settings) {
    const provider = { address: at(vault.address), mount: 'secret', auth: { tokenSecretRef: { key: 'token' } } };
    const identity = { secret: secretOf({ token: vault.token }) };
    await expectEmptyStore('vault', { provider: { vault: provider } }, identity, settings);
  },
  async 'a Vault with a private certificate authority'(at, settings) {
    const own = loopbackCertificate();
    const server = await listen((_request, response) => response.end('{}'), own);
    servers.push(server);
    const ask = (caBundle) =>
      vaultRequest({ address: at(server.url), caBundle, proxy: settings }, { method: 'GET', path: 'any' });
    expect(await ask(own.cert)).toEqual({});
    await expect(ask(undefined)).rejects.toThrow('self-signed certificate');
  },
  'STS and Secrets Manager': awsCall('aws-secrets-manager', { roleArn }, { token: async () => 'jwt' }, [
    'AssumeRoleWithWebIdentity',
    'secretsmanager.ListSecrets',
  ]),
  "STS and SSM, with the controller's own identity": awsCall('aws-parameter-store', undefined, {}, [
    'AssumeRoleWithWebIdentity',
    'AmazonSSM.DescribeParameters',
  ]),
  'GCP Secret Manager': gcpCall('gcp-secret-manager'),
  'GCP Parameter Manager': gcpCall('gcp-parameter-manager'),
  'Azure Key Vault': azureCall('azure-key-vault'),
  'Azure App Configuration': azureCall('azure-app-configuration'),
  async Git(at, settings) {
    const name = crypto.randomUUID();
    const [url, commit] = [`${at(git.httpsUrl)}/${name}`, await git.commit(name, { 'a.env': 'A=1' })];
    const access = await gitAccess({ settings }, url, secretOf({ password, 'ca.crt': git.certificate }));
    expect((await fetchCommit(url, commit, access)).size).toBeGreaterThan(0);
  },
  async "Flux's artifacts"(at, settings) {
    const artifact = await artifacts.publish(join(folder.path, 'source'));
    const sources = { read: async () => ({ status: { artifact: { ...artifact, url: at(artifact.url) } } }) };
    const pass = {
      settings,
      sources,
      run: { log },
      metrics: { download: (get) => get() },
    };
    const checkout = await checkOutFlux(pass, 'GitRepository', { name: 'repo' });
    expect((await checkout.obtain(new ArchiveCache(2 ** 20), archiveLimits, 0)).size).toBe(artifact.size);
  },
  async "Flux's notifications"(at, settings) {
    const received = [];
    const flux = await listen((request, response) => (received.push(request.method), response.end()));
    servers.push(flux);
    const pass = {
      settings: { ...settings, FLUX_EVENTS_URL: at(flux.url) },
      config: { metadata: { name: 'config' }, spec: { diffDiscovery: true, sourceRef: { kind: 'GitRepository' } } },
      run: {
        log,
        event() {},
        now: () => new Date(),
        signal: new AbortController().signal,
        status: { attachments: [{ kind: 'Alert' }] },
      },
      manager: {},
    };
    await notifyOfDrift(pass, 'DriftDetected', ['a']);
    expect(received).toEqual(['POST']);
  },
};

describe.each(Object.entries(calls))('a call to %s', (_, call) => {
  it('goes through the proxy', async () => {
    let exposed;
    const at = (url) => (exposed = proxy.expose(url));
    await call(at, { https_proxy: proxy.url, HTTP_PROXY: proxy.url, NO_PROXY: '127.0.0.1' });
    expect(proxy.passed).toContainEqual(expect.stringContaining(new URL(exposed).host));
  });

  it.each([
    ['that NO_PROXY lists', { no_proxy: 'corp.test,127.0.0.0/8' }],
    ['inside the cluster', { KUBERNETES_SERVICE_HOST: '10.96.0.1' }],
  ])('goes direct to an address %s', async (_, exception) => {
    const before = [...proxy.passed];
    await call((url) => url, { HTTPS_PROXY: proxy.url, http_proxy: proxy.url, ...exception });
    expect(proxy.passed).toEqual(before);
  });
});

it('a Vault that the proxy refuses is reported with the proxy as a suspect, and without its password', async () => {
  const server = { address: aws.url, proxy: { HTTPS_PROXY: proxy.url } };
  await expect(vaultRequest(server, { method: 'GET', path: 'any' })).rejects.toMatchObject({
    message: `cannot reach Vault at ${aws.url} (through the outbound proxy): Proxy response (403) !== 200 when HTTP Tunneling`,
  });
});

it.each(['STS and Secrets Manager', 'GCP Secret Manager', 'Azure Key Vault'])(
  "a call to %s that the proxy refuses is reported without the proxy's password",
  async (name) => {
    const unexposed = () => 'https://127.0.0.1:1';
    const error = await calls[name](unexposed, { HTTPS_PROXY: `${proxy.url}\n` }).catch((error) => error);
    expect(error.message).toContain('403 Forbidden');
    expect(`${error.message} ${error.stack}`).not.toContain(new URL(proxy.url).password);
  },
);
