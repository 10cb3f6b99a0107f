import { DecryptCommand, KMSClient } from '@aws-sdk/client-kms';
import { AssumeRoleCommand, STSClient } from '@aws-sdk/client-sts';
import { z } from 'zod';
import type { AwsProvider } from '../api/provider.ts';
import type { Context } from '../context.ts';
import type { KeyService } from '../sops/keyring.ts';
import { awsAccount, awsError, sessionCredentials, sessionName } from '../stores/aws/account.ts';
import type { Identity } from '../stores/identity.ts';
import { sdkCall } from '../stores/sdk-calls.ts';
import type { Call } from '../stores/store.ts';
import { matching, parseEntry } from './entries.ts';

const kmsKey = z.object({
  arn: matching(/^arn:[a-z-]+:kms:[a-z]{2,4}(-[a-z]+){1,2}-\d+:\d{12}:(key|alias)\/[\w/:-]+$/),
  role: matching(/^(arn:[a-z-]+:iam::\d{12}:role\/[\w+=,.@/-]+)?$/).default(''),
  context: z.record(z.string(), z.string()).optional().catch(undefined),
  enc: z.base64(),
});

/** A file chooses the region and a role, and the SDK derives AWS's own address from the region. */
export function awsKms(
  { auth }: Pick<AwsProvider, 'auth'>,
  identity: Identity,
  settings: Context['settings'],
  limited: Call,
): KeyService {
  const call = sdkCall(limited, awsError);
  const clients = new Map<string, KMSClient>();

  function connect(region: string, RoleArn: string): KMSClient {
    const { options } = awsAccount({ region, auth }, identity, settings);
    if (RoleArn === '' || RoleArn === auth?.roleArn) return new KMSClient(options);
    const assume = new AssumeRoleCommand({ RoleArn, RoleSessionName: sessionName });
    const credentials = sessionCredentials(RoleArn, (limit) => new STSClient(options).send(assume, limit));
    return new KMSClient({ ...options, credentials });
  }

  return async (entry) => {
    const { arn, role, context, enc } = parseEntry(kmsKey, entry, 'AWS KMS');
    const region = arn.split(':')[3] ?? '';
    const client = clients.get(region + role) ?? connect(region, role);
    clients.set(region + role, client);
    const command = new DecryptCommand({
      KeyId: arn,
      CiphertextBlob: Buffer.from(enc, 'base64'),
      EncryptionContext: context,
    });
    const { Plaintext } = await call('read', (abortSignal) => client.send(command, { abortSignal }));
    return Plaintext ?? new Uint8Array();
  };
}
