import { createHash } from 'node:crypto';
import { SpanKind, SpanStatusCode, type Tracer } from '@opentelemetry/api';
import { isOutcome, type Outcome } from '@trimtab/reconcile-kit';
import type { Target } from '../plan/target.ts';
import { connect } from '../stores/connect.ts';
import { identityOf } from '../stores/identity.ts';
import { connectKubernetes } from '../stores/kubernetes/secrets.ts';
import type { StoreKind } from '../stores/rules.ts';
import { StoreError, type Call, type Store } from '../stores/store.ts';
import type { SyncPass } from './memory.ts';

export type Stores = ReadonlyMap<StoreKind, Store>;

const longestTag = 256;

export function ownerOf({ settings, config: { metadata } }: Pick<SyncPass, 'settings' | 'config'>): string {
  const owner = `${settings.CLUSTER_NAME}/${metadata.namespace ?? ''}/${metadata.name}`;
  if (owner.length <= longestTag) return owner;
  return `${owner.slice(0, longestTag - 33)}_${createHash('sha256').update(owner).digest('hex').slice(0, 32)}`;
}

/** Reads get no span, since each pass makes one for every key. An error's text stays out, as it may quote a value. */
function withWriteSpans(call: Call, tracer: Tracer, kind: StoreKind): Call {
  return async (operation, send) => {
    if (operation !== 'write') return call(operation, send);
    const span = tracer.startSpan(`write ${kind}`, { kind: SpanKind.CLIENT });
    try {
      return await call(operation, send);
    } catch (error) {
      span.setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      span.end();
    }
  };
}

/** The config's stores for one run. Clients and their logins are kept from run to run, until the Secret changes. */
export async function openStores(
  pass: SyncPass,
  { secretStore, propertyStore = secretStore, environment }: Target,
): Promise<Stores | Outcome> {
  const { config, run, tenant, memory, settings, limiters, metrics, manager } = pass;
  const { provider, secrets } = config.spec;
  const identity = provider.kubernetes ? {} : await identityOf(config.spec, tenant);
  if (isOutcome(identity)) return identity;
  const location = provider.aws?.region ?? (provider.gcp ?? provider.azure)?.location;
  const marks = { owner: ownerOf(pass), environment, location };
  if (memory.credentialsVersion !== identity.secret?.version) memory.connections.clear();
  memory.credentialsVersion = identity.secret?.version;

  const stores = new Map<StoreKind, Store>();
  for (const kind of new Set([secretStore, propertyStore])) {
    const connection =
      memory.connections.get(kind) ??
      (provider.kubernetes
        ? connectKubernetes(manager.client, tenant.namespace, provider.kubernetes.restartWorkloads)
        : await connect(kind, config.spec, identity, settings, manager.clock));
    memory.connections.set(kind, connection);
    const limiter = limiters.of(kind, connection.account);
    const call: Call = (operation, send) =>
      limiter
        .run(operation, run.signal, () => metrics.storeCall(() => send(run.signal), { provider: kind, operation }))
        .catch((error: unknown) => {
          // The login may be what has failed.
          if (error instanceof StoreError && error.failure === 'unavailable') memory.connections.delete(kind);
          throw error;
        });
    stores.set(
      kind,
      connection.open({
        marks,
        usesFolders: secrets.files !== undefined,
        call: withWriteSpans(call, manager.tracer, kind),
      }),
    );
  }
  return stores;
}
