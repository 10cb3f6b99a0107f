// A real provider, an API server that trusts it, and a browser.
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { eventually, loopbackCertificate, reservePort, tempFolder } from '@trimtab/testbed';
import { launchBrowser, newPage, startConsole, violationsOn } from '@trimtab/testbed/console';
import Provider from 'oidc-provider';
import { project, startStage } from './stage.ts';

const files = tempFolder('oidc');
const tls = loopbackCertificate();
const server = createServer(tls);
const consoles = {};
const grants: { type: string; idToken: string }[] = [];
let stage, browser, team;

/** Stands in for the provider's own login page, which would load a font from the internet. */
async function signInAsDana(provider, request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: 'dana', clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  await provider.interactionFinished(request, response, {
    login: { accountId: 'dana' },
    consent: { grantId: await grant.save() },
  });
}

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `https://127.0.0.1:${server.address().port}`;
  const ports = { trimtab: await reservePort(), stranger: await reservePort() };
  // Another host than the provider's, so that the browser really comes back from another site.
  const urlOf = (id) => `http://localhost:${ports[id].port}`;
  const provider = new Provider(issuer, {
    clients: Object.keys(ports).map((id) => ({
      client_id: id,
      client_secret: 'a secret of the test',
      redirect_uris: [`${urlOf(id)}/login/callback`],
      grant_types: ['authorization_code', 'refresh_token'],
    })),
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
    rotateRefreshToken: true,
    // The console renews a token 30 s before its end, so this one is due almost at once.
    ttl: {
      IdToken: 33,
      ...Object.fromEntries(
        ['AccessToken', 'Grant', 'Interaction', 'RefreshToken', 'Session'].map((name) => [name, 600]),
      ),
    },
  });
  provider.on('grant.success', ({ oidc, body }) =>
    grants.push({ type: oidc.params.grant_type, idToken: body.id_token }),
  );
  const serve = provider.callback();
  server.on('request', (request, response) =>
    request.url.startsWith('/interaction/') ? signInAsDana(provider, request, response) : serve(request, response),
  );

  files.write({ 'provider.crt': tls.cert });
  const ca = join(files.path, 'provider.crt');
  const flags = { 'issuer-url': issuer, 'client-id': 'trimtab', 'ca-file': ca, 'username-prefix': 'oidc:' };
  stage = await startStage({ apiServerFlags: Object.entries(flags).map(([name, value]) => `--oidc-${name}=${value}`) });
  team = await stage.team(['*'], { kind: 'User', name: 'oidc:dana' });
  await stage.put(project(team.namespace, 'shop'));
  for (const [id, { port, release }] of Object.entries(ports)) {
    const started = await startConsole({
      ...{ ...stage.settings, PORT: String(port), PUBLIC_URL: urlOf(id), NAMESPACES: `default,${team.namespace}` },
      ...{
        OIDC_ISSUER: issuer,
        OIDC_CLIENT_ID: id,
        OIDC_CLIENT_SECRET: 'a secret of the test',
        OIDC_PARAMETERS: 'prompt=consent',
        OIDC_CLIENT_AUTH: id === 'trimtab' ? 'basic' : 'post',
        NODE_EXTRA_CA_CERTS: ca,
      },
    });
    consoles[id] = { ...started, url: urlOf(id), release };
  }
  browser = await launchBrowser();
});
afterAll(async () => {
  const stopping = Object.values(consoles).map(({ stop, release }) => stop().finally(release));
  await Promise.all([browser?.close(), stage?.stop(), ...stopping]);
  server.close().closeAllConnections();
  files.remove();
});

const open = (id = 'trimtab') => newPage(browser, { baseURL: consoles[id].url, ignoreHTTPSErrors: true });
const signIn = (page) => page.getByRole('link', { name: "Sign in with your company's account" }).click();

it('signs in, returns to the view that was asked for, renews its token, and shows the browser no token', async () => {
  const page = await open();
  const urls: string[] = [];
  page.on('request', (request) => urls.push(request.url()));
  await page.goto('/projects?find=sho');
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  expect(await violationsOn(page)).toEqual([]);
  await signIn(page);

  await page.getByRole('link', { name: 'shop' }).waitFor();
  expect(page.url()).toBe(`${consoles.trimtab.url}/projects?find=sho`);
  expect(await page.getByRole('banner').innerText()).toContain('oidc:dana');

  // The second renewal shows that the refresh token, which the provider replaces each time, was kept.
  const before = grants.length;
  const poke = async () => {
    const answer = await page.request.get(`/api/objects/SupabaseProject?namespace=${team.namespace}&name=shop`);
    expect(answer.status()).toBe(200);
    expect(grants.slice(before).filter(({ type }) => type === 'refresh_token').length).toBeGreaterThan(1);
  };
  await eventually(poke, { intervalMs: 1000 });

  const stored = await page.evaluate('JSON.stringify([localStorage, sessionStorage, document.cookie])');
  const seen = JSON.stringify([stored, urls, await page.context().cookies(), consoles.trimtab.output()]);
  for (const { idToken } of grants) expect(seen).not.toContain(idToken.slice(-40));

  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  expect(page.faults).toEqual([]);
});

it('says so if the API server does not take the client id', async () => {
  const page = await open('stranger');
  await page.goto('/');
  await signIn(page);
  expect(await page.getByRole('alert').innerText()).toContain('It must trust the issuer and the client id');
});

it('takes no answer of the provider that this browser did not ask for', async () => {
  const page = await open();
  await page.goto('/login/callback?code=planted&state=planted');
  expect(await page.getByRole('alert').innerText()).toContain('was not begun in this browser');
});

it.each(['//evil.example', '/\\evil.example', 'https://evil.example'])('does not go on to %s', async (next) => {
  const page = await open();
  await page.goto(`/login/oidc?next=${encodeURIComponent(next)}`);
  await page.getByRole('heading', { name: 'Overview' }).waitFor();
  expect(page.url()).toBe(`${consoles.trimtab.url}/`);
});
