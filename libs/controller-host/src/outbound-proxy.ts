// Every HTTP client reads HTTPS_PROXY and NO_PROXY in a way of its own, if at all, and most know no CIDR ranges.
// So the choice between the proxy and a direct connection is made here, and the clients are told the result.
import dns from 'node:dns/promises';
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent, type AgentOptions } from 'node:https';
import { isIP } from 'node:net';
import { matchesNoProxy } from '@trimtab/reconcile-kit';
import { z } from 'zod';

/** As in curl and Go, the scheme may be left out. */
const proxyUrl = z
  .string()
  .transform((text) => (text.includes('://') ? text : `http://${text}`))
  .refine((url) => URL.canParse(url), 'must be a URL such as http://proxy.example.com:3128')
  .optional();

export const proxySettings = z.object({
  HTTPS_PROXY: proxyUrl,
  https_proxy: proxyUrl,
  HTTP_PROXY: proxyUrl,
  http_proxy: proxyUrl,
  NO_PROXY: z.string().optional(),
  no_proxy: z.string().optional(),
  /** The kubelet sets it in every pod. */
  KUBERNETES_SERVICE_HOST: z.string().optional(),
});

export type ProxySettings = z.infer<typeof proxySettings>;

/** A proxy stands outside the cluster, so it cannot reach a pod's loopback, its node, other pods or Services. */
const clusterAddresses = [
  ...['localhost', '.svc', '.cluster.local'],
  ...['127.0.0.0/8', '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', '169.254.0.0/16'],
  ...['::1', 'fc00::/7', 'fe80::/10'],
];

/** Without the brackets of an IPv6 address, or the final dot of a fully qualified name. */
const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$|\.$/g, '');

function noProxyList({ NO_PROXY, no_proxy, KUBERNETES_SERVICE_HOST }: ProxySettings): string[] {
  const listed = [NO_PROXY, no_proxy].flatMap((list) => list?.split(/[\s,]+/) ?? []).filter(Boolean);
  return KUBERNETES_SERVICE_HOST === undefined ? listed : [...listed, ...clusterAddresses];
}

/** Whether a pod's DNS would take this host for a Service: `NAME`, `NAME.NAMESPACE`, or one with `.svc` after that. */
async function isServiceName(host: string): Promise<boolean> {
  if (isIP(host) !== 0) return false;
  const labels = host.split('.');
  if (labels.length !== 2) return labels.length === 1 || labels.slice(2, 4).includes('svc');
  // Only DNS can tell `vault.vault` from `github.com`. The final dot keeps the question inside the cluster.
  return dns.lookup(`${host}.svc.cluster.local.`).then(
    () => true,
    () => false,
  );
}

async function isDirect(url: URL, settings: ProxySettings): Promise<boolean> {
  if (matchesNoProxy(url, noProxyList(settings))) return true;
  return settings.KUBERNETES_SERVICE_HOST !== undefined && isServiceName(hostOf(url));
}

function proxyOfScheme(protocol: string, settings: ProxySettings): string | undefined {
  const { HTTPS_PROXY, https_proxy, HTTP_PROXY, http_proxy } = settings;
  return protocol === 'https:' ? (HTTPS_PROXY ?? https_proxy) : (HTTP_PROXY ?? http_proxy);
}

/** The URL of the proxy for a request, or `undefined` if the request goes direct. Node cannot speak to a SOCKS proxy. */
export async function proxyFor(address: string | URL, settings: ProxySettings): Promise<string | undefined> {
  const url = new URL(address);
  const proxy = proxyOfScheme(url.protocol, settings);
  return proxy !== undefined && /^https?:/.test(proxy) && !(await isDirect(url, settings)) ? proxy : undefined;
}

/** Whether a proxy is set for this address's scheme. If none is, a client can keep its own agent. */
export function hasProxy(address: string | URL, settings: ProxySettings): boolean {
  return proxyOfScheme(new URL(address).protocol, settings) !== undefined;
}

const withoutLogins = (text: string): string => text.replace(/(?<=:\/\/)[^\s/]*@/g, '');

/** When a tunnel fails, Node quotes the proxy's URL with its password, and an SDK's error ends up in a tenant's status. */
class RedactingHttpsAgent extends HttpsAgent {
  override createConnection(
    ...[options, done]: Parameters<HttpsAgent['createConnection']>
  ): ReturnType<HttpsAgent['createConnection']> {
    return super.createConnection(options, (error, socket) => {
      if (error) [error.message, error.stack] = [withoutLogins(error.message), withoutLogins(error.stack ?? '')];
      done?.(error, socket);
    });
  }
}

/** An agent of Node's that sends everything through `proxy`, or with none, everything direct. */
export function createAgent(protocol: string, proxy: string | undefined, tls: AgentOptions = {}): HttpAgent {
  // A value from a Secret often ends in a line break, which Node would refuse, quoting the password. Parsing drops it.
  const url = proxy && new URL(proxy).href;
  const options = { keepAlive: true, proxyEnv: { HTTP_PROXY: url, HTTPS_PROXY: url } };
  return protocol === 'https:' ? new RedactingHttpsAgent({ ...options, ...tls }) : new HttpAgent(options);
}

const sharedAgents = new Map<string, HttpAgent>();

/** The agent that an SDK must use for this address, or `undefined` if no proxy is set and it can keep its own. */
export async function agentFor(address: string | URL, settings: ProxySettings): Promise<HttpAgent | undefined> {
  if (!hasProxy(address, settings)) return undefined;
  const [{ protocol }, proxy] = [new URL(address), await proxyFor(address, settings)];
  const key = `${protocol} ${proxy ?? 'direct'}`;
  if (!sharedAgents.has(key)) sharedAgents.set(key, createAgent(protocol, proxy));
  return sharedAgents.get(key);
}

/**
 * The variables for another program, such as git or rclone, that is about to call `address`. Both curl and Go read them
 * in lower case. They may hold the proxy's password.
 */
export async function proxyEnvironment(settings: ProxySettings, address?: string): Promise<Record<string, string>> {
  const [https, http] = [proxyOfScheme('https:', settings), proxyOfScheme('http:', settings)];
  if (https === undefined && http === undefined) return {};
  const url = URL.parse(address ?? '');
  const direct = noProxyList(settings);
  if (url?.hostname && (await isDirect(url, settings))) direct.push(hostOf(url));
  return { ...(https && { https_proxy: https }), ...(http && { http_proxy: http }), no_proxy: direct.join() };
}
