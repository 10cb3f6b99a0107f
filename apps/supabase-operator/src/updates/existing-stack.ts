import { findCondition, kinds, marks, ownerUidOf } from '@trimtab/reconcile-kit';
import type { Kind, KubeObject, ObjectOf } from '@trimtab/reconcile-kit';
import { databaseStateSchema } from '../api/database-state.ts';
import type { Keys } from '../api/key-names.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { InstanceContext } from '../operator/context.ts';
import { decodeSecret } from '../operator/references.ts';
import { componentLabel, layOut } from '../stack/layout.ts';
import { encode, secretOf } from './applied-stack.ts';
import { heldKinds, type HeldManifest, type Manifests } from './plan-update.ts';

type Template = NonNullable<ObjectOf<typeof kinds.Deployment>['spec']>['template'];

/** The fields of the held kinds that a copy has to treat specially. */
interface Spec {
  template?: Template;
  selector?: unknown;
  clusterIP?: string;
}

type Live = KubeObject & { spec?: Spec; data?: Record<string, string> };

function only(entries: Record<string, string> = {}, isKept: (name: string) => boolean): Record<string, string> {
  return Object.fromEntries(Object.entries(entries).filter(([name]) => isKept(name)));
}

/** Without what the API server gives to this one incarnation, and without the mark of a `kubectl rollout restart`. */
function portableSpec({ kind, spec }: Live): object | undefined {
  if (kind === 'Service')
    return spec?.clusterIP === 'None' ? spec : { ...spec, clusterIP: undefined, clusterIPs: undefined };
  if (!spec?.template) return spec;
  const { labels, annotations } = spec.template.metadata ?? {};
  const metadata = {
    labels: only(labels, (name) => !/(^|\/)(controller-uid|job-name)$/.test(name)),
    annotations: only(annotations, (name) => name.startsWith('supacontrol.io/')),
  };
  return { ...spec, selector: kind === 'Job' ? undefined : spec.selector, template: { ...spec.template, metadata } };
}

function copyOf(live: Live): HeldManifest {
  const { name, namespace, labels, annotations } = live.metadata;
  return {
    metadata: { name, namespace, labels, annotations: only(annotations, (key) => key === marks.fields) },
    data: live.data,
    spec: portableSpec(live),
  };
}

/** Whether a run has got as far as applying the spec as it is now. */
function wasApplied(instance: SupabaseInstance): boolean {
  const ready = findCondition(instance, 'Ready');
  const witness = ready?.reason === 'Paused' ? ready : findCondition(instance, 'DatabaseReady');
  return witness !== undefined && witness.observedGeneration === instance.metadata.generation;
}

/**
 * For an instance with no applied stack, as version 0.1.0 left them all: takes its objects as they are for one.
 * This comes before any other step, while the keys and the database's state are still those that the objects were made from.
 * If the spec has changed since, the instance gets the update with that change, and its members are kept until they move.
 */
export async function recordExistingStack(context: InstanceContext): Promise<void> {
  const { instance, run, operator } = context;
  const { spec, status, metadata } = instance;
  const secret = secretOf(context);
  if (run.child(kinds.Secret, secret.metadata) || !status?.database) return;
  const state = databaseStateSchema.parse(status.database);
  const { names, apiUrl } = layOut(spec, operator.settings, state.restore?.hosts);
  // New settings may have moved it to another host, which its pods have to be told.
  const isUnchanged = wasApplied(instance) && (status.apiUrl ?? apiUrl) === apiUrl;
  const mayHaveMembers = !state.engine && !spec.database?.external;
  if (!isUnchanged && !mayHaveMembers) return;

  const selection = { namespace: names.namespace, labelSelector: { matchLabels: names.labels } };
  const lists = await Promise.all(heldKinds.map((kind) => run.client.list(kinds[kind] as Kind<Live>, selection)));
  const objects = lists.flat().filter((object) => ownerUidOf(object) === metadata.uid);
  const held = objects.filter(({ metadata: { labels, deletionTimestamp } }) => {
    const component = labels?.[componentLabel];
    return component !== undefined && !deletionTimestamp && (isUnchanged || component === 'database');
  });
  const manifests: Manifests = Object.fromEntries(held.map((one) => [`${one.kind}/${one.metadata.name}`, copyOf(one)]));
  const keysSecret = objects.find((one) => one.kind === 'Secret' && one.metadata.name === names.keysSecret);
  // A spec that was never applied may be one that cannot be rendered.
  const inputs = { ...(wasApplied(instance) && { spec }), state, keys: decodeSecret(keysSecret ?? {}) as Keys };
  await run.checkpoint('RecordExistingStack');
  await run.applyOnce(kinds.Secret, {
    ...secret,
    data: encode({ manifests, inputs, databaseUpdate: wasApplied(instance) || !mayHaveMembers ? undefined : 1 }),
  });
}
