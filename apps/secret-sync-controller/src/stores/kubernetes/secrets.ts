import { isDeepStrictEqual } from 'node:util';
import { kinds, KubeError, messageOf, type KubeClient, type ObjectOf } from '@trimtab/reconcile-kit';
import { group } from '../../api/config.ts';
import { tokenTypes } from '../rules.ts';
import {
  failureOf,
  StoreError,
  type Call,
  type Connection,
  type Store,
  type StoreContext,
  type Stored,
  type Structure,
} from '../store.ts';
import { restartUsers } from './restart.ts';

type Secret = ObjectOf<typeof kinds.Secret>;

interface Found extends Stored {
  readonly secret: Secret;
}

/** An owner's name fits no label, so the label only narrows a listing. */
const managedLabel = `${group}/managed`;
const ownerAnnotation = `${group}/owner`;
/** Lists the labels that came from the manifest, so that one can be removed and those of others kept. */
const labelsAnnotation = `${group}/labels`;
/** Written with the new values and removed after the restarts, so that a crash in between loses none. */
const restartAnnotation = `${group}/restart-pending`;

export function connectKubernetes(client: KubeClient, namespace: string, restartWorkloads = false): Connection {
  return { account: namespace, open: (context) => secrets(client, namespace, restartWorkloads, context) };
}

function secrets(
  kube: KubeClient,
  namespace: string,
  restartWorkloads: boolean,
  { marks, call }: StoreContext,
): Store<Found> {
  const send = <Result>(kind: Parameters<Call>[0], request: (client: KubeClient) => Promise<Result>): Promise<Result> =>
    call(kind, (signal) =>
      request(kube.with({ signal })).catch((error: unknown) => {
        signal.throwIfAborted();
        throw storeError(error);
      }),
    );

  /** `existing` with this config's mark and these labels. */
  function marked(
    existing: Pick<Secret['metadata'], 'labels' | 'annotations'>,
    labels: Structure['labels'] = {},
  ): typeof existing {
    const former = labelsFromManifest(existing);
    const others = Object.entries(existing.labels ?? {}).filter(([name]) => !Object.hasOwn(former, name));
    return {
      labels: { ...Object.fromEntries(others), ...labels, [managedLabel]: 'true' },
      annotations: {
        ...existing.annotations,
        [ownerAnnotation]: marks.owner,
        [labelsAnnotation]: Object.keys(labels).sort().join(),
      },
    };
  }

  return {
    async read(name) {
      const secret = await send('read', (client) => client.find(kinds.Secret, { namespace, name }));
      if (secret === undefined) return undefined;
      const { type = 'Opaque', data: fields = {}, metadata } = secret;
      if (tokenTypes.includes(type)) throw new StoreError('refused', `is of the type ${type}, which is never changed`);
      const { [ownerAnnotation]: owner, [restartAnnotation]: pending } = metadata.annotations ?? {};
      return {
        secret,
        fields,
        type,
        owner,
        opaque: true,
        labels: labelsFromManifest(metadata),
        isUnfinished: pending !== undefined,
      };
    },
    // A Secret has no single value.
    readValues: () => Promise.resolve(new Map()),
    async create(name, _value, { fields: data, type, labels } = { fields: {} }) {
      await send('write', (client) =>
        client.create(kinds.Secret, { metadata: { namespace, name, ...marked({}, labels) }, type, data }),
      );
    },
    async update(name, _value, { secret, fields }, { fields: data, labels } = { fields: {} }) {
      const { annotations = {}, ...rest } = marked(secret.metadata, labels);
      const isChanged = !isDeepStrictEqual(fields, data);
      if (isChanged && restartWorkloads) annotations[restartAnnotation] = secret.metadata.resourceVersion;
      const metadata = { ...secret.metadata, ...rest, annotations };
      await send('write', (client) => client.replace(kinds.Secret, { ...secret, metadata, data }));

      const change = annotations[restartAnnotation];
      if (change === undefined) return;
      if (restartWorkloads) await send('write', (client) => restartUsers(client, { namespace, name }, change));
      await send('write', (client) =>
        client.patch(kinds.Secret, metadata, { metadata: { annotations: { [restartAnnotation]: null } } }),
      );
    },
    async mark(_name, { secret, labels }) {
      const metadata = { ...secret.metadata, ...marked(secret.metadata, labels) };
      await send('write', (client) => client.replace(kinds.Secret, { ...secret, metadata }));
    },
    async remove(_name, { secret: { metadata } }) {
      await send('write', (client) =>
        client.delete(kinds.Secret, metadata, { resourceVersion: metadata.resourceVersion }),
      );
    },
    async listOwned() {
      const selection = { namespace, labelSelector: { matchLabels: { [managedLabel]: 'true' } }, metadataOnly: true };
      const managed = await send('read', (client) => client.list(kinds.Secret, selection));
      return managed.flatMap(({ metadata }) =>
        metadata.annotations?.[ownerAnnotation] === marks.owner ? [metadata.name] : [],
      );
    },
  };
}

function labelsFromManifest({
  labels = {},
  annotations,
}: Pick<Secret['metadata'], 'labels' | 'annotations'>): Record<string, string> {
  const names = annotations?.[labelsAnnotation]?.split(',') ?? [];
  return Object.fromEntries(Object.entries(labels).filter(([name]) => names.includes(name)));
}

function storeError(error: unknown): StoreError {
  const code = error instanceof KubeError ? error.code : undefined;
  // A quota or an admission policy answers 403 too.
  const lacksRight = code === 403 && messageOf(error).includes('" cannot ');
  const advice = lacksRight ? "; the chart's value secret-sync-controller.kubernetesStore grants that" : '';
  return new StoreError(lacksRight ? 'unavailable' : failureOf(code), messageOf(error) + advice);
}
