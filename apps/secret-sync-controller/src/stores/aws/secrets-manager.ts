import { SecretsManager } from '@aws-sdk/client-secrets-manager';
import { allPages, sdkCall } from '../sdk-calls.ts';
import { oneByOne, ownerTag, type Connection, type Store, type StoreContext, type Stored } from '../store.ts';
import { awsError, awsTags, ownerIn, unlessNamed, type AwsAccount } from './account.ts';

export function connectSecretsManager({ account, options }: AwsAccount): Connection {
  const client = new SecretsManager(options);
  return { account, open: (context) => secretsManager(client, context) };
}

const unlessMissing = unlessNamed('ResourceNotFoundException');

function secretsManager(client: SecretsManager, { marks, call: limited }: StoreContext): Store {
  const call = sdkCall(limited, awsError);

  async function readValue(SecretId: string): Promise<Pick<Stored, 'value' | 'opaque'>> {
    const version = await call('read', (abortSignal) =>
      client.getSecretValue({ SecretId }, { abortSignal }).catch(unlessMissing),
    );
    return { value: version?.SecretString, opaque: version?.SecretBinary !== undefined };
  }

  async function scheduleDeletion(SecretId: string, RecoveryWindowInDays: number): Promise<void> {
    await call('write', (abortSignal) => client.deleteSecret({ SecretId, RecoveryWindowInDays }, { abortSignal }));
  }

  return {
    async read(SecretId) {
      const secret = await call('read', (abortSignal) =>
        client.describeSecret({ SecretId }, { abortSignal }).catch(unlessMissing),
      );
      if (secret === undefined) return undefined;
      return { owner: ownerIn(secret.Tags), ...(secret.DeletedDate ? { withdrawn: true } : await readValue(SecretId)) };
    },
    readValues: oneByOne(async (name) => (await readValue(name)).value),
    async create(Name, SecretString) {
      await call('write', (abortSignal) =>
        client.createSecret({ Name, SecretString, Tags: awsTags(marks) }, { abortSignal }),
      );
    },
    async update(SecretId, SecretString) {
      await call('write', (abortSignal) => client.putSecretValue({ SecretId, SecretString }, { abortSignal }));
    },
    async mark(SecretId) {
      await call('write', (abortSignal) => client.tagResource({ SecretId, Tags: awsTags(marks) }, { abortSignal }));
    },
    disable: (name) => scheduleDeletion(name, 7),
    remove: (name) => scheduleDeletion(name, 30),
    async restore(SecretId) {
      await call('write', (abortSignal) => client.restoreSecret({ SecretId }, { abortSignal }));
    },
    async listOwned() {
      const secrets = await allPages(async (NextToken) => {
        const request = { NextToken, MaxResults: 100, Filters: [{ Key: 'tag-key' as const, Values: [ownerTag] }] };
        const page = await call('read', (abortSignal) => client.listSecrets(request, { abortSignal }));
        return { items: page.SecretList ?? [], next: page.NextToken };
      });
      return secrets.flatMap(({ Name, Tags, DeletedDate }) =>
        Name && !DeletedDate && ownerIn(Tags) === marks.owner ? [Name] : [],
      );
    },
  };
}
