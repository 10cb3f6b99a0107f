import { isOutcome, NotOursError, parseSpec, stalled, type Outcome } from '@trimtab/reconcile-kit';
import { retire } from '../adoption/take-over.ts';
import { memoryLimitProblem } from '../api/component-mistakes.ts';
import { componentNames } from '../api/components.ts';
import { SupabaseInstance } from '../api/supabase-instance.ts';
import { openArchive } from '../archive/open-archive.ts';
import { restoresFromArchive } from '../archive/sources.ts';
import { openBackup } from '../backups/restore.ts';
import { firstState, wantedVersions } from '../database/database-spec.ts';
import { externalState } from '../database/external.ts';
import { copyState, noteState, recallState } from '../database/state-record.ts';
import { reconcileKeys } from '../keys/keys-secret.ts';
import type { InstanceContext } from '../operator/context.ts';
import { refuseUnknownImageSet } from '../stack/image-sets.ts';
import { isEnabled, layOut, namesOf, type Layout } from '../stack/layout.ts';
import { projectOf, type Project } from '../stack/project.ts';
import { claimNamespace } from './claim-namespace.ts';
import { reserveHosts } from './hosts.ts';
import { reportFailure, reportKeys } from './report.ts';

export interface Settled {
  project: Project;
  /** Parts of the spec that have no effect. */
  notices: string[];
}

/** For a step that has more to say about a child's name being taken than the kit has. */
export function outcomeIfNotOurs(error: unknown): Outcome {
  if (error instanceof NotOursError) return error.outcome;
  throw error;
}

/** The API server refuses such a limit, but an instance may be older than that rule. It must not reach running pods. */
function refuseUnusableLimits({ metadata }: SupabaseInstance, { components }: Layout): Outcome | undefined {
  const running = metadata.deletionTimestamp ? ['database' as const] : componentNames;
  const [problem] = running
    .filter((name) => isEnabled(components, name))
    .flatMap((name) => memoryLimitProblem(name, components[name]) ?? []);
  return problem === undefined ? undefined : stalled('InvalidSpec', problem);
}

/** The last backup must not start a database from an invalid spec, or in a namespace that is another's by now. */
async function refuseLastStart({ instance, run }: InstanceContext): Promise<Outcome | undefined> {
  const { problem } = parseSpec(SupabaseInstance, instance);
  if (problem !== undefined) return stalled('InvalidSpec', `its spec is invalid (${problem}).`);
  return claimNamespace(instance, namesOf(instance.spec), run);
}

/** Settles the keys and the database's state, from which all objects follow. */
export async function settle(context: InstanceContext): Promise<Settled | Outcome> {
  const { instance, run, operator } = context;
  const { settings, references, reservations } = operator;
  const mustNotStart = instance.metadata.deletionTimestamp ? await refuseLastStart(context) : undefined;
  if (mustNotStart) return mustNotStart;

  const recorded = await recallState(context);
  const unknownVersion = refuseUnknownImageSet(instance.spec.chartVersion || recorded?.chartVersion);
  if (unknownVersion) return unknownVersion;
  const open = restoresFromArchive(instance.spec) ? openArchive : openBackup;
  const backup = recorded ? undefined : await open(context);
  if (isOutcome(backup)) return backup;

  const layout = layOut(instance.spec, settings, (recorded ?? backup)?.restore?.hosts);
  const refusal = refuseUnusableLimits(instance, layout) ?? (await reserveHosts(context, layout));
  if (refusal) return refusal;

  const keysContext = { instance, layout, run, references, reservations, restored: backup };
  const kept = await reconcileKeys(keysContext).catch(outcomeIfNotOurs);
  if (isOutcome(kept)) return reportFailure(run, 'SecretsReady', kept);

  const wanted = wantedVersions(instance.spec, layout, {
    recorded: (recorded ?? backup)?.chartVersion,
    adopted: kept.record.adopted,
  });
  const known = recorded ?? { ...firstState(wanted), restore: backup?.restore };
  const state = layout.components.database.external ? externalState(context, known, wanted) : known;
  await noteState(context, state);
  await copyState(context, state);
  const { functionSecrets } = run.status.migrations ?? {};
  const project = projectOf(
    instance.spec,
    layout,
    { ...kept, state, functionSecrets },
    await references.readAll(run, layout),
  );
  reportKeys(run, instance.spec, project, kept);
  const retiring = project.adopted && !project.state.restore ? await retire(project.adopted, layout, run) : undefined;
  return retiring ?? { project, notices: kept.notices };
}
