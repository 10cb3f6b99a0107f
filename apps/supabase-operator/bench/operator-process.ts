import { join } from 'node:path';
import { eventually, startBundle, sumMetric, workspaceRoot, type RunningBundle } from '@trimtab/testbed';

export interface OperatorProcess extends RunningBundle {
  metric: (name: string) => Promise<number>;
}

/** Starts the built operator as a process of its own, and waits until it leads. */
export async function startOperator(
  kubeconfig: string,
  settings: Record<string, string> = {},
): Promise<OperatorProcess> {
  const env = { KUBECONFIG: kubeconfig, POD_NAMESPACE: 'default', SERVER_PORT: 'off', ...settings };
  const bundle = startBundle(join(workspaceRoot, 'dist/apps/supabase-operator'), env);
  const metric = async (name: string): Promise<number> => sumMetric((await bundle.get('/metrics')).text, name);
  await until(async () => (await metric('leader_election_master_status')) === 1);
  return { ...bundle, metric };
}

export async function until(holds: () => boolean | Promise<boolean>, intervalMs = 50): Promise<void> {
  const check = async (): Promise<void> => {
    if (!(await holds())) throw new Error(`It never came true: ${holds.toString()}`);
  };
  await eventually(check, { intervalMs, timeoutMs: 900_000 });
}
