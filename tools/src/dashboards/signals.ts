import { dashboard, type Dashboard } from './dashboard.ts';
import { figure, graph } from './panels.ts';
import { Queries } from './queries.ts';
import { httpApi, leader, reconciling, replicas } from './sections.ts';

const queries = new Queries('signal-controller');

export const signals: Dashboard = dashboard({
  name: 'signal-controller',
  title: 'Signals',
  description: 'Signals from their intake to their classification, and the policy that decides it.',
  sections: [
    [
      'Signals',
      [
        leader(queries),
        figure({
          title: 'In progress',
          description: 'Signals that are not classified yet. Outside a storm there are next to none.',
          expr: queries.objects('state="progressing"'),
        }),
        figure({
          title: 'Failing',
          description: 'Signals that have failed, or are retried after an error.',
          expr: queries.objects('state="failing"'),
          badFrom: 1,
        }),
        figure({
          title: 'Policy rejected',
          description: '1 while the policy in the ConfigMap is not the one in force.',
          expr: `max(${queries.series('signalprocessing_policy_rejected')})`,
          badFrom: 1,
        }),
      ],
      [
        graph({
          title: 'Signals finished',
          description: "A failed signal's status says at which step.",
          unit: 'ops',
          lines: { '{{result}}': queries.rate('signalprocessing_processing_total', 'result', 'phase="completed"') },
        }),
        graph({
          title: 'Time of each step, p95',
          description: '`completed` is a whole signal.',
          unit: 's',
          lines: { '{{phase}}': queries.quantile(0.95, 'signalprocessing_processing_duration_seconds', 'phase') },
        }),
        graph({
          title: 'Targets that could not be read',
          description: 'A signal whose target is gone is still classified. `api_error` is tried again.',
          unit: 'ops',
          lines: { '{{error_type}}': queries.rate('signalprocessing_enrichment_errors_total', 'error_type') },
        }),
      ],
    ],
    httpApi(queries, 'Webhook and audit query', 'signalprocessing'),
    reconciling(queries, 'controller'),
    replicas(queries),
  ],
});
