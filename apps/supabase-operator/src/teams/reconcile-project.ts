import {
  deferred,
  done,
  durationMs,
  findCondition,
  isOutcome,
  kinds,
  mergeOutcomes,
  timestamp,
  wait,
  type Outcome,
} from '@trimtab/reconcile-kit';
import type { InstanceSpec, SupabaseInstance } from '../api/supabase-instance.ts';
import { SupabaseProject } from '../api/supabase-project.ts';
import { grantAccess, revokeAccess } from './access.ts';
import { admit, findOffer } from './admit.ts';
import type { ProjectContext } from './context.ts';
import { applyCopies } from './copies.ts';
import { deliverKeys, keysOf } from './deliver-keys.ts';
import { applyInstance, findInstance, passOnUrgent } from './own-instance.ts';
import { mirrorStatus, outcomeOf } from './report.ts';
import { resumeClone } from './resume.ts';

const dayMs = 86_400_000;
/** A later time has more digits in its year than RFC 3339 allows. */
const lastTime = Date.parse('9999-01-01T00:00:00Z');

/** Until then, its namespace may be another's. */
const hasNamespace = (instance: SupabaseInstance): boolean =>
  findCondition(instance, 'NamespaceReady')?.status === 'True';

/** Has the instance follow the project's spec. Returns the instance as it is then, and why the spec was not applied. */
async function followSpec(
  context: ProjectContext,
  live: SupabaseInstance | undefined,
): Promise<{ instance: SupabaseInstance | undefined; problem: Outcome | undefined }> {
  const copy = async (wanted: InstanceSpec | Outcome): Promise<Outcome | undefined> =>
    live && hasNamespace(live) && !live.metadata.deletionTimestamp
      ? applyCopies(context, isOutcome(wanted) ? live.spec : wanted, live.spec)
      : undefined;
  const offer = findOffer(context);
  context.run.status.limits = isOutcome(offer) ? undefined : offer.limits;
  const wanted = isOutcome(offer) ? offer : admit(context, offer, live);
  // The copies come first, or pods would restart once without them and again with them.
  const uncopied = await copy(wanted);
  const admitted = uncopied?.type === 'stalled' && !isOutcome(wanted) ? uncopied : wanted;
  const applied =
    isOutcome(offer) || isOutcome(admitted)
      ? (admitted as Outcome)
      : await applyInstance(context, offer, admitted, live);
  if (!isOutcome(applied)) return { instance: applied, problem: uncopied };
  return {
    instance: live && context.run.status.instanceName !== undefined ? live : undefined,
    problem: applied === uncopied ? applied : mergeOutcomes(applied, uncopied),
  };
}

async function converge(context: ProjectContext): Promise<Outcome> {
  const { run } = context;
  const live = await findInstance(context);
  if (isOutcome(live)) {
    await revokeAccess(context);
    await run.prune(kinds.Secret);
    return live;
  }
  const { instance, problem } = await followSpec(context, live);
  if (!instance) return mergeOutcomes(problem);
  if (instance === live) await passOnUrgent(context, instance);

  const notices =
    hasNamespace(instance) && !instance.metadata.deletionTimestamp ? await grantAccess(context, instance) : [];
  mirrorStatus(context, instance, notices);
  const keys = await keysOf(context, instance);
  const outcome = outcomeOf(context, instance);
  if (!keys)
    return mergeOutcomes(
      problem,
      outcome.type === 'done' ? wait('Progressing', 'The keys are being copied.') : outcome,
    );
  return mergeOutcomes(
    problem,
    await deliverKeys(context, instance, keys),
    outcome,
    await resumeClone(context, instance, keys),
  );
}

/** A project expires whatever else is wrong with it. */
export async function reconcileProject(context: ProjectContext): Promise<Outcome> {
  const { project, run } = context;
  const { metadata, spec } = project;
  if (spec.expiresAfter === undefined) {
    run.status.expiresAt = undefined;
    return converge(context);
  }
  const expiresAt = Math.min(Date.parse(metadata.creationTimestamp) + durationMs(spec.expiresAfter), lastTime);
  const leftMs = expiresAt - run.now().getTime();
  run.status.expiresAt = timestamp(expiresAt);
  if (leftMs <= 0) {
    await run.checkpoint('Expire');
    await run.client.delete(SupabaseProject, metadata, { uid: metadata.uid });
    run.event({ type: 'Normal', reason: 'Expired', message: `It is deleted, as ${spec.expiresAfter} have passed.` });
    return deferred();
  }
  const outcome = await converge(context);
  // A suspended object is never run again by the clock.
  const awake = outcome.type === 'suspended' ? wait(outcome.reason, outcome.message) : outcome;
  return mergeOutcomes(awake, done({ recheckAfterMs: Math.min(leftMs, dayMs) }));
}
