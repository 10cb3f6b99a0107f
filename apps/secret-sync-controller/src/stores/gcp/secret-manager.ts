import { SecretManagerServiceClient, type protos } from '@google-cloud/secret-manager';
import { allPages, sdkCall } from '../sdk-calls.ts';
import {
  oneByOne,
  ownerTag,
  StoreError,
  type Connection,
  type Store,
  type StoreContext,
  type Stored,
} from '../store.ts';
import { gcpError, labelsOf, lastSegment, once, payloadOf, unless, type GcpProject } from './project.ts';

interface Version extends Stored {
  readonly version?: string | null;
}

interface GcpSecret extends Version {
  readonly secret: protos.google.cloud.secretmanager.v1.ISecret;
}

export function connectSecretManager(project: GcpProject): Connection {
  const client = new SecretManagerServiceClient(project.options);
  return { account: project.projectId, open: (context) => secretManager(client, project, project.afterLogin(context)) };
}

/** The mark is an annotation, since a label cannot hold it. */
function secretManager(
  client: SecretManagerServiceClient,
  project: GcpProject,
  { marks, call: limited }: StoreContext,
): Store<GcpSecret> {
  const call = sdkCall(limited, gcpError);
  const parent = `projects/${project.projectId}`;
  const pathOf = (name: string): string => `${parent}/secrets/${name}`;
  const annotations = { [ownerTag]: marks.owner };

  /** `undefined` if the latest version is disabled or destroyed, and empty if there is none. */
  function access(name: string): Promise<Version | undefined> {
    const request = { name: `${pathOf(name)}/versions/latest` };
    return call('access', () =>
      client
        .accessSecretVersion(request, once)
        .catch(unless('notFound'))
        .then((answer) => (answer ? { ...payloadOf(answer[0].payload?.data), version: answer[0].name } : {}))
        .catch(unless('failedPrecondition')),
    );
  }

  async function describeUnreadable(name: string): Promise<Version> {
    const [latest] = await call('read', () =>
      client.getSecretVersion({ name: `${pathOf(name)}/versions/latest` }, once),
    );
    // Such as when its encryption key is disabled. Adding a version on every pass would not help.
    if (latest.state === 'ENABLED')
      throw new StoreError('refused', 'GCP: the latest version is enabled, but cannot be read');
    return { withdrawn: latest.state === 'DISABLED', version: latest.name };
  }

  async function update(name: string, value: string): Promise<void> {
    await call('write', () =>
      client.addSecretVersion({ parent: pathOf(name), payload: { data: Buffer.from(value) } }, once),
    );
  }

  return {
    update,
    async read(name) {
      const [secret] =
        (await call('read', () => client.getSecret({ name: pathOf(name) }, once).catch(unless('notFound')))) ?? [];
      if (secret === undefined) return undefined;
      return {
        secret,
        owner: secret.annotations?.[ownerTag],
        ...((await access(name)) ?? (await describeUnreadable(name))),
      };
    },
    readValues: oneByOne(async (name) => (await access(name))?.value),
    async create(secretId, value) {
      const replicas = project.replicaLocations?.map((location) => ({ location }));
      const replication = replicas ? { userManaged: { replicas } } : { automatic: {} };
      const secret = { replication, annotations, labels: labelsOf(marks) };
      await call('write', () => client.createSecret({ parent, secretId, secret }, once));
      await update(secretId, value);
    },
    async mark(name, { secret: { etag, ...before } }) {
      const secret = {
        name: pathOf(name),
        etag,
        annotations: { ...before.annotations, ...annotations },
        labels: { ...before.labels, ...labelsOf(marks) },
      };
      await call('write', () =>
        client.updateSecret({ secret, updateMask: { paths: ['annotations', 'labels'] } }, once),
      );
    },
    async disable(_name, { version }) {
      await call('write', () => client.disableSecretVersion({ name: version }, once));
    },
    async restore(_name, { version }) {
      await call('write', () => client.enableSecretVersion({ name: version }, once));
    },
    async remove(name, { secret: { etag } }) {
      await call('write', () => client.deleteSecret({ name: pathOf(name), etag }, once));
    },
    async listOwned() {
      const secrets = await allPages(async (pageToken) => {
        const [items, next] = await call('read', () => client.listSecrets({ parent, pageToken, pageSize: 1000 }, once));
        return { items, next: next?.pageToken };
      });
      return secrets
        .filter((secret) => secret.annotations?.[ownerTag] === marks.owner)
        .map(({ name }) => lastSegment(name));
    },
  };
}
