import { hash } from 'node:crypto';
import type { DatabaseState } from '../api/database-state.ts';
import type { DatabaseSpec } from '../api/supabase-database.ts';
import { memberStatefulSet, type Member } from '../members/stateful-set.ts';
import { dataVolume, memberImage, memberNames } from '../stack/member-names.ts';
import type { Stack } from '../stack/objects.ts';
import { hasLostData, replicasOf, type Facts, type Plan, type Progress } from './facts.ts';

/** On a pod template: a digest of the rest of it. A pod's own spec cannot be compared, since admission changes it. */
export const revisionAnnotation = 'supacontrol.io/revision';
/** On a pod template: what it follows from that is not in the spec, or not in the template. */
export const inputsAnnotation = 'supacontrol.io/inputs';

/** A primary that has not come up in this time may be on a node that is gone, and the replicas get their chance. */
const headStartMs = 5 * 60_000;

/** The member whose volume is filled. It is the only one that can mount an adopted release's root key. */
export const filledMember = 0;

export function volumeOf(
  spec: DatabaseSpec,
  { dataGeneration }: Pick<DatabaseState, 'dataGeneration'>,
  member: number,
): ReturnType<typeof dataVolume> {
  return dataVolume(memberNames(spec), member, { dataGeneration, adopted: spec.adoptedVolumes?.database });
}

export function memberOf(spec: DatabaseSpec, { phase, state, mode }: Progress, number: number, running = true): Member {
  if (phase.name === 'Filling' && number === filledMember && phase.replacement.source.type !== 'archive')
    return { number, image: phase.replacement.image, ...volumeOf(spec, phase, number), mode: 'loading', running };
  return {
    number,
    image: memberImage(state, number),
    ...volumeOf(spec, state, number),
    mode: mode ?? 'serving',
    running,
  };
}

export function inputsOf({ digests }: DatabaseSpec, { image, claim, mode }: Member): string {
  return [mode, image, claim, digests.env].join(' ');
}

export function statefulSetOf(
  spec: DatabaseSpec,
  member: Member,
): { manifest: Stack['StatefulSet'][number]; revision: string } {
  const manifest = memberStatefulSet(spec, member);
  const template = manifest.spec?.template;
  const annotations = { ...template?.metadata?.annotations, [inputsAnnotation]: inputsOf(spec, member) };
  const revision = hash('sha256', JSON.stringify([template, annotations], sortedKeys)).slice(0, 16);
  if (template)
    template.metadata = { ...template.metadata, annotations: { ...annotations, [revisionAnnotation]: revision } };
  return { manifest, revision };
}

/** The API server may hand back a map's keys in another order. */
function sortedKeys(_: string, value: unknown): unknown {
  const isMap = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isMap ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1))) : value;
}

/** `run` gives a member its current template, and starts it. `keep` leaves it as it is, running or not. */
export type MemberAction = 'run' | 'keep' | 'stop';

export function actionFor(member: number, { phase, state, mode, replaces = [] }: Plan, facts: Facts): MemberAction {
  const view = facts.members.get(member);
  const isPrimary = member === state.primary;
  switch (phase.name) {
    case 'Paused':
      return 'stop';
    case 'Stopping': {
      const isAlone = replicasOf(state).every((replica) => facts.members.get(replica)?.isStopped);
      return isPrimary && (phase.cause === 'restart' || !isAlone) ? 'keep' : 'stop';
    }
    case 'Filling': {
      const needsServer = phase.replacement.source.type !== 'archive' && facts.spec.activity !== 'paused';
      return member === filledMember && needsServer ? 'run' : 'stop';
    }
    case 'Securing':
      return isPrimary ? 'run' : 'stop';
    case 'Starting': {
      if (isPrimary) return 'run';
      if (mode === 'private') return 'stop';
      // Only with its record of who was in sync can Patroni tell whether a replica is fit to lead.
      const mayFailOver = facts.patroniKnows !== undefined && facts.patroniKnows === state.systemIdentifier;
      const isOverdue = hasLostData(state, facts) || facts.now.getTime() - Date.parse(phase.since) > headStartMs;
      return mayFailOver && isOverdue ? 'run' : 'keep';
    }
    case 'Running':
    case 'SwitchingOver':
      return view?.isWanted && (view.isOutdated || view.awaitsUpdate) && !replaces.includes(member) ? 'keep' : 'run';
  }
}
