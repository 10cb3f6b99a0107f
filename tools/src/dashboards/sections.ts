// What several dashboards show.
import type { Section } from './dashboard.ts';
import { figure, graph, list, type Panel } from './panels.ts';
import type { Queries } from './queries.ts';

export function leader(queries: Queries): Panel {
  return figure({
    title: 'Leader',
    description: '1 while a replica leads. At 0 nothing is reconciled, and most other panels go blank.',
    expr: queries.leaders(''),
    badBelow: 1,
  });
}

export function notReady(queries: Queries, { namespaced } = { namespaced: true }): Panel {
  const by = 'kind, object_namespace, object_name, reason';
  return list({
    title: 'Not ready',
    description:
      'Up to 100 objects of each kind, without records, signals and backups. `trimtab status` gives the full cause of each.',
    expr: `time() - ${queries.latest('reconcile_kit_not_ready_since_timestamp_seconds', by)}`,
    columns: {
      kind: 'Kind',
      ...(namespaced && { object_namespace: 'Namespace' }),
      object_name: 'Name',
      reason: 'Reason',
    },
    value: 'For',
    unit: 's',
    whenEmpty: 'No object is reported as not ready',
  });
}

/** `by` is `controller` within one app, and `job` across them. */
export function reconciling(queries: Queries, by: 'controller' | 'job'): Section {
  const legend = `{{${by}}}`;
  return [
    'Reconciling',
    [
      graph({
        title: 'Runs',
        description: 'A converged object is seldom run, so a high rate that lasts means that something keeps changing.',
        unit: 'ops',
        lines: { [legend]: queries.rate('controller_runtime_reconcile_total', by) },
      }),
      graph({
        title: 'Failed runs',
        description: 'Runs that ended in an error. Waiting is none. The log line `reconcile failed` has the cause.',
        unit: 'ops',
        lines: { [legend]: queries.rate('controller_runtime_reconcile_errors_total', by) },
      }),
      graph({
        title: 'Length of a run, p95',
        description: 'Mostly time spent on the API server, a store or a database.',
        unit: 's',
        lines: { [legend]: queries.quantile(0.95, 'controller_runtime_reconcile_time_seconds', by) },
      }),
    ],
    [
      graph({
        title: 'Changes waiting',
        description: 'Objects that have changed and wait for a worker. Periodic re-checks are left out.',
        lines: { [legend]: `sum by (${by}) (${queries.series('workqueue_depth', 'priority="0"')})` },
      }),
      graph({
        title: 'Time in the queue, p95',
        description: 'If it keeps rising, give the controller more CPU, or shard it.',
        unit: 's',
        lines: { [legend]: queries.quantile(0.95, 'workqueue_queue_duration_seconds', by) },
      }),
      graph({
        title: 'Oldest run in progress',
        description: 'A run that only grows older waits for a server that does not answer, until its deadline.',
        unit: 's',
        lines: { [legend]: queries.latest('workqueue_longest_running_processor_seconds', by) },
      }),
    ],
  ];
}

export function replicas(queries: Queries): Section {
  return [
    'Replicas',
    [
      graph({
        title: 'Share of the work',
        description: "A controller's shares add up to 100%. A standby has none.",
        unit: 'percentunit',
        lines: { '{{pod}}': queries.latest('reconcile_kit_share_ratio', 'pod') },
      }),
      graph({
        title: 'CPU',
        description: 'As a share of one core, which is about all that a replica can use.',
        unit: 'percentunit',
        lines: { '{{pod}}': queries.rate('process_cpu_seconds_total', 'pod') },
      }),
      graph({
        title: 'Memory',
        description: 'Resident memory. It follows the number of objects, since each replica caches all of them.',
        unit: 'bytes',
        lines: { '{{pod}}': queries.latest('process_resident_memory_bytes', 'pod') },
      }),
      graph({
        title: 'Uptime',
        description: 'A saw-tooth is a container that keeps restarting.',
        unit: 's',
        lines: { '{{pod}}': `time() - ${queries.latest('process_start_time_seconds', 'pod')}` },
      }),
    ],
  ];
}

export function httpApi(queries: Queries, title: string, prefix: string): Section {
  const whenEmpty = 'No requests';
  return [
    title,
    [
      graph({
        title: 'Requests',
        description: 'By status. The log line `a request failed` has the cause of each 500.',
        unit: 'reqps',
        lines: { '{{status_code}}': queries.rate(`${prefix}_api_requests_total`, 'status_code') },
        whenEmpty,
      }),
      graph({
        title: 'Time to answer, p95',
        description: 'By route, until the end of the answer.',
        unit: 's',
        lines: {
          '{{method}} {{endpoint}}': queries.quantile(
            0.95,
            `${prefix}_api_request_duration_seconds`,
            'method, endpoint',
          ),
        },
        whenEmpty,
      }),
    ],
  ];
}
