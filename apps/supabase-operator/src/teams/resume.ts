// A clone starts with its webhooks and cron jobs off: see archive/pod-files/detach-recovered.sql.
import { findCondition, messageOf, retry, type Outcome } from '@trimtab/reconcile-kit';
import type { Keys } from '../api/key-names.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { sideEffects } from '../api/supabase-project.ts';
import { withSession } from '../sql/session.ts';
import { layOut } from '../stack/layout.ts';
import type { ProjectContext } from './context.ts';

const patienceMs = 15_000;

/** Switches on what the spec now allows. Returns nothing unless that fails. */
export async function resumeClone(
  { project, run, operator }: ProjectContext,
  instance: SupabaseInstance,
  keys: Keys,
): Promise<Outcome | undefined> {
  const { fireWebhooks: webhooks, runCronJobs: cron } = project.spec.cloneFrom ?? {};
  const resumed = run.status.resumed ?? [];
  const due = sideEffects.filter((effect) => ({ webhooks, cron })[effect] && !resumed.includes(effect));
  const { completed, plan } = instance.status?.database?.restore ?? {};
  const isUp = findCondition(instance, 'DatabaseReady')?.status === 'True';
  if (due.length === 0 || !completed || !plan?.isCopy || !isUp) return undefined;

  await run.checkpoint('ResumeClone');
  const login = { ...layOut(instance.spec, operator.settings).database, password: keys['postgres-password'] };
  try {
    await withSession(login, AbortSignal.any([run.signal, AbortSignal.timeout(patienceMs)]), ({ query }) =>
      query('select supabase_copy.resume(kind) from unnest($1::text[]) as kind', [due]),
    );
  } catch (error) {
    return retry('ResumeFailed', `The clone's ${due.join(' and ')} could not be switched on: ${messageOf(error)}`);
  }
  run.status.resumed = [...resumed, ...due];
  return undefined;
}
