import { dashboard, type Dashboard } from './dashboard.ts';
import { figure, graph, list } from './panels.ts';
import { Queries } from './queries.ts';
import { httpApi, leader, notReady, reconciling, replicas } from './sections.ts';

const queries = new Queries('supabase-operator');
const chosen = 'project_name=~"$project_name"';
const phases = queries.latest('supacontrol_instance_status', 'project_name, phase', chosen);
const perProject = (metric: string, by = 'project_name'): string => queries.latest(`supabase_${metric}`, by, chosen);
const creation = (part: string): string =>
  `sum(${queries.series(`supacontrol_instance_creation_duration_seconds_${part}`)})`;

export const supabase: Dashboard = dashboard({
  name: 'supabase-operator',
  title: 'Supabase',
  description: 'Projects, their databases and backups, and the REST API.',
  filters: { project_name: { label: 'Project', series: queries.series('supacontrol_instance_status') } },
  sections: [
    [
      'Projects',
      [
        leader(queries),
        figure({
          title: 'Running',
          description: 'Instances whose every component is ready.',
          expr: queries.objects('kind="SupabaseInstance"', 'state="ready"'),
        }),
        figure({
          title: 'Failing',
          description: 'Instances that are stalled, or are retried after an error.',
          expr: queries.objects('kind="SupabaseInstance"', 'state="failing"'),
          badFrom: 1,
        }),
        figure({
          title: 'Time to first Running',
          description: 'The mean, over the instances that were created since the operator started.',
          expr: `${creation('sum')} / ${creation('count')}`,
          unit: 's',
        }),
      ],
      [
        notReady(queries, { namespaced: false }),
        list({
          title: 'Phases',
          description: 'Each project, and its `status.phase`.',
          expr: phases,
          columns: { project_name: 'Project', phase: 'Phase' },
          whenEmpty: 'No projects',
        }),
        graph({
          title: 'Projects by phase',
          description: 'Many that leave Running at once point to the cluster, not to a project.',
          lines: { '{{phase}}': `sum by (phase) (${phases})` },
          whenEmpty: 'No projects',
        }),
      ],
    ],
    [
      'Databases',
      [
        graph({
          title: 'Volume in use',
          description: 'Databases and WAL, for the 10 fullest primaries. Postgres stops when its volume is full.',
          unit: 'percentunit',
          limit: 0.8,
          lines: {
            '{{project_name}}': `topk(10, ${perProject('database_volume_used_bytes')} / ${perProject('database_volume_capacity_bytes')})`,
          },
          whenEmpty: 'No built-in databases',
        }),
        graph({
          title: 'Size of the data',
          description: 'Without WAL, for the 10 largest projects.',
          unit: 'bytes',
          lines: { '{{project_name}}': `topk(10, ${perProject('database_size_bytes')})` },
          whenEmpty: 'No built-in databases',
        }),
        graph({
          title: 'Lag of replicas',
          description: 'WAL that a replica has yet to replay, for the 10 furthest behind.',
          unit: 'bytes',
          limit: 64 * 1024 ** 2,
          lines: {
            '{{project_name}} {{member}}': `topk(10, ${perProject('database_replication_lag_bytes', 'project_name, member')})`,
          },
          whenEmpty: 'No replicas',
        }),
      ],
      [
        graph({
          title: 'Connections in use',
          description: 'As a share of `max_connections`, for the 10 fullest primaries.',
          unit: 'percentunit',
          limit: 0.8,
          lines: {
            '{{project_name}}': `topk(10, ${perProject('database_connections')} / ${perProject('database_max_connections')})`,
          },
          whenEmpty: 'No built-in databases',
        }),
        graph({
          title: 'Transactions a second',
          description: 'For the 10 busiest. The figures are read twice a minute, so this is a mean over five.',
          lines: {
            '{{project_name}} {{result}}': `topk(10, max by (project_name, result) (rate(${queries.series('supabase_database_transactions', chosen)}[5m])))`,
          },
          whenEmpty: 'No built-in databases',
        }),
        graph({
          title: 'Lag of the archive',
          description: 'How long the oldest WAL file has waited. Its rows would be lost together with the members.',
          unit: 's',
          limit: 60,
          lines: { '{{project_name}}': `topk(10, ${perProject('database_archive_lag_seconds')})` },
          whenEmpty: 'No built-in databases',
        }),
      ],
    ],
    [
      'Backups',
      [
        list({
          title: 'Newest good backup',
          description: 'Its age is what a lost volume would cost. A project that has never had one is not listed.',
          expr: `time() - ${perProject('backup_last_success_timestamp_seconds')}`,
          columns: { project_name: 'Project' },
          value: 'Age',
          unit: 's',
          whenEmpty: 'No backups',
        }),
        graph({
          title: 'Projects whose backup is in trouble',
          description:
            "The last one failed, the next is over three hours late, or WAL is not archived. The overview's alerts name them.",
          lines: {
            failed: `sum(${perProject('backup_failed')})`,
            overdue: `sum(${perProject('backup_overdue')})`,
            'archive failing': `sum(${perProject('archive_failing')})`,
          },
          whenEmpty: 'No built-in databases',
        }),
      ],
    ],
    httpApi(queries, 'REST API', 'supacontrol'),
    reconciling(queries, 'controller'),
    replicas(queries),
  ],
});
