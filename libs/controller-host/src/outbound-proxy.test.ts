import dns from 'node:dns/promises';
import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import * as fc from 'fast-check';
import { proxyEnvironment, proxyFor, proxySettings } from './outbound-proxy.ts';
import { readSettings } from './settings.ts';

const proxy = 'http://proxy.test:3128';
const both = { HTTPS_PROXY: proxy, HTTP_PROXY: proxy };
const inPod = { ...both, KUBERNETES_SERVICE_HOST: '10.96.0.1' };
const routeOf = async (url, env) => (await proxyFor(url, readSettings(proxySettings, env))) ?? 'direct';

beforeEach(() => {
  jest.spyOn(dns, 'lookup').mockImplementation(async (name) => {
    if (name !== 'vault.secrets.svc.cluster.local.') throw new Error('ENOTFOUND');
    return { address: '10.96.0.9', family: 4 };
  });
});
afterEach(() => jest.restoreAllMocks());

it.each([
  ['https://a.test', { HTTPS_PROXY: proxy }, proxy],
  ['https://a.test', { https_proxy: proxy, HTTPS_PROXY: '' }, proxy],
  ['https://a.test', { HTTPS_PROXY: 'proxy.test:3128' }, proxy],
  ['https://a.test', { HTTP_PROXY: proxy }, 'direct'],
  ['https://a.test', { HTTPS_PROXY: 'socks5://proxy.test' }, 'direct'],
  ['http://a.test', { http_proxy: proxy }, proxy],
  ['http://a.test', { HTTPS_PROXY: proxy }, 'direct'],
  ['http://a.test', { ...both, NO_PROXY: 'b.test', no_proxy: 'a.test' }, 'direct'],
])('%s with %j goes %s', async (url, env, route) => {
  expect(await routeOf(url, env)).toBe(route);
});

it('refuses a proxy that is no URL, without showing its password', () => {
  expect(() => readSettings(proxySettings, { HTTPS_PROXY: 'http://me:hunter#2@proxy.test' })).toThrow(
    /^Bad setting. HTTPS_PROXY: must be a URL such as http:..proxy.example.com:3128$/,
  );
});

describe('NO_PROXY', () => {
  it.each([
    ['corp.test', 'https://vault.corp.test', 'https://notcorp.test'],
    ['.corp.test', 'https://corp.test', 'https://corp.test.evil.test'],
    ['*.Corp.Test', 'https://a.b.corp.test.', 'https://test'],
    ['x.test, corp.test:443', 'https://corp.test', 'https://corp.test:8200'],
    ['*:8200', 'https://a.test:8200', 'https://a.test'],
    ['192.0.2.0/25', 'https://192.0.2.127', 'https://192.0.2.128'],
    ['192.0.2.1-192.0.2.9', 'https://192.0.2.9', 'https://192.0.2.10'],
    ['192.0.2.1:80,2.1', 'http://192.0.2.1', 'https://192.0.2.1'],
    ['2001:db8::/64', 'https://[2001:db8::5]', 'https://[2001:db8:1::5]'],
    ['2001:0db8::1', 'https://[2001:db8::1]', 'https://[2001:db8::2]'],
    ['[::1]:8200', 'https://[::1]:8200', 'https://[::1]'],
    ['192.0.2.0/,192.0.2.0/99,a.test', 'https://a.test', 'https://192.0.2.0'],
  ])('%s covers %s, and not %s', async (NO_PROXY, covered, other) => {
    const env = { ...both, NO_PROXY };
    expect([await routeOf(covered, env), await routeOf(other, env)]).toEqual(['direct', proxy]);
  });

  it('is read past any entry that makes no sense', async () => {
    const nonsense = fc.string({ unit: fc.constantFrom(...'019a.:/-[]*%, ') });
    const hosts = fc.oneof(
      fc.domain(),
      fc.ipV4(),
      fc.ipV6().map((address) => `[${address}]`),
    );
    await fc.assert(
      fc.asyncProperty(nonsense, hosts, async (entry, host) => {
        expect(await routeOf(`https://${host}`, { ...both, NO_PROXY: `${entry},${host}` })).toBe('direct');
      }),
      { seed: 12 },
    );
  });
});

describe('in a pod', () => {
  it.each([
    'http://source-controller.flux-system.svc.cluster.local./archive.tar.gz',
    'http://source-controller.flux-system.svc.corp.internal.',
    'https://vault.secrets.svc:8200',
    'https://vault-0.vault-internal.secrets.svc.corp.internal',
    'https://vault.secrets:8200',
    'https://vault:8200',
    'http://127.0.0.1:8200',
    'http://10.0.3.7:4318',
    'https://[fd00:10:96::1]',
  ])('%s is direct although NO_PROXY does not list it', async (url) => {
    expect([await routeOf(url, inPod), await routeOf(url, both)]).toEqual(['direct', proxy]);
  });

  it.each(['https://github.com', 'https://vault.example.com', 'https://svc.example.com', 'https://[2001:db8::1]'])(
    '%s goes through the proxy',
    async (url) => {
      expect(await routeOf(url, inPod)).toBe(proxy);
    },
  );

  it('another program is told of the same exceptions', async () => {
    const settings = readSettings(proxySettings, { ...inPod, NO_PROXY: 'corp.test' });
    const { no_proxy, ...proxies } = await proxyEnvironment(settings, 'http://vault.secrets:9000');
    expect(proxies).toEqual({ https_proxy: proxy, http_proxy: proxy });
    expect(no_proxy.split(',')).toEqual(expect.arrayContaining(['corp.test', '.svc', '10.0.0.0/8', 'vault.secrets']));
    expect((await proxyEnvironment(settings, 'https://github.com')).no_proxy).not.toContain('github');
    expect(await proxyEnvironment({ NO_PROXY: 'corp.test' })).toEqual({});
  });
});
