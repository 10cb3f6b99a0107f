import { dns } from './dns.ts';
import { overview } from './overview.ts';
import { secrets } from './secrets.ts';
import { signals } from './signals.ts';
import { supabase } from './supabase.ts';

/** JSON has no comments, and Grafana ignores a key that it does not know. */
const mark = { __comment: 'Generated from tools/src/dashboards by `npm run generate`.' };

/** Each dashboard's file in the chart, and its text. */
export function dashboardFiles(): [string, string][] {
  return [overview, supabase, secrets, dns, signals].map(({ name, model }) => [
    `charts/trimtab/dashboards/${name}.json`,
    `${JSON.stringify({ ...mark, ...model }, null, 2)}\n`,
  ]);
}
