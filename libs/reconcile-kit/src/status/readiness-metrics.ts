import type { Meter } from '@opentelemetry/api';
import type { Informer } from '../cache/informer.ts';
import type { KubeObject } from '../resources/objects.ts';
import { findCondition, isFailing, type CommonStatus } from './conditions.ts';

type Reporting = KubeObject & { status?: CommonStatus };
type State = 'ready' | 'progressing' | 'failing' | 'suspended';

/** An outage that takes down more objects than this is one problem, and needs no series for each. */
const mostNamed = 100;

function stateOf(object: Reporting): State {
  const ready = findCondition(object, 'Ready');
  if (ready?.status === 'True') return 'ready';
  if (isFailing(object)) return 'failing';
  return ready?.status === 'False' && !findCondition(object, 'Reconciling') ? 'suspended' : 'progressing';
}

function notReadySince(object: Reporting): number {
  return Date.parse(findCondition(object, 'Ready')?.lastTransitionTime ?? object.metadata.creationTimestamp) / 1000;
}

interface Options<T> {
  /** Only the leader reports. It has every object in its cache, also when the work is sharded. */
  isLeading: () => boolean;
  /** Given when no replica has every object. Each then reports its own, under the label `shard`. */
  shard: { name: string; holds: (object: T) => boolean } | undefined;
  named: boolean;
}

/** Counts a kind's objects by state, and names those that have been not ready for longest. */
export function observeReadiness<T extends Reporting>(
  meter: Meter,
  informer: Informer<T>,
  { isLeading, shard, named }: Options<T>,
): void {
  const { kind } = informer.kind;
  const objects = meter.createObservableGauge('reconcile_kit_objects', { description: 'Objects, by kind and state' });
  const since = meter.createObservableGauge('reconcile_kit_not_ready_since_timestamp_seconds', {
    description: 'When an object that is not suspended stopped being ready',
  });
  meter.addBatchObservableCallback(
    (result) => {
      if (!(shard ? informer.synced : isLeading())) return;
      const ours = shard ? informer.list().filter(shard.holds) : informer.list();
      const { ready = [], progressing = [], failing = [], suspended = [] } = Object.groupBy(ours, stateOf);
      for (const [state, { length }] of Object.entries({ ready, progressing, failing, suspended })) {
        result.observe(objects, length, { kind, state, ...(shard && { shard: shard.name }) });
      }
      const troubled = (named ? [...failing, ...progressing] : [])
        .map((object) => ({ object, time: notReadySince(object) }))
        .sort((one, other) => one.time - other.time);
      for (const { object, time } of troubled.slice(0, mostNamed)) {
        const { namespace = '', name } = object.metadata;
        const reason = findCondition(object, 'Ready')?.reason ?? 'Pending';
        // Not `namespace`, which a scraper sets to that of the controller's pod.
        result.observe(since, time, { kind, object_namespace: namespace, object_name: name, reason });
      }
    },
    [objects, since],
  );
}
