import { createHash } from 'node:crypto';
import type { SourceKinds, SourceOf, Subscription } from '@trimtab/event-bus';
import { fetchSource, sourcePending } from '@trimtab/flux-sources';
import {
  isNotFound,
  isOutcome,
  keyOf,
  secretMissing,
  stalled,
  traceAnnotations,
  wait,
  type Informer,
  type KubeClient,
  type Outcome,
} from '@trimtab/reconcile-kit';
import { group, SecretManagerConfig, type Config } from '../api/config.ts';
import { fileSourceKinds, isFileSource } from '../api/source-kinds.ts';
import type { Pass } from '../context.ts';
import { noContent } from '../files/content.ts';
import type { Snapshot } from './snapshot.ts';

const event = 'credentials.changed';
type Source = SourceOf<typeof event>;

const wakeAnnotation = `${group}/source-revision`;
const recheckAfterMs = 60_000;

/** Whoever may write to a namespace may be able to write a status there, so such a source exports no other's Secret. */
function secretOf({ metadata: { namespace }, status }: Source): { namespace: string; name: string } | undefined {
  const ref = status?.credentialsSecretRef;
  return ref && { name: ref.name, namespace: namespace ?? ref.namespace };
}

/** A source in the config's own namespace needs no list, since the config may use each Secret there anyway. */
function isOpenTo({ metadata, spec }: Source, namespace: string): boolean {
  return (spec?.exportCredentialsTo ?? [metadata.namespace]).includes(namespace);
}

/** Changes with anything that a config in the namespace would copy. Unset if it may copy nothing. */
function revisionOf(source: Source | undefined, namespace = ''): string | undefined {
  const secret = source && secretOf(source);
  if (!secret || !isOpenTo(source, namespace)) return;
  const { exportedKeys, credentialsVersion } = source.status ?? {};
  const facts = [source.metadata.uid, keyOf(secret), exportedKeys, credentialsVersion];
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 16);
}

async function unknownKind(sourceKinds: SourceKinds, name: string): Promise<Outcome> {
  const known = [...fileSourceKinds, ...(await sourceKinds.all(event)).map(({ kind }) => kind)].join(', ');
  const message = `the cluster has no kind of source named ${name}. Install its CRD, or set sourceRef.kind to one of ${known}`;
  return wait('SourceNotFound', message);
}

/** Reads a source that is cluster-scoped, or in the config's own namespace. */
export async function readCredentials({
  config,
  run,
  tenant,
  secrets,
  sourceKinds,
}: Pass): Promise<Snapshot | Outcome> {
  const { kind: kindName, name } = config.spec.sourceRef;
  const title = `the ${kindName} ${name}`;
  const kind = await sourceKinds.named(event, kindName);
  if (!kind) return unknownKind(sourceKinds, kindName);
  const source = await fetchSource(run.client, kind, { name, ...(kind.namespaced && { namespace: tenant.namespace }) });
  if (isOutcome(source)) return source;
  if (!isOpenTo(source, tenant.namespace)) {
    const message = `${title} does not list the namespace ${tenant.namespace} in spec.exportCredentialsTo`;
    return stalled('Forbidden', message, { recheckAfterMs });
  }
  const { exportedKeys = [] } = source.status ?? {};
  const [ref, revision] = [secretOf(source), revisionOf(source, tenant.namespace)];
  // The source's owner has opened this Secret to the namespace, so it needs no trust of the administrator's.
  const secret = ref && (await secrets.find(run, ref.namespace, ref.name));
  if (!secret || !revision || exportedKeys.length === 0) return sourcePending(`${title} has no keys yet`);
  const missing = exportedKeys.find((key) => secret.text(key) === undefined);
  if (missing !== undefined) return sourcePending(secretMissing(secret.ref, missing).message);

  const { prefix = '' } = config.spec.secrets;
  const entries = exportedKeys.map((key) => ({ prefix: prefix || name, key, value: secret.text(key) ?? '' }));
  return { revision, content: { ...noContent, secrets: entries } };
}

/** Wakes the configs that are behind their source, by a write that their own replica sees. */
export function credentialsSubscription(
  kube: KubeClient,
  sourceKinds: SourceKinds,
  configs: Informer<Config>,
): Subscription<typeof event> {
  const readersOf = configs.index(({ spec: { sourceRef } }) =>
    isFileSource(sourceRef.kind) ? [] : [`${sourceRef.kind}/${sourceRef.name}`],
  );

  async function wake(client: KubeClient, config: Config, source: Source | undefined): Promise<void> {
    const { metadata, spec, status } = config;
    const revision = revisionOf(source, metadata.namespace);
    const mark = revision ?? 'none';
    if (spec.suspend || revision === status?.sourceRevision || mark === metadata.annotations?.[wakeAnnotation]) return;
    const annotations = { [wakeAnnotation]: mark, ...traceAnnotations() };
    await client.patch(SecretManagerConfig, metadata, { metadata: { annotations } }).catch(unlessNotFound);
  }

  async function sweepKind(client: KubeClient, kindName: string, readers: Config[]): Promise<void> {
    const kind = await sourceKinds.named(event, kindName);
    const sources = (kind && (await client.list(kind).catch(unlessNotFound))) ?? [];
    const byKey = new Map(sources.map((source) => [keyOf(source.metadata), source]));
    for (const config of readers) {
      const namespace = kind?.namespaced ? config.metadata.namespace : undefined;
      await wake(client, config, byKey.get(keyOf({ namespace, name: config.spec.sourceRef.name })));
    }
  }

  return {
    event,
    async handle(kind, ref, signal) {
      const client = kube.with({ signal });
      const source = await client.find(kind, ref);
      for (const config of readersOf(`${kind.kind}/${ref.name}`)) {
        if (!kind.namespaced || config.metadata.namespace === ref.namespace) await wake(client, config, source);
      }
    },
    async sweep(signal) {
      const readers = configs.list().filter(({ spec }) => !isFileSource(spec.sourceRef.kind));
      const byKind = [...Map.groupBy(readers, ({ spec }) => spec.sourceRef.kind)];
      // A config may name a kind that we have no right to list, which must not keep the others from being woken.
      const results = await Promise.allSettled(byKind.map((entry) => sweepKind(kube.with({ signal }), ...entry)));
      for (const result of results) if (result.status === 'rejected') throw result.reason;
    },
  };
}

function unlessNotFound(error: unknown): undefined {
  if (!isNotFound(error)) throw error;
}
