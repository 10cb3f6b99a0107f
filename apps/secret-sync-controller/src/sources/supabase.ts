import { createHash } from 'node:crypto';
import { SupabaseSource, type Subscription } from '@trimtab/event-bus';
import {
  isNotFound,
  keyOf,
  OutcomeError,
  stalled,
  traceAnnotations,
  type Informer,
  type KubeClient,
} from '@trimtab/reconcile-kit';
import { group, SecretManagerConfig, type Config } from '../api/config.ts';
import type { Pass } from '../context.ts';
import { noContent } from '../files/read-profiles.ts';
import type { Snapshot } from './snapshot.ts';
import { fetchSource, sourcePending } from './watched-sources.ts';

const wakeAnnotation = `${group}/source-revision`;
const recheckAfterMs = 60_000;

/** Changes with anything that a config in the namespace would copy. Unset if it may copy nothing. */
function revisionOf(instance: SupabaseSource | undefined, namespace = ''): string | undefined {
  if (!instance?.spec.exportCredentialsTo?.includes(namespace) || !instance.status?.credentialsSecretRef) return;
  const { credentialsSecretRef, exportedKeys, credentialsVersion } = instance.status;
  const facts = [instance.metadata.uid, keyOf(credentialsSecretRef), exportedKeys, credentialsVersion];
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 16);
}

export async function readSupabase({ config, run, tenant, secrets }: Pass): Promise<Snapshot> {
  const { name } = config.spec.sourceRef;
  const title = `the SupabaseInstance ${name}`;
  const instance = await fetchSource(run.client, SupabaseSource, { name });
  if (!instance.spec.exportCredentialsTo?.includes(tenant.namespace)) {
    const message = `${title} does not list the namespace ${tenant.namespace} in spec.exportCredentialsTo`;
    throw new OutcomeError(stalled('Forbidden', message, { recheckAfterMs }));
  }
  const { credentialsSecretRef, exportedKeys = [] } = instance.status ?? {};
  const revision = revisionOf(instance, tenant.namespace);
  // The instance's owner has opened this Secret to the namespace, so it needs no trust of the administrator's.
  const secret = credentialsSecretRef && (await secrets.find(run, credentialsSecretRef));
  if (!secret || !revision || exportedKeys.length === 0) throw sourcePending(`${title} has no keys yet`);

  const { prefix = '' } = config.spec.secrets;
  const entries = exportedKeys.map((key) => {
    const value = secret.exact(key);
    if (value === undefined) throw sourcePending(`the Secret ${keyOf(secret.ref)} has no key ${key} yet`);
    return { prefix: prefix || name, key, value };
  });
  return { revision, content: { ...noContent, secrets: entries } };
}

/** Wakes the configs that are behind their instance, by a write that their own replica sees. */
export function credentialsSubscription(kube: KubeClient, configs: Informer<Config>): Subscription {
  const readersOf = configs.index(({ spec: { sourceRef } }) =>
    sourceRef.kind === 'SupabaseInstance' ? [sourceRef.name] : [],
  );

  async function wake(client: KubeClient, config: Config, instance: SupabaseSource | undefined): Promise<void> {
    const { metadata, spec, status } = config;
    const revision = revisionOf(instance, metadata.namespace);
    const mark = revision ?? 'none';
    if (spec.suspend || revision === status?.sourceRevision || mark === metadata.annotations?.[wakeAnnotation]) return;
    const annotations = { [wakeAnnotation]: mark, ...traceAnnotations() };
    await client.patch(SecretManagerConfig, metadata, { metadata: { annotations } }).catch(unlessNotFound);
  }

  return {
    event: 'credentials.changed',
    sources: [SupabaseSource],
    async handle({ name }, signal) {
      const client = kube.with({ signal });
      const instance = await client.find(SupabaseSource, { name });
      for (const config of readersOf(name)) await wake(client, config, instance);
    },
    async sweep(signal) {
      const readers = configs.list().filter(({ spec }) => spec.sourceRef.kind === 'SupabaseInstance');
      if (readers.length === 0) return;
      const client = kube.with({ signal });
      const instances = (await client.list(SupabaseSource).catch(unlessNotFound)) ?? [];
      const byName = new Map(instances.map((instance) => [instance.metadata.name, instance]));
      for (const config of readers) await wake(client, config, byName.get(config.spec.sourceRef.name));
    },
  };
}

function unlessNotFound(error: unknown): undefined {
  if (!isNotFound(error)) throw error;
}
