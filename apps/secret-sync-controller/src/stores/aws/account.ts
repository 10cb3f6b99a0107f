import {
  AssumeRoleCommand,
  AssumeRoleWithWebIdentityCommand,
  GetCallerIdentityCommand,
  STSClient,
  type Credentials,
  type STSClientConfig,
} from '@aws-sdk/client-sts';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import { agentFor, type ProxySettings } from '@trimtab/controller-host';
import type { AwsProvider } from '../../api/provider.ts';
import type { Identity } from '../identity.ts';
import { requestTimeoutMs } from '../sdk-calls.ts';
import { failureOf, ownerTag, StoreError, tagsOf, type Marks } from '../store.ts';

type ClientOptions = Pick<STSClientConfig, 'region' | 'credentials' | 'maxAttempts' | 'requestHandler'> & {
  endpoint?: string;
};

type CredentialProvider = () => ReturnType<STSClient['config']['credentials']>;

export const sessionName = 'secret-sync-controller';

const withinTimeout = (): { abortSignal: AbortSignal } => ({ abortSignal: AbortSignal.timeout(requestTimeoutMs) });

export interface AwsAccount {
  readonly account: string;
  readonly options: ClientOptions;
}

/**
 * The SDK reads no proxy variable, and works out each service's host itself, so the route is chosen for each request.
 * It hands this on to the STS client with which it exchanges the controller's own web identity.
 */
function proxyAwareHandler(settings: ProxySettings): Pick<NodeHttpHandler, 'handle'> {
  const direct = new NodeHttpHandler();
  return {
    async handle(request, options) {
      const { protocol, hostname, port = '' } = request;
      const agent = await agentFor(`${protocol}//${hostname}:${port}`, settings);
      const handler = agent ? new NodeHttpHandler({ httpAgent: agent, httpsAgent: agent }) : direct;
      return handler.handle(request, options);
    },
  };
}

export function awsAccount(
  { region, auth }: AwsProvider,
  { secret, token }: Identity,
  settings: ProxySettings & { AWS_ENDPOINT_URL?: string },
): AwsAccount {
  const keys = secret && {
    accessKeyId: secret.credential('access-key-id') ?? '',
    secretAccessKey: secret.credential('secret-access-key') ?? '',
    sessionToken: secret.credential('session-token'),
  };
  const options = {
    region,
    endpoint: settings.AWS_ENDPOINT_URL,
    maxAttempts: 1,
    credentials: keys,
    requestHandler: proxyAwareHandler(settings),
  };
  const roleArn = auth?.roleArn;
  // The SDK would fall back on the controller's own identity.
  if (token && roleArn === undefined) throw new Error('serviceAccountRef needs roleArn');
  const account = `${region} ${roleArn?.split(':')[4] ?? keys?.accessKeyId ?? 'own'}`;
  const isAlreadyOurs = !secret && !token && roleArn === process.env.AWS_ROLE_ARN;
  if (roleArn === undefined || isAlreadyOurs) return { account, options };

  // A web identity is exchanged unsigned. With no credentials at all, the SDK would still look for the controller's.
  const sts = new STSClient(token ? { ...options, credentials: { accessKeyId: '', secretAccessKey: '' } } : options);
  const role = { RoleArn: roleArn, RoleSessionName: sessionName };
  const assumed = sessionCredentials(roleArn, async (limit) =>
    token
      ? sts.send(new AssumeRoleWithWebIdentityCommand({ ...role, WebIdentityToken: await token() }), limit)
      : sts.send(new AssumeRoleCommand(role), limit),
  );
  // EKS Pod Identity does not say which role it gave, and a role may not assume itself unless its trust policy says so.
  const ownOrAssumed: CredentialProvider = async () => {
    const { Arn = '' } = await sts.send(new GetCallerIdentityCommand(), withinTimeout());
    const isOurs = Arn.includes(`:${roleArn.split(':')[4] ?? ''}:assumed-role/${roleArn.split('/').at(-1) ?? ''}/`);
    return isOurs ? sts.config.credentials() : assumed();
  };
  const hasPodIdentity = !secret && !token && process.env.AWS_CONTAINER_CREDENTIALS_FULL_URI !== undefined;
  return { account, options: { ...options, credentials: hasPodIdentity ? ownOrAssumed : assumed } };
}

export function sessionCredentials(
  roleArn: string,
  assume: (limit: { abortSignal: AbortSignal }) => Promise<{ Credentials?: Credentials }>,
): CredentialProvider {
  return async () => {
    const { Credentials: session } = await assume(withinTimeout()).catch((error: unknown) => {
      throw new Error(`cannot assume ${roleArn}: ${(error as Error).message}`);
    });
    const { AccessKeyId: accessKeyId = '', SecretAccessKey: secretAccessKey = '' } = session ?? {};
    return { accessKeyId, secretAccessKey, sessionToken: session?.SessionToken, expiration: session?.Expiration };
  };
}

const throttling = /Throttl|TooMany(Requests|Updates)|RequestLimitExceeded/;
const badLogin = /UnrecognizedClient|InvalidSignature|ExpiredToken|InvalidClientTokenId/;

/** AWS answers nearly everything with 400, so the error's name decides. */
export function awsError({
  name,
  message,
  $metadata,
}: Error & { $metadata?: { httpStatusCode?: number } }): StoreError {
  const status = $metadata?.httpStatusCode;
  // The SDK could not parse the body: it is a proxy's page, which concerns every name.
  if (name === 'SyntaxError' && status !== undefined) {
    return new StoreError(
      status === 429 ? 'throttled' : 'unavailable',
      `AWS: the answer was ${status}, and not in AWS's format`,
    );
  }
  const failure = throttling.test(name) ? 'throttled' : badLogin.test(name) ? 'unavailable' : failureOf(status);
  return new StoreError(failure, `AWS: ${name}: ${message}`);
}

export function unlessNamed(name: string): (error: unknown) => undefined {
  return (error) => {
    if ((error as Error).name !== name) throw error;
  };
}

export function awsTags(marks: Marks): { Key: string; Value: string }[] {
  return Object.entries(tagsOf(marks)).map(([Key, Value]) => ({ Key, Value }));
}

export function ownerIn(tags: readonly { Key?: string; Value?: string }[] = []): string | undefined {
  return tags.find(({ Key }) => Key === ownerTag)?.Value;
}
