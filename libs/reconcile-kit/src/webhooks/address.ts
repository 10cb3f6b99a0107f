import { subjectName } from '../certificates/names.ts';

/** Where the API server reaches the replicas. */
export type WebhookAddress =
  /** A Service in the manager's namespace. Its `port` is 443 by default. */
  | { service: { name: string; port?: number }; url?: undefined }
  /** For an operator outside the cluster, such as `https://127.0.0.1:9443`. */
  | { url: string; service?: undefined };

export interface ClientConfig {
  url?: string;
  service?: { name: string; namespace: string; port?: number; path?: string };
  caBundle?: string;
}

const defaultPort = 9443;

function parseUrl(text: string): URL {
  const url = URL.parse(text);
  if (url?.protocol === 'https:' && url.href === `${url.origin}/`) return url;
  throw new Error(`a webhook's URL must be https://host or https://host:port, and ${JSON.stringify(text)} is not`);
}

/** A `WebhookAddress`, and all that follows from it. */
export class Address {
  /** What the API server looks for in the certificate. */
  readonly hostName: string;
  /** Where to listen by default: at the URL's port, and on loopback alone if that is where the URL points. */
  readonly listening: { host?: string; port: number };
  readonly #target: ClientConfig;

  constructor({ service, url }: WebhookAddress, namespace: string) {
    if ((service === undefined) === (url === undefined)) throw new Error('webhooks need either a `service` or a `url`');
    if (service) {
      this.hostName = `${service.name}.${namespace}.svc`;
      this.listening = { port: defaultPort };
      this.#target = { service: { name: service.name, namespace, port: service.port ?? 443 } };
    } else {
      const { hostname, port, origin } = parseUrl(url);
      this.hostName = hostname.replace(/^\[|\]$/g, '');
      const isLoopback = ['localhost', '127.0.0.1', '::1'].includes(this.hostName);
      this.listening = { host: isLoopback ? this.hostName : undefined, port: port ? Number(port) : defaultPort };
      this.#target = { url: origin };
    }
    // Throws now on a name that no certificate can have.
    subjectName(this.hostName);
  }

  clientConfig(path: string): ClientConfig {
    const { service, url = '' } = this.#target;
    return service ? { service: { ...service, path } } : { url: url + path };
  }

  /** Whether a webhook points here. One that points elsewhere has another installation's certificate. */
  isTargetOf(config: ClientConfig): boolean {
    const { service, url } = this.#target;
    if (service === undefined) return URL.parse(config.url ?? '')?.origin === url;
    return config.service?.name === service.name && config.service.namespace === service.namespace;
  }
}
