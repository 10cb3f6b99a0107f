import type { Meter } from '@opentelemetry/api';
import { dateOf, type Clock, type Informer, type Reconciler } from '@trimtab/reconcile-kit';
import type { SupabaseInstance } from '../api/supabase-instance.ts';

const figureDescriptions = {
  supabase_database_size_bytes: 'The size of all databases of an instance',
  supabase_database_volume_used_bytes: "The size of the primary's databases and its WAL",
  supabase_database_volume_capacity_bytes: "The capacity of the primary's claim",
  supabase_database_replication_lag_bytes: 'How far a replica is behind',
  supabase_database_has_primary: '1 while a primary is ready behind the Service. Absent while none is meant to be',
  supabase_database_connections: "The primary's client sessions",
  supabase_database_max_connections: 'How many sessions the primary allows',
  supabase_database_transactions: "The primary's transactions since its statistics were last reset, by result",
  supabase_database_archive_lag_seconds: 'How long the oldest WAL file has waited to be archived',
  supabase_backup_last_success_timestamp_seconds: 'When the newest good backup started',
  supabase_backup_failed: '1 while the last backup has failed, or none can be made',
  supabase_backup_overdue: '1 while a scheduled backup is over three hours late',
  supabase_archive_failing: '1 while WAL cannot be archived, or a base backup cannot be taken',
  supabase_archive_recoverable_from_timestamp_seconds: 'The earliest time that an instance can be restored to',
  supabase_update_pending: '1 while the operator has an update that the workloads have not been given',
  supabase_update_blocked: "1 while that update waits because another instance's has failed",
};

export type Figure = [name: keyof typeof figureDescriptions, value: number, labels?: Record<string, string>];

/** Long enough for the slowest recheck. After it, another replica has the instance, or it is gone. */
const figuresLastMs = 150_000;

/** Those that start with `supacontrol_` are what SupaControl's dashboards and alerts ask for. */
export class InstanceMetrics {
  readonly #meter: Meter;
  readonly #clock: Clock;
  readonly #creation;
  readonly #noted = new Map<string, { notedAt: number; figures: Figure[] }>();

  constructor(meter: Meter, clock: Clock) {
    this.#clock = clock;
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

  /** Publishes what runs have noted, and what `derived` gives, which holds also for an instance whose runs are stuck. */
  observeFigures(instances: Informer<SupabaseInstance>, derived: (instance: SupabaseInstance) => Figure[]): void {
    const gauges = new Map(
      Object.entries(figureDescriptions).map(([name, description]) => [
        name,
        this.#meter.createObservableGauge(name, { description }),
      ]),
    );
    this.#meter.addBatchObservableCallback(
      (result) => {
        for (const [uid, { notedAt }] of this.#noted) {
          if (this.#clock.now() - notedAt > figuresLastMs) this.#noted.delete(uid);
        }
        for (const instance of instances.list()) {
          const { metadata, spec } = instance;
          for (const [name, value, labels] of [
            ...(this.#noted.get(metadata.uid)?.figures ?? []),
            ...derived(instance),
          ]) {
            const gauge = gauges.get(name);
            if (gauge)
              result.observe(gauge, value, { instance_name: metadata.name, project_name: spec.projectName, ...labels });
          }
        }
      },
      [...gauges.values()],
    );
  }

  /** Figures that always move, which status therefore does not hold. */
  noteFigures({ metadata }: SupabaseInstance, figures: Figure[]): void {
    this.#noted.set(metadata.uid, { notedAt: this.#clock.now(), figures });
  }

  noteStatus(after: SupabaseInstance, before: SupabaseInstance): void {
    if (!after.status?.firstRunningTime || before.status?.firstRunningTime) return;
    this.#creation.record((dateOf(this.#clock).getTime() - Date.parse(after.metadata.creationTimestamp)) / 1000);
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
