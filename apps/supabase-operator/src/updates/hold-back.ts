import { isCopyOf, kinds, sameJson } from '@trimtab/reconcile-kit';
import { configurationOf } from '../database/database-spec.ts';
import { isCurrent } from '../database/own-database.ts';
import { databaseOf } from '../database/state-record.ts';
import type { InstanceContext } from '../operator/context.ts';
import type { Stack } from '../stack/objects.ts';
import type { Project } from '../stack/project.ts';
import { decode, secretOf, store, type StoredStack } from './applied-stack.ts';
import { completed, inputsOf, projectFrom, type Inputs } from './inputs.ts';
import { changesWorkloads, manifestsOf, planUpdate, waitingWorkloads, withManifests } from './plan-update.ts';
import type { Manifests, UpdateFacts } from './plan-update.ts';
import { closed, followSpec, releasedMemberNames, splitReleased } from './released-members.ts';
import { takeTurn, type Delay } from './rollout.ts';

/** On an instance. Each new value asks for the update that waits at that moment. */
export const updateRequestAnnotation = 'supacontrol.io/apply-update';

export interface HeldStack {
  stack: Stack;
  /** It has the members that version 0.1.0 made. */
  isReleased: boolean;
  /** Rises each time that the database may take a waiting update. For those members, that is the move. */
  databaseUpdate: number | undefined;
}

/** An outdated copy would take workloads back to what they were. So the cache is believed only if it holds nothing back. */
async function recall(context: InstanceContext, rendered: Manifests): Promise<StoredStack | undefined> {
  const { instance, run } = context;
  const { metadata } = secretOf(context);
  const cached = decode(run.child(kinds.Secret, metadata));
  const isEnough = cached ? sameJson(cached.manifests, rendered) : !instance.status?.credentialsSecretRef;
  return isEnough ? cached : decode(await run.client.find(kinds.Secret, metadata));
}

function gatherFacts(
  context: InstanceContext,
  project: Project,
  { kept, rendered, then, now }: { kept: Manifests; rendered: Manifests; then: Inputs; now: Inputs },
): UpdateFacts {
  const render = (inputs: Inputs): Manifests =>
    manifestsOf(context.operator.render(projectFrom(context, project, inputs), inputs));
  const [before, after] = sameJson(then, now) ? [rendered, rendered] : [render(then), render(now)];
  // A rotation is a change of the spec that reaches the pods through the keys.
  const isDue =
    !sameJson(then.spec, now.spec) && changesWorkloads(before, render({ ...then, spec: now.spec, keys: now.keys }));
  // A copy of a live object has the API server's defaults, which are no difference.
  const applied = Object.entries(kept).map(([id, old]) => {
    const fresh = rendered[id];
    return [id, old && fresh && isCopyOf(old, fresh, context.instance) ? fresh : old] as const;
  });
  return { applied: Object.fromEntries(applied), rendered, before, after, isDue };
}

function changesDatabase(context: InstanceContext, project: Project, then: Inputs, now: Inputs): boolean {
  const configuration = (inputs: Inputs): unknown => {
    const { postgres, ...rest } = configurationOf(inputs.spec, projectFrom(context, project, inputs));
    // That is a NetworkPolicy, which is the instance's.
    return { ...rest, ...postgres, allowFrom: undefined };
  };
  return !sameJson(configuration(then), configuration(now));
}

function report({ instance, run }: InstanceContext, waiting: string[], delay: Delay | undefined): void {
  if (waiting.length === 0) {
    run.condition({ type: 'UpdatePending', status: false, reason: 'WorkloadsCurrent' });
    return;
  }
  const command = `kubectl annotate --overwrite supabaseinstance ${instance.metadata.name} ${updateRequestAnnotation}="$(date +%s)"`;
  const { reason = 'AwaitingDatabase', explanation = [] } = delay ?? {};
  const sentences = [
    `The operator has an update for ${waiting.join(', ')}, which may restart their pods.`,
    explanation,
    delay
      ? `It comes with the next change of the spec that affects those pods. To get it now, run \`${command}\`.`
      : 'The database is about to take it.',
  ];
  run.condition({ type: 'UpdatePending', status: true, reason, message: sentences.flat().join(' ') });
}

/**
 * Returns the stack to apply: the rendered one, but without what would change only because the operator has.
 * The decision is stored first, and the condition `UpdatePending` says what waits.
 */
export async function holdBackUpdate(
  context: InstanceContext,
  project: Project,
  stack: Stack,
  options: { databaseOnly: boolean; needsNewEngine: boolean },
): Promise<HeldStack> {
  const { instance, run } = context;
  const [rendered, now] = [manifestsOf(stack), inputsOf(context, project, options.databaseOnly)];
  const request = instance.metadata.annotations?.[updateRequestAnnotation];
  const stored = await recall(context, rendered);
  const then = completed(stored?.inputs ?? {}, now);
  const { released, others: kept } = splitReleased(stored?.manifests ?? rendered, project);
  const isReleased = Object.keys(released).length > 0;
  const database = databaseOf(context);
  const lastUpdate = stored?.databaseUpdate ?? database?.spec.updateRequest;
  // For its last backup the primary is restarted and all else is stopped, so there are no pods to spare.
  if (instance.metadata.deletionTimestamp) {
    if (stored && isReleased) await store(context, stored, stored);
    return {
      stack: withManifests(stack, { ...rendered, ...closed(released, project) }),
      isReleased,
      databaseUpdate: lastUpdate,
    };
  }

  const members = isReleased ? releasedMemberNames(released) : (database?.status?.awaitingUpdate ?? []);
  const wasAsked = isReleased
    ? lastUpdate !== undefined
    : !database || !isCurrent(database) || database.spec.updateRequest !== lastUpdate;
  const databaseWaits = members.length > 0 && !wasAsked;
  const isRequested = request !== undefined && request !== stored?.request;
  const mustMove = isReleased && (options.needsNewEngine || changesDatabase(context, project, then, now));
  const facts = sameJson(kept, rendered) ? undefined : gatherFacts(context, project, { kept, rendered, then, now });
  const least = facts ? planUpdate(facts) : rendered;

  const needsTurn = !isRequested && ((databaseWaits && !mustMove) || !sameJson(least, rendered));
  const delay = needsTurn ? await takeTurn(context) : undefined;
  const planned = delay ? least : rendered;
  // A request is passed on in any case, since the database may not have said yet that it waits.
  const databaseUpdate = isRequested || (databaseWaits && (!delay || mustMove)) ? (lastUpdate ?? 0) + 1 : lastUpdate;
  const isPasswordNew = then.keys['postgres-password'] !== now.keys['postgres-password'];
  const manifests = { ...planned, ...followSpec(released, project, isPasswordNew) };
  // An outdated spec or annotation would look like a change, and a restart cannot be taken back.
  if (stored && (!sameJson(manifests, stored.manifests) || databaseUpdate !== lastUpdate))
    await run.checkpoint('RestartWorkloads');
  await store(context, { manifests, inputs: now, request, databaseUpdate }, stored);
  report(context, [...members, ...waitingWorkloads(planned, rendered)].sort(), delay);
  return { stack: withManifests(stack, manifests), isReleased, databaseUpdate };
}
