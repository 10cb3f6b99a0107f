import type { Meter } from '@opentelemetry/api';
import type { Informer, Reconciler } from '@trimtab/reconcile-kit';
import type { SupabaseInstance } from '../api/supabase-instance.ts';

/** The metrics that SupaControl's dashboards and alerts ask for, under its names. */
export class InstanceMetrics {
  readonly #meter: Meter;
  readonly #creation;

  constructor(meter: Meter) {
    this.#meter = meter;
    this.#creation = meter.createHistogram('supacontrol_instance_creation_duration_seconds', {
      description: 'From the creation of an instance until it is first Running',
      advice: { explicitBucketBoundaries: [5, 10, 30, 60, 120, 300, 600, 1200] },
    });
  }

  /** Only the leader reports, so that a sum over replicas is right. */
  observe(instances: Informer<SupabaseInstance>, isLeading: () => boolean): void {
    const total = this.#meter.createObservableGauge('supacontrol_instances_total', { description: 'Instances' });
    const phases = this.#meter.createObservableGauge('supacontrol_instance_status', {
      description: "1 for an instance's phase",
    });
    this.#meter.addBatchObservableCallback(
      (result) => {
        if (!isLeading()) return;
        const all = instances.list();
        result.observe(total, all.length);
        for (const { spec, status } of all) {
          result.observe(phases, 1, { project_name: spec.projectName, phase: status?.phase ?? 'Pending' });
        }
      },
      [total, phases],
    );
  }

  noteStatus(after: SupabaseInstance, before: SupabaseInstance): void {
    if (!after.status?.firstRunningTime || before.status?.firstRunningTime) return;
    this.#creation.record((Date.now() - Date.parse(after.metadata.creationTimestamp)) / 1000);
  }

  measured(reconcile: Reconciler<SupabaseInstance>): Reconciler<SupabaseInstance> {
    const runs = this.#meter.createCounter('supacontrol_reconciliation_total', { description: 'Runs, by phase' });
    const errors = this.#meter.createCounter('supacontrol_reconciliation_errors_total', {
      description: 'Failed runs, by phase',
    });
    const seconds = this.#meter.createHistogram('supacontrol_reconciliation_duration_seconds', {
      description: 'The time of a run, by phase',
      advice: { explicitBucketBoundaries: [0.005, 0.025, 0.1, 0.5, 2.5, 10] },
    });
    return async (instance, run) => {
      const [labels, startedAt] = [{ phase: instance.status?.phase ?? 'Pending' }, performance.now()];
      let failed = true;
      try {
        const outcome = await reconcile(instance, run);
        failed = outcome.type === 'retry' || outcome.type === 'stalled';
        return outcome;
      } finally {
        runs.add(1, labels);
        errors.add(Number(failed), labels);
        seconds.record((performance.now() - startedAt) / 1000, labels);
      }
    };
  }
}
