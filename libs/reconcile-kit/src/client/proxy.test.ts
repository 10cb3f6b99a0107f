import { expect, it } from '@jest/globals';
import { proxyFromEnvironment } from './proxy.ts';

const proxy = 'http://proxy.test:3128';
const chosen = (server, environment) => proxyFromEnvironment(new URL(server), environment);

it.each([
  ['https://api.test', { HTTPS_PROXY: proxy, https_proxy: 'http://other.test' }],
  ['https://api.test', { HTTPS_PROXY: '', https_proxy: 'proxy.test:3128' }],
  ['http://api.test', { HTTP_PROXY: proxy, HTTPS_PROXY: 'http://other.test' }],
  ['https://api.test:6443', { HTTPS_PROXY: proxy, NO_PROXY: 'pi.test,,api.test:443,192.0.2.0/24' }],
  ['https://192.0.3.1', { HTTPS_PROXY: proxy, NO_PROXY: '192.0.2.0/24,2001:db8::/32,not/a/range' }],
])('%s is reached through the proxy of %j', (server, environment) => {
  expect(chosen(server, environment)).toBe(proxy);
});

it.each([
  ['https://api.test', { NO_PROXY: '*' }],
  ['https://api.test', { no_proxy: 'a.test, API.test' }],
  ['https://api.cluster.test:6443', { NO_PROXY: '.cluster.test:6443' }],
  ['https://192.0.2.1', { NO_PROXY: '192.0.2.0/24' }],
  ['https://[2001:db8::1]:6443', { NO_PROXY: '2001:db8::/32' }],
  ['https://[2001:db8::1]:6443', { NO_PROXY: '[2001:db8:0::1]:6443' }],
  ['https://localhost:6443', {}],
  ['https://127.0.0.1:6443', {}],
  ['https://[::1]:6443', {}],
  ['http://api.test', {}],
  ['https://10.96.0.1', { KUBERNETES_SERVICE_HOST: '10.96.0.1' }],
  ['https://kubernetes.default.svc', { KUBERNETES_SERVICE_HOST: '10.96.0.1' }],
])('%s is reached directly, though HTTPS_PROXY is set, with %j', (server, environment) => {
  expect(chosen(server, { HTTPS_PROXY: proxy, ...environment })).toBeUndefined();
});

it('a proxy that is no URL is refused by name, and not quoted', () => {
  const choose = () => chosen('https://api.test', { HTTPS_PROXY: 'http://me:hunter2@proxy.test:port' });
  expect(choose).toThrow('HTTPS_PROXY is not a URL');
  expect(choose).not.toThrow('hunter2');
});
