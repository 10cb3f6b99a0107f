import type { AppContext } from '@trimtab/controller-host';
import { kinds, sameJson, type Controller } from '@trimtab/reconcile-kit';
import { SupabaseInstance, type InstanceStatus } from '../api/supabase-instance.ts';
import type { Settings } from '../settings.ts';
import { instanceLabel, managedBy, namesOf, type Names } from '../stack/layout.ts';
import { stackKinds } from '../stack/render.ts';
import { cleanUp } from './clean-up.ts';
import { hostsOf } from './guards.ts';
import type { Pod } from './health.ts';
import { InstanceMetrics } from './metrics.ts';
import { reconcile } from './reconcile.ts';
import { ReferenceReader } from './references.ts';
import { summarize } from './report.ts';

const placeOf = ({ namespace, project }: Pick<Names, 'namespace' | 'project'>): string => `${namespace}/${project}`;

function placeOfPod({ metadata }: Pod): string {
  return placeOf({ namespace: metadata.namespace ?? '', project: metadata.labels?.[instanceLabel] ?? '' });
}

function credentialsOf({ spec, status = {} }: SupabaseInstance): unknown {
  const { credentialsSecretRef, exportedKeys, credentialsVersion }: InstanceStatus = status;
  return [spec.exportCredentialsTo, credentialsSecretRef, exportedKeys, credentialsVersion];
}

export function controlInstances({ manager, events, settings }: AppContext<Settings>): Controller<SupabaseInstance> {
  const pods = manager.informer(kinds.Pod, {
    labelSelector: { matchLabels: managedBy },
    trim: (pod) => ({ ...pod, spec: undefined }),
  });
  const podsAt = pods.index((pod) => [placeOfPod(pod)]);
  const podsOf = (names: Names): Pod[] =>
    podsAt(placeOf(names))
      .filter(({ status }) => status?.phase !== 'Succeeded' && status?.phase !== 'Failed')
      .sort((one, other) => one.metadata.name.localeCompare(other.metadata.name));
  const holdersOf = manager.informer(SupabaseInstance).index(hostsOf);
  const surroundings = { settings, references: new ReferenceReader(manager), podsOf, holdersOf };

  const metrics = new InstanceMetrics(manager.meter);
  const controller = manager.control({
    kind: SupabaseInstance,
    owns: [kinds.Namespace, ...stackKinds.map((kind) => kinds[kind])],
    reconcile: metrics.measured((instance, run) => reconcile(instance, run, surroundings)),
    finalizer: { name: 'supacontrol.qubitquilt.com/finalizer', cleanUp },
    shardKey: ({ spec }) => spec.projectName,
    summarize,
    onStatusWritten(after, before) {
      metrics.noteStatus(after, before);
      if (!sameJson(after.status?.endpoints ?? [], before.status?.endpoints ?? []))
        events.publish('endpoints.changed', after);
      // A new generation may have changed who may export the keys.
      const isNewSpec = after.status?.observedGeneration !== before.status?.observedGeneration;
      const changed = !sameJson(credentialsOf(after), credentialsOf(before));
      if (after.status?.credentialsSecretRef && (changed || isNewSpec)) events.publish('credentials.changed', after);
    },
  });

  metrics.observe(controller.informer, () => manager.leading);
  controller.informer.onChange(({ type, object, previous }) => {
    // DNS also selects instances by their labels, whose change writes no status.
    const relabelled = previous && !sameJson(previous.metadata.labels, object.metadata.labels);
    if (!manager.leading || (type !== 'deleted' && !relabelled)) return;
    events.publish('endpoints.changed', object);
    if (type === 'deleted') events.publish('credentials.changed', object);
  });

  const instancesAt = controller.informer.index(({ spec }) => [placeOf(namesOf(spec))]);
  return controller.watch(pods, (pod) => instancesAt(placeOfPod(pod)).map(({ metadata }) => metadata));
}
