import { dashboard, type Dashboard } from './dashboard.ts';
import { figure, graph } from './panels.ts';
import { Queries } from './queries.ts';
import { leader, notReady, reconciling, replicas } from './sections.ts';

const queries = new Queries('secret-sync-controller');
const chosen = 'provider=~"$provider"';
const byStore = (metric: string, by = 'provider'): string => queries.rate(`secret_manager_${metric}`, by, chosen);

export const secrets: Dashboard = dashboard({
  name: 'secret-sync-controller',
  title: 'Secrets',
  description: 'Configs, the sources that they read and the stores that they write to.',
  filters: { provider: { label: 'Store', series: queries.series('secret_manager_provider_operations_total') } },
  sections: [
    [
      'Configs',
      [
        leader(queries),
        figure({
          title: 'Secrets in sync',
          description: "The sum of all configs' `status.secretsSynced`.",
          expr: `max(${queries.series('secret_manager_secrets_managed')})`,
        }),
        figure({
          title: 'Ready',
          description: 'Configs whose every key is in sync.',
          expr: queries.objects('state="ready"'),
        }),
        figure({
          title: 'Failing',
          description: 'Configs that are stalled, or are retried after an error. What they had synced stays.',
          expr: queries.objects('state="failing"'),
          badFrom: 1,
        }),
      ],
      [
        notReady(queries),
        graph({
          title: 'Changes to secrets',
          description: 'Drift is a value that someone else changed in the store. If it lasts, two writers are at odds.',
          unit: 'ops',
          lines: {
            'written to {{provider}}': byStore('secrets_updated_total'),
            'drift in {{provider}}': byStore('secrets_diff_detected_total'),
          },
        }),
      ],
    ],
    [
      'Stores',
      [
        graph({
          title: 'Requests',
          description: "A flat top is the controller's own rate limit for that store.",
          unit: 'reqps',
          lines: { '{{provider}} {{operation}}': byStore('provider_operations_total', 'provider, operation') },
        }),
        graph({
          title: 'Requests that fail',
          description: "Refusals, throttling and outages. A config's status quotes the store.",
          unit: 'percentunit',
          lines: {
            '{{provider}}': `${byStore('provider_operation_errors_total')} / ${byStore('provider_operations_total')}`,
          },
        }),
        graph({
          title: 'Time to answer, p95',
          description: 'Without the wait for the rate limit.',
          unit: 's',
          lines: {
            '{{provider}} {{operation}}': queries.quantile(
              0.95,
              'secret_manager_provider_operation_duration_seconds',
              'provider, operation',
              chosen,
            ),
          },
        }),
      ],
    ],
    [
      'Sources',
      [
        graph({
          title: 'Artifact downloads',
          description: "From Flux. If all fail, check that Flux's NetworkPolicy lets the controller in.",
          unit: 'ops',
          lines: {
            all: queries.rate('secret_manager_artifact_downloads_total', 'job'),
            failed: queries.rate('secret_manager_artifact_download_errors_total', 'job'),
          },
          whenEmpty: 'No config reads from Flux',
        }),
        graph({
          title: 'Files',
          description: 'A file is refused if it does not decrypt or parse. Its keys then stay as they are.',
          unit: 'ops',
          lines: { '{{format}} {{result}}': queries.rate('secret_manager_files_processed_total', 'format, result') },
        }),
        graph({
          title: 'Time to decrypt a file, p95',
          description: 'Milliseconds with age. PGP takes longer.',
          unit: 's',
          lines: { p95: queries.quantile(0.95, 'secret_manager_sops_decrypt_duration_seconds') },
          whenEmpty: 'No encrypted files',
        }),
      ],
    ],
    reconciling(queries, 'controller'),
    replicas(queries),
  ],
});
