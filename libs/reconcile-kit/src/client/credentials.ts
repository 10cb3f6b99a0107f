import { existsSync, readFileSync } from 'node:fs';
import type { RequestOptions } from 'node:https';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node';
import { parse } from 'yaml';
import { messageOf } from './errors.ts';
import { proxyFromEnvironment } from './proxy.ts';

export interface Credentials {
  server: URL;
  proxyUrl: string | undefined;
  tls: Pick<RequestOptions, 'ca' | 'cert' | 'key' | 'servername' | 'rejectUnauthorized'>;
  headers: Record<string, string>;
}

interface KubeconfigFile {
  users?: { name: string; user?: { tokenFile?: string } }[] | null;
}

/** kubectl reads a user's `tokenFile`. client-node knows such a file only as an auth provider, so make it one. */
function loadFile(path: string, text: string): KubeConfig {
  const config = new KubeConfig();
  if (text.trim() === '') return config;
  try {
    config.loadFromString(text);
  } catch (error) {
    // A YAML error goes on to quote the file, which holds credentials.
    // eslint-disable-next-line preserve-caught-error
    throw new Error(`${path} is not a kubeconfig: ${messageOf(error).split('\n', 1).join()}`);
  }
  config.makePathsAbsolute(dirname(path));
  const written = (parse(text) as KubeconfigFile).users ?? [];
  config.users = config.users.map((user) => {
    const tokenFile = written.find(({ name }) => name === user.name)?.user?.tokenFile;
    if (tokenFile === undefined) return user;
    return { ...user, authProvider: { name: 'tokenFile', config: { tokenFile: resolve(dirname(path), tokenFile) } } };
  });
  return config;
}

function kubeconfigPaths(kubeconfig: string | undefined): string[] {
  if (kubeconfig) return kubeconfig.split(delimiter).filter(Boolean);
  if (process.env.KUBERNETES_SERVICE_HOST) return [];
  const inHome = join(homedir(), '.kube', 'config');
  if (existsSync(inHome)) return [inHome];
  throw new Error('KUBECONFIG is not set, this is not a pod, and there is no ~/.kube/config');
}

export function podNamespace(): string | undefined {
  const file = '/var/run/secrets/kubernetes.io/serviceaccount/namespace';
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}

/** Reads credentials from kubeconfig files or, with none, from the pod's service account. */
export class CredentialSource {
  readonly #paths: string[];
  #texts: string[];
  #config: KubeConfig;

  /** Throws at once if there is no usable configuration. */
  constructor(kubeconfig: string | undefined) {
    this.#paths = kubeconfigPaths(kubeconfig);
    this.#texts = this.#readFiles();
    this.#config = this.#load(this.#texts);
  }

  /** Follows changed files. With `rejected`, it also drops cached tokens, so that a plug-in runs again. */
  async read(rejected: boolean): Promise<Credentials> {
    const texts = this.#readFiles();
    if (rejected || texts.some((text, index) => text !== this.#texts[index])) {
      this.#config = this.#load(texts);
      this.#texts = texts;
    }
    const options: RequestOptions = {};
    await this.#config.applyToHTTPSOptions(options);
    const { ca, cert, key, servername, rejectUnauthorized, auth } = options;
    const given = Object.entries(options.headers ?? {}) as [string, string][];
    // A token file usually ends in a newline, which no header may hold.
    const headers = Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value.trim()]));
    if (auth) headers.authorization = `Basic ${Buffer.from(auth).toString('base64')}`;
    const cluster = this.#config.getCurrentCluster();
    const server = new URL(cluster?.server ?? '');
    const proxyUrl = cluster?.proxyUrl ?? proxyFromEnvironment(server, process.env);
    return { server, proxyUrl, tls: { ca, cert, key, servername, rejectUnauthorized }, headers };
  }

  #readFiles(): string[] {
    // kubectl passes over a file of a list that is missing.
    return this.#paths.map((path) => (this.#paths.length > 1 && !existsSync(path) ? '' : readFileSync(path, 'utf8')));
  }

  #load(texts: string[]): KubeConfig {
    const config = new KubeConfig();
    if (this.#paths.length === 0) config.loadFromCluster();
    this.#paths.forEach((path, index) => {
      // As with kubectl, the first file that gives a name decides. `mergeConfig` would refuse a name that repeats.
      const { clusters, users, contexts, currentContext } = loadFile(path, texts[index] ?? '');
      config.clusters.push(...clusters);
      config.users.push(...users);
      config.contexts.push(...contexts);
      config.currentContext ||= currentContext;
    });
    if (!config.getCurrentCluster()) throw new Error(`${this.#paths.join(', ')} has no current context with a cluster`);
    return config;
  }
}
