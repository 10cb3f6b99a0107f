import { isRecord, type KubeObject } from '@trimtab/reconcile-kit/objects';
import { edit, type Cluster } from './edits.ts';
import { kindOf } from './manifests.ts';
import type { Project, ProjectPatch } from './projects.ts';
import { conditionOf, readinessOf } from './readiness.ts';

export type Member = NonNullable<NonNullable<NonNullable<Project['status']>['database']>['members']>[number];

const patienceSeconds = 60;

/** With these reasons the operator takes no change to a project's spec. */
const refusals = [
  'ClassNotAllowed',
  'ClassNotFound',
  'FieldNotAllowed',
  'InvalidClass',
  'InvalidSpec',
  'LimitExceeded',
  'ReferenceNotFound',
];

export function membersOf({ status }: Project): Member[] {
  return status?.database?.members ?? [];
}

export function primaryOf(project: Project): Member | undefined {
  return membersOf(project).find(({ role }) => role === 'primary');
}

/** A member is a StatefulSet of one pod. */
export function podNameOf({ name }: Member): string {
  return `${name}-0`;
}

/** Patroni notes how much WAL a member has on its pod, where the project's superuser can write anything. */
function positionOf(pod: KubeObject | undefined): number | undefined {
  try {
    const status: unknown = JSON.parse(pod?.metadata.annotations?.status ?? '');
    return isRecord(status) && typeof status.xlog_location === 'number' ? status.xlog_location : undefined;
  } catch {
    return undefined;
  }
}

/** The bytes of WAL that a replica lacks, as `patronictl list` reckons them. Each position is a few seconds old. */
export function lagOf(member: Member, project: Project, pods: readonly KubeObject[]): number | undefined {
  const [own, primary] = [member, primaryOf(project)].map(
    (each) => each && positionOf(pods.find(({ metadata }) => metadata.name === podNameOf(each))),
  );
  return own === undefined || primary === undefined ? undefined : Math.max(0, primary - own);
}

/** No replica can stream then, and promoting one is the way out. It loses the rows that it had not received. */
export function hasLostPrimary(project: Project): boolean {
  return membersOf(project).some(({ state }) => state === 'DataLost');
}

export function canTakeOver({ role, state }: Member, project: Project): boolean {
  return role === 'replica' && (state === 'Streaming' || hasLostPrimary(project));
}

/** After a loss of the primary, the operator takes a replica that may be behind another only with `force`. */
export function promotionOf({ name }: Member, force = false): ProjectPatch {
  return { database: { promote: { member: Number(name.at(-1)), force: force || null } } };
}

/** A project may be stalled for other reasons, such as a migration that fails, and still take changes. */
export function isSpecRefused(project: Project): boolean {
  return refusals.includes(conditionOf(project, 'Stalled')?.reason ?? '');
}

/** Set if the operator has given up on the member that the spec names. */
export function failedSwitchoverOf({ spec, status }: Project): string | undefined {
  const { member, failed } = status?.database?.promotion ?? {};
  const isCurrent = member !== undefined && member === spec.database?.promote?.member;
  return failed && isCurrent ? `The last switchover was given up, since db-${member} did not take over.` : undefined;
}

/**
 * The operator acts on each value of `promote` once. So to ask for a member that the field names already, as after a
 * failover away from it, the field is removed until the operator has seen that.
 */
export async function switchOver(cluster: Cluster, seen: Project, member: Member, force = false): Promise<Project> {
  // The request would stay in the spec, and be acted on whenever someone mends the rest.
  if (isSpecRefused(seen))
    throw new Error(`The project takes no change until this is mended: ${readinessOf(seen).message}`);
  const patch = promotionOf(member, force);
  if (seen.spec.database?.promote?.member !== patch.database?.promote?.member) return edit(cluster, seen, patch);
  const cleared = await edit(cluster, seen, { database: { promote: null } } satisfies ProjectPatch);
  for (let waited = 0; waited < patienceSeconds; waited += 1) {
    const { status } = (await cluster.get(kindOf(seen), seen.metadata)) as Project;
    if (!status?.database?.promotion) return edit(cluster, cleared, patch);
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  throw new Error('The operator did not answer within a minute, so no switchover was asked for. Try again.');
}
