import { proxyEnvironment } from '@trimtab/controller-host';
import { isOutcome, keyOf, kinds, stalled, type Outcome, type SecretData } from '@trimtab/reconcile-kit';
import type { Pass } from '../context.ts';
import type { GitAccess } from './git.ts';

/** As Argo CD compares URLs: in lower case, with no `.git`, and with `git@host:path` as `git@host/path`. */
function normalized(url: string): string {
  const lower = url.trim().toLowerCase();
  const plain = lower.includes('://') ? lower.replace(/^ssh:\/\//, '') : lower.replace(':', '/');
  return plain.replace(/\/$/, '').replace(/\.git$/, '');
}

function authorityOf(url: string): string | undefined {
  return normalized(url)
    .replace(/^\w+:\/\//, '')
    .split('/')[0];
}

export function chooseArgoSecret(
  url: string,
  project: string | undefined,
  repositories: SecretData[],
  templates: SecretData[],
): SecretData | undefined {
  const urlOf = (secret: SecretData): string => normalized(secret.credential('url') ?? '');
  const same = repositories.filter((secret) => urlOf(secret) === normalized(url) && hasCredentials(secret));
  const [longestPrefix] = templates
    // By prefix alone, the credentials for github.com would also go to github.com.example.
    .filter((secret) => normalized(url).startsWith(urlOf(secret)) && authorityOf(urlOf(secret)) === authorityOf(url))
    .sort((left, right) => urlOf(right).length - urlOf(left).length);
  const inProject = (name: string | undefined): SecretData | undefined =>
    same.find((secret) => secret.credential('project') === name);
  return inProject(project) ?? inProject(undefined) ?? longestPrefix;
}

const unsupportedLogins = {
  githubAppPrivateKey: 'a GitHub App',
  useAzureWorkloadIdentity: 'Azure workload identity',
  azureServicePrincipalClientSecret: 'an Azure service principal',
  gcpServiceAccountKey: 'a GCP service account key',
};

function unsupportedLogin(secret: SecretData): string | undefined {
  return Object.entries(unsupportedLogins).find(([key]) => (secret.credential(key) ?? 'false') !== 'false')?.[1];
}

function hasCredentials(secret: SecretData): boolean {
  return Object.values(accessIn(secret)).some(Boolean) || unsupportedLogin(secret) !== undefined;
}

function accessIn(secret: SecretData): GitAccess {
  const first = (...keys: string[]): string | undefined => keys.map((key) => secret.credential(key)).find(Boolean);
  const password = first('password', 'token', 'githubToken');
  const basic =
    password && `Basic ${Buffer.from(`${first('username') ?? 'x-access-token'}:${password}`).toString('base64')}`;
  const bearer = first('bearerToken');
  return {
    authorization: basic ?? (bearer && `Bearer ${bearer.replace(/\s/g, '')}`),
    sshKey: first('identity', 'sshPrivateKey'),
    clientCertificate: first('tlsClientCertData'),
    clientKey: first('tlsClientCertKey'),
  };
}

/** The config's own Secret, or else Argo CD's if the namespace is trusted. Otherwise the fetch is anonymous. */
export async function findGitSecret(
  pass: Pass,
  url: string,
  project: string | undefined,
  applicationNamespace: string,
): Promise<SecretData | undefined | Outcome> {
  const { config, run, tenant, argoSecrets } = pass;
  const { gitCredentials: own } = config.spec.sourceRef;
  if (!own && !tenant.trusted) return undefined;
  const secret = own
    ? await tenant.secret({ name: own.name, namespace: own.namespace ?? applicationNamespace })
    : chooseArgoSecret(
        url,
        project,
        await argoSecrets.ofType(run, 'repository'),
        await argoSecrets.ofType(run, 'repo-creds'),
      );
  if (!secret || isOutcome(secret) || Object.values(accessIn(secret)).some(Boolean)) return secret;
  const login = unsupportedLogin(secret);
  const message = `the Secret ${keyOf(secret.ref)} holds no password, token or SSH key${login ? `; ${login} is not supported` : ''}`;
  return stalled('InvalidCredentials', message);
}

/** Host keys and certificates are no secret, so every config gets Argo CD's. */
export async function gitAccess(
  { manager, settings }: Pass,
  url: string,
  secret: SecretData | undefined,
): Promise<GitAccess> {
  const access = secret && accessIn(secret);
  const trust = async (name: string, key: string): Promise<string | undefined> =>
    (await manager.client.find(kinds.ConfigMap, { namespace: settings.ARGOCD_NAMESPACE, name }))?.data?.[key];
  if (url.startsWith('https://')) {
    return {
      ...access,
      caBundle: secret?.credential('ca.crt') ?? (await trust('argocd-tls-certs-cm', new URL(url).hostname)),
      proxyEnvironment: await proxyEnvironment(settings, url),
    };
  }
  return {
    ...access,
    knownHosts: secret?.credential('known_hosts') ?? (await trust('argocd-ssh-known-hosts-cm', 'ssh_known_hosts')),
  };
}
