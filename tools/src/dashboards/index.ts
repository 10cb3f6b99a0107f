import { dns } from './dns.ts';
import { overview } from './overview.ts';
import { secrets } from './secrets.ts';
import { signals } from './signals.ts';
import { supabase } from './supabase.ts';

/** Each dashboard's file in the chart, and its text. */
export function dashboardFiles(): [string, string][] {
  return [overview, supabase, secrets, dns, signals].map(({ name, model }) => [
    `charts/trimtab/dashboards/${name}.json`,
    `${JSON.stringify(model, null, 2)}\n`,
  ]);
}
