import { deferred, kinds, sameJson, type Change, type Manager } from '@trimtab/reconcile-kit';
import { SupabaseDatabase } from '../api/supabase-database.ts';
import { projectOfPod, type OperatorContext } from '../operator/context.ts';
import { componentLabel } from '../stack/layout.ts';
import { memberNames } from '../stack/member-names.ts';
import type { Pod } from '../stack/objects.ts';
import { substanceOf } from './observe.ts';
import { prunedKinds, reconcileDatabase } from './reconcile-database.ts';

/** False for the changes that a member's pod has every few seconds while rows are written. */
export function isNews({ type, object, previous }: Change<Pod>): boolean {
  return type === 'deleted' || !previous || !sameJson(substanceOf(previous), substanceOf(object));
}

const ownComponents: unknown[] = ['database', 'backup', 'image-check'];

export function controlDatabases(manager: Manager, operator: OperatorContext): void {
  const controller = manager.control({
    kind: SupabaseDatabase,
    // Its instance is named there for the same causes.
    namedInMetrics: false,
    owns: [kinds.StatefulSet, kinds.PersistentVolumeClaim, ...prunedKinds],
    reconcile(database, run) {
      const { instanceRef } = database.spec;
      const instance = operator.instances.get(instanceRef);
      // The garbage collector is about to take one whose instance is gone.
      if (instance?.metadata.uid !== instanceRef.uid) return deferred({ recheckAfterMs: 1000 });
      return reconcileDatabase({ database, instance, names: memberNames(database.spec), run, operator });
    },
    timestamps: ['observedAt'],
    shardKey: ({ spec }) => spec.projectName,
  });
  const databasesOf = controller.informer.index(({ spec }) => [spec.projectName]);
  controller.watch(operator.nodes, ({ metadata }, { object, previous }) =>
    object.spec?.unschedulable === previous?.spec?.unschedulable
      ? []
      : operator.pods
          .list()
          .flatMap((pod) =>
            pod.spec?.nodeName === metadata.name
              ? databasesOf(projectOfPod(pod)).map((database) => database.metadata)
              : [],
          ),
  );
  controller.watch(operator.pods, (pod, change) =>
    ownComponents.includes(pod.metadata.labels?.[componentLabel]) && isNews(change)
      ? databasesOf(projectOfPod(pod)).map(({ metadata }) => metadata)
      : [],
  );
}
