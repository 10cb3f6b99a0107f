import type { Counter } from '@opentelemetry/api';
import {
  abandonOnAbort,
  deadline,
  defineKind,
  hasCode,
  kinds,
  type Informer,
  type KindNames,
  type KubeClient,
  type Manager,
} from '@trimtab/reconcile-kit';
import type { KubernetesContext } from '../api/context.ts';
import { capped } from '../api/limits.ts';
import type { Signal, SignalProcessing } from '../api/signal-processing.ts';
import { ClusterView, type ObjectSummary } from './cluster-view.ts';
import { detectLabels, type Neighbours } from './detected-labels.ts';
import { KindCatalog } from './kind-catalog.ts';
import { lineageOf } from './owner-chain.ts';
import { SharedReads } from './shared-reads.ts';

type ItemOf<Name extends keyof Neighbours> = NonNullable<Neighbours[Name]>[number];

const Budget = defineKind<ItemOf<'budgets'>>(kinds.PodDisruptionBudget);
const Autoscaler = defineKind<ItemOf<'autoscalers'>>({
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  plural: 'horizontalpodautoscalers',
  namespaced: true,
});
const Quota = defineKind({ apiVersion: 'v1', kind: 'ResourceQuota', plural: 'resourcequotas', namespaced: true });

const budgetMs = 10_000;

/** Every installation may read these, so a refusal is a fault to wait out. No role can list all the other kinds. */
const essentialKinds = new Set([
  ...['Namespace', 'Node', 'Pod', 'Service'].map((kind) => `v1 ${kind}`),
  ...['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'].map((kind) => `apps/v1 ${kind}`),
]);

function findTarget(
  kind: KindNames,
  target: Signal['targetResource'],
  view: ClusterView,
): Promise<ObjectSummary | undefined> {
  return view.find(kind, target).catch((error: unknown) => {
    if (hasCode(error, 403) && !essentialKinds.has(`${kind.apiVersion} ${kind.kind}`)) return undefined;
    throw error;
  });
}

async function neighboursIn(namespace: ObjectSummary | undefined, view: ClusterView): Promise<Neighbours> {
  if (!namespace) return { budgets: [], autoscalers: [], networkPolicies: [], quotas: [] };
  const [budgets, autoscalers, networkPolicies, quotas] = await Promise.all([
    view.list(Budget, namespace.name),
    view.list(Autoscaler, namespace.name),
    view.list(kinds.NetworkPolicy, namespace.name, true),
    view.list(Quota, namespace.name, true),
  ]);
  return { budgets, autoscalers, networkPolicies, quotas };
}

function summaryOf({ name, labels, annotations }: ObjectSummary): NonNullable<KubernetesContext['namespace']> {
  return { name, labels: capped(labels, 63), annotations: capped(annotations, 1024) };
}

async function observe({ targetResource: target, clusterID }: Signal, view: ClusterView): Promise<KubernetesContext> {
  const kind = await view.kindNamed(target.kind, target.apiVersion);
  const namespaceName = kind?.kind === 'Namespace' ? target.name : target.namespace;
  const [namespace, workload] = await Promise.all([
    namespaceName ? view.find(kinds.Namespace, { name: namespaceName }) : undefined,
    kind && findTarget(kind, target, view),
  ]);
  const [lineage, neighbours] = await Promise.all([
    workload && lineageOf(workload, view),
    neighboursIn(namespace, view),
  ]);
  return {
    namespace: namespace && summaryOf(namespace),
    workload: workload && { kind: workload.kind, ...summaryOf(workload) },
    ownerChain: lineage?.chain.length ? lineage.chain : undefined,
    detectedLabels: detectLabels({ target, namespace, lineage, neighbours }),
    degradedMode: workload === undefined,
    clusterID,
  };
}

/** Finds out what surrounds a signal's target. */
export class Enricher {
  readonly #client: KubeClient;
  readonly #catalog: KindCatalog;
  readonly #errors: Counter;
  readonly #reads = new SharedReads();
  readonly #arrivals = new Map<string, number>();

  constructor({ client, clock, meter }: Manager, signals: Informer<SignalProcessing>) {
    // A read may serve many runs, so it belongs to none of them.
    this.#client = client.with({ timeoutMs: budgetMs });
    this.#catalog = new KindCatalog(this.#client, clock);
    this.#errors = meter.createCounter('signalprocessing_enrichment_errors_total', {
      description: 'Targets that were missing or unreadable',
    });
    for (const type of ['not_found', 'api_error']) this.#errors.add(0, { error_type: type });
    signals.onChange(({ type, object: { metadata, status } }) => {
      if (type === 'deleted' || status?.kubernetesContext) this.#arrivals.delete(metadata.uid);
      else if (type === 'added') this.#arrivals.set(metadata.uid, performance.now());
    });
  }

  /** A target that is missing, or of a kind closed to us, gives a degraded context. A read that failed throws. */
  async enrich({ metadata, spec }: SignalProcessing, abort: AbortSignal): Promise<KubernetesContext> {
    const share = this.#reads.since(this.#arrivals.get(metadata.uid) ?? performance.now());
    const { signal, clear } = deadline(budgetMs, 'enrichment', abort);
    try {
      const context = await abandonOnAbort(
        observe(spec.signal, new ClusterView(this.#client, this.#catalog, share)),
        signal,
      );
      if (context.degradedMode) this.#errors.add(1, { error_type: 'not_found' });
      return context;
    } catch (error) {
      this.#errors.add(1, { error_type: 'api_error' });
      throw error;
    } finally {
      clear();
    }
  }
}
