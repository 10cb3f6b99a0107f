import { isCopyOf, kinds, sameJson } from '@trimtab/reconcile-kit';
import type { DatabaseState } from '../api/database-state.ts';
import type { InstanceContext } from '../operator/context.ts';
import type { Stack } from '../stack/objects.ts';
import type { Project } from '../stack/project.ts';
import { decode, secretOf, store, type StoredStack } from './applied-stack.ts';
import { completed, inputsOf, renderInputs, type Inputs } from './inputs.ts';
import {
  changesWorkloads,
  manifestsOf,
  planUpdate,
  waitingWorkloads,
  withManifests,
  type Manifests,
  type UpdateFacts,
} from './plan-update.ts';
import { takeTurn, type Delay } from './rollout.ts';

/** On an instance. Each new value asks for the update that waits at that moment. */
const requestAnnotation = 'supacontrol.io/apply-update';

/** An outdated copy would take workloads back to what they were. So the cache is believed only if it holds nothing back. */
async function recall(context: InstanceContext, rendered: Manifests): Promise<StoredStack | undefined> {
  const { instance, run } = context;
  const { metadata } = secretOf(context);
  const cached = decode(run.child(kinds.Secret, metadata));
  const isEnough = cached ? sameJson(cached.manifests, rendered) : !instance.status?.credentialsSecretRef;
  return isEnough ? cached : decode(await run.client.find(kinds.Secret, metadata));
}

function databaseChange(then: DatabaseState, now: DatabaseState): UpdateFacts['databaseChange'] {
  const isChanging = ({ promoting, update }: DatabaseState): boolean => (promoting ?? update) !== undefined;
  if (isChanging(now)) return 'under way';
  return isChanging(then) ? 'just ended' : 'none';
}

function gatherFacts(
  context: InstanceContext,
  project: Project,
  { stored, rendered, now }: { stored: StoredStack; rendered: Manifests; now: Inputs },
): UpdateFacts {
  const then = completed(stored.inputs, now);
  const render = (inputs: Inputs): Manifests => renderInputs(context, project, inputs);
  const [before, after] = sameJson(then, now) ? [rendered, rendered] : [render(then), render(now)];
  // A rotation is a change of the spec that reaches the pods through the keys.
  const isDue =
    !sameJson(then.spec, now.spec) && changesWorkloads(before, render({ ...then, spec: now.spec, keys: now.keys }));
  // A copy of a live object has the API server's defaults, which are no difference.
  const applied = Object.entries(stored.manifests).map(([id, old]) => {
    const fresh = rendered[id];
    return [id, old && fresh && isCopyOf(old, fresh, context.instance) ? fresh : old] as const;
  });
  return {
    applied: Object.fromEntries(applied),
    rendered,
    before,
    after,
    isDue,
    databaseChange: databaseChange(then.state, now.state),
  };
}

function report({ instance, run }: InstanceContext, waiting: string[], delay: Delay | undefined): void {
  if (waiting.length === 0) {
    run.condition({ type: 'UpdatePending', status: false, reason: 'WorkloadsCurrent' });
    return;
  }
  const command = `kubectl annotate --overwrite supabaseinstance ${instance.metadata.name} ${requestAnnotation}="$(date +%s)"`;
  const { reason = 'AwaitingDatabase', explanation = [] } = delay ?? {};
  const sentences = [
    `The operator has an update for ${waiting.join(', ')}, which may restart their pods.`,
    explanation,
    delay
      ? `It comes with the next change of the spec that affects a pod. To get it now, run \`${command}\`.`
      : "It comes when the database's switchover or change of image has ended.",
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
  { databaseOnly }: { databaseOnly: boolean },
): Promise<Stack> {
  const { instance, run } = context;
  const [rendered, now] = [manifestsOf(stack), inputsOf(context, project, databaseOnly)];
  const request = instance.metadata.annotations?.[requestAnnotation];
  const stored = await recall(context, rendered);
  let manifests = rendered;
  let delay: Delay | undefined;
  if (stored && !sameJson(stored.manifests, rendered)) {
    const facts = gatherFacts(context, project, { stored, rendered, now });
    const isRequested = request !== undefined && request !== stored.request;
    const least = planUpdate(facts);
    const isDue = facts.isDue || isRequested || sameJson(least, rendered);
    delay = isDue ? undefined : await takeTurn(context);
    manifests = delay ? least : planUpdate({ ...facts, isDue: true });
    // An outdated spec or annotation would look like a change, and a restart cannot be taken back.
    if (!sameJson(manifests, stored.manifests)) await run.checkpoint('RestartWorkloads');
  }
  await store(context, { manifests, inputs: now, request }, stored);
  report(context, waitingWorkloads(manifests, rendered), delay);
  return withManifests(stack, manifests);
}
