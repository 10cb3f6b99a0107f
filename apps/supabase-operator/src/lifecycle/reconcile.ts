import { OutcomeError, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { retire } from '../adoption/take-over.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { keepKeys } from '../keys/keys-secret.ts';
import type { Settings } from '../settings.ts';
import { layOut, type Names } from '../stack/layout.ts';
import { projectOf } from '../stack/project.ts';
import { renderStack } from '../stack/render.ts';
import { applyStack } from './apply-stack.ts';
import { claimNamespace } from './claim-namespace.ts';
import { refuseLostClaim, refuseTakenHosts, stopWorkloads } from './guards.ts';
import { assessHealth, type Pod } from './health.ts';
import type { ReferenceReader } from './references.ts';
import { enterPhase, reportHealth, reportIngresses, reportKeys, reportNotices, reportPaused } from './report.ts';

export interface Surroundings {
  settings: Settings;
  references: ReferenceReader;
  podsOf: (names: Names) => Pod[];
  /** The instances whose status has this host. */
  holdersOf: (host: string) => SupabaseInstance[];
}

/** If the step ends the run, its condition says why. */
async function step<T>(run: Run<SupabaseInstance>, type: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof OutcomeError) run.condition({ ...error.outcome, type, status: false });
    throw error;
  }
}

export async function reconcile(
  instance: SupabaseInstance,
  run: Run<SupabaseInstance>,
  { settings, references, podsOf, holdersOf }: Surroundings,
): Promise<Outcome> {
  const { spec } = instance;
  const layout = layOut(spec, settings);
  if (run.status.phase === undefined) {
    enterPhase(run.status, 'Pending');
    await run.saveStatus();
  }

  await step(run, 'NamespaceReady', claimNamespace(instance, layout.names, run));
  run.status.namespace = layout.names.namespace;
  run.condition({ type: 'NamespaceReady', status: true, reason: 'NamespaceExists' });

  refuseTakenHosts(instance, layout, holdersOf);
  const kept = await step(run, 'SecretsReady', keepKeys({ instance, layout, run, references })).catch(
    async (error: unknown) => {
      if (layout.paused) await stopWorkloads(run);
      throw error;
    },
  );
  const project = projectOf(spec, layout, kept, await references.readAll(run, layout));
  reportKeys(run, spec, project, kept);

  await step(run, 'DatabaseReady', refuseLostClaim(run, project));
  if (project.adopted) await retire(project.adopted, layout, run);

  const live = await applyStack(instance, project, renderStack(project), run);
  run.status.provisioningJobName = live.Job[0]?.metadata.name;
  reportIngresses(run, live.Ingress);
  reportNotices(run, spec, project, live, kept.notices);
  const pods = podsOf(layout.names);
  return layout.paused ? reportPaused(run, pods.length) : reportHealth(run, assessHealth(project, live, pods));
}
