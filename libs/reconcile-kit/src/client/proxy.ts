import { matchesNoProxy } from './no-proxy.ts';

const loopback = ['localhost', '127.0.0.0/8', '::1'];

/**
 * The proxy that the environment names for an API server, chosen as kubectl chooses it: by the server's scheme, unless
 * NO_PROXY lists the server or it is on this machine.
 *
 * A pod never gets one. Administrators set HTTPS_PROXY there for the way out of the cluster, often with no NO_PROXY
 * entry for the API server, which such a proxy cannot reach.
 */
export function proxyFromEnvironment(server: URL, environment: NodeJS.ProcessEnv): string | undefined {
  if (environment.KUBERNETES_SERVICE_HOST) return undefined;
  const read = (name: string): string => [environment[name], environment[name.toLowerCase()]].find(Boolean) ?? '';
  const name = server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = read(name).trim();
  if (proxy === '' || matchesNoProxy(server, [...loopback, ...read('NO_PROXY').split(/[\s,]+/)])) return undefined;
  const url = proxy.includes('://') ? proxy : `http://${proxy}`;
  // The value can hold a password, so the message does not quote it.
  if (!URL.canParse(url)) throw new Error(`${name} is not a URL such as http://proxy.example.com:3128`);
  return url;
}
