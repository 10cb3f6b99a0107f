import { LRUCache } from 'lru-cache';
import { Agent, ProxyAgent, type Dispatcher } from 'undici';
import { proxyFor, type ProxySettings } from './outbound-proxy.ts';

interface DispatcherOptions extends Pick<Agent.Options, 'headersTimeout' | 'bodyTimeout' | 'maxResponseSize'> {
  /** A private certificate authority of the server, as PEM. */
  readonly ca?: string;
}

const dispatchers = new LRUCache<string, Dispatcher, DispatcherOptions & { proxy?: string }>({
  max: 100,
  memoMethod: (_key, _stale, { context: { proxy, ca, ...limits } }) =>
    proxy === undefined
      ? new Agent({ ...limits, connect: { ca } })
      : new ProxyAgent({ ...limits, uri: proxy, requestTls: { ca } }),
  dispose: (dispatcher) => void dispatcher.close(),
});

/** undici's connections to an address: through the outbound proxy, if that applies to it. Equal callers share them. */
export async function dispatcherFor(
  address: string,
  settings: ProxySettings,
  options: DispatcherOptions = {},
): Promise<Dispatcher> {
  const context = { ...options, proxy: await proxyFor(address, settings) };
  return dispatchers.memo(JSON.stringify(context), { context });
}
