import { dashboard, type Dashboard } from './dashboard.ts';
import { figure, graph, list } from './panels.ts';
import { controllers, Queries } from './queries.ts';
import { notReady, reconciling, replicas } from './sections.ts';

const queries = new Queries(...controllers);
const alerts = 'ALERTS{alertname=~"Trimtab.*", namespace="$namespace"}';

export const overview: Dashboard = dashboard({
  name: 'overview',
  title: 'Overview',
  description: 'Start here: whether every controller works, and which objects need a person.',
  sections: [
    [
      'Health',
      [
        figure({
          title: 'Leaders',
          description: '1 for each controller that has a leader. At 0 its objects are not reconciled.',
          expr: queries.leaders('job'),
          legend: '{{job}}',
          badBelow: 1,
        }),
      ],
      [
        figure({
          title: 'Ready',
          description: 'Objects that were seen working.',
          expr: queries.objects('state="ready"', 'kind!="SignalProcessing"'),
        }),
        figure({
          title: 'Progressing',
          description: 'Objects that are starting, or wait for something else.',
          expr: queries.objects('state="progressing"', 'kind!="SignalProcessing"'),
        }),
        figure({
          title: 'Failing',
          description: 'Objects that are stalled, or are retried after an error.',
          expr: queries.objects('state="failing"', 'kind!="SignalProcessing"'),
          badFrom: 1,
        }),
        figure({
          title: 'Suspended',
          description: 'Objects that someone has suspended or paused. They raise no alert.',
          expr: queries.objects('state="suspended"', 'kind!="SignalProcessing"'),
        }),
      ],
      [
        notReady(queries),
        list({
          title: 'Alerts',
          description: 'Firing, and pending. Each has a section in docs/runbook.md.',
          expr: `count by (alertname, alertstate, severity, job, object_namespace, object_name) (${alerts})`,
          columns: {
            alertname: 'Alert',
            alertstate: 'State',
            severity: 'Severity',
            job: 'Controller',
            object_namespace: 'Namespace',
            object_name: 'Name',
          },
          whenEmpty: 'No alerts',
        }),
      ],
    ],
    reconciling(queries, 'job'),
    [
      'Events between controllers',
      [
        graph({
          title: 'Published',
          description: 'A dropped event loses nothing: its change arrives with the next sweep, within a minute.',
          unit: 'ops',
          lines: { '{{event}} {{result}}': queries.rate('trimtab_events_published_total', 'event, result') },
          whenEmpty: 'No Redis is set',
        }),
        graph({
          title: 'Received',
          description: 'An event is set aside after five failures. The log line `handling failed` has the cause.',
          unit: 'ops',
          lines: { '{{event}} {{result}}': queries.rate('trimtab_events_received_total', 'event, result') },
          whenEmpty: 'No Redis is set',
        }),
      ],
    ],
    replicas(queries),
  ],
});
