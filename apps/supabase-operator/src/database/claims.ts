import { kinds, messageOf, retry, type KubeObject, type Outcome } from '@trimtab/reconcile-kit';
import { bytesOf } from '../api/fields.ts';
import { hasLabelsOf } from '../operator/ownership.ts';
import { componentLabel, instanceLabel } from '../stack/layout.ts';
import { memberLabel, volumeSize } from '../stack/member-names.ts';
import type { PersistentVolumeClaim } from '../stack/objects.ts';
import { applyClaim } from '../volumes/apply-claim.ts';
import { claimManifest } from '../volumes/claim-manifest.ts';
import type { DatabaseContext } from './context.ts';
import { filledMember, volumeOf } from './desired-members.ts';
import { hasData, primaryServes, type Facts, type Plan } from './facts.ts';

/** What the primary's volume really holds, which may be more or less than the spec asks. */
export function primaryBytes({ database: { spec }, run }: DatabaseContext, { state }: Plan): number {
  const ref = { namespace: spec.namespace, name: volumeOf(spec, state, state.primary).claim };
  return bytesOf(run.child(kinds.PersistentVolumeClaim, ref)?.status?.capacity?.storage ?? volumeSize(spec.postgres));
}

/** The claims that are in use, by name, with their members. Those in `mayBeNew` are made if they are missing. */
function claimsInUse(
  { spec }: Facts,
  { phase, state }: Plan,
  isNewAllowed: (member: number) => boolean,
): Map<string, { member: number; mayBeNew: boolean }> {
  const claims = new Map(
    state.memberNumbers.map((member) => [
      volumeOf(spec, state, member).claim,
      { member, mayBeNew: isNewAllowed(member) },
    ]),
  );
  if (phase.name === 'Filling')
    claims.set(volumeOf(spec, phase, filledMember).claim, { member: filledMember, mayBeNew: true });
  return claims;
}

/** An empty claim in place of a lost one would stand in the way of whoever puts that back. So none is made in doubt. */
export async function applyClaims(
  context: DatabaseContext,
  plan: Plan,
  facts: Facts,
): Promise<{ claims: PersistentVolumeClaim[]; refusal: Outcome | undefined }> {
  const {
    database: { spec },
    names,
    run,
  } = context;
  const { state } = plan;
  const isNewAllowed = (member: number): boolean =>
    !hasData(state) || (member !== state.primary && primaryServes(state, facts));
  const [asked, actual] = [volumeSize(spec.postgres), primaryBytes(context, plan)];
  const request = {
    size: actual > bytesOf(asked) ? actual : asked,
    storageClassName: spec.postgres.volume?.storageClassName,
  };

  async function apply([name, { member, mayBeNew }]: [string, { member: number; mayBeNew: boolean }]): Promise<
    PersistentVolumeClaim[]
  > {
    const ref = { namespace: names.namespace, name };
    const own = run.child(kinds.PersistentVolumeClaim, ref);
    if (!mayBeNew && (own ?? !(await run.client.find(kinds.PersistentVolumeClaim, ref)))) return own ? [own] : [];
    const labels = { ...names.labels, [componentLabel]: 'database', [memberLabel]: String(member) };
    const isAdopted = name === spec.adoptedVolumes?.database?.claim;
    const mayTake = (claim: KubeObject): boolean =>
      names.namespace === names.ownNamespace ||
      hasLabelsOf(names, claim) ||
      (isAdopted && !claim.metadata.labels?.[instanceLabel]);
    return [await applyClaim(run, claimManifest({ names }, labels, { name, ...request }), { isAdopted, mayTake })];
  }
  // A quota that refuses one member's claim must not hold up the others.
  const results = await Promise.allSettled([...claimsInUse(facts, plan, isNewAllowed)].map(apply));
  run.signal.throwIfAborted();
  const [cause] = results.flatMap((result) => (result.status === 'rejected' ? messageOf(result.reason) : []));
  return {
    claims: results.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])),
    refusal: cause === undefined ? undefined : retry('ClaimRefused', cause),
  };
}

/** The claims of former members that may hold rows which the primary lacks. Only a person deletes those. */
export function keptClaims({ spec }: Facts, { state }: Plan): string[] {
  const former = (state.unverified ?? []).filter((member) => !state.memberNumbers.includes(member));
  return [...former.map((member) => volumeOf(spec, state, member).claim), ...(state.keptClaims ?? [])];
}

/** Those of former members, of replaced data and of fills that failed. They go only while the primary is seen to serve. */
export async function removeSpareClaims({ run }: DatabaseContext, plan: Plan, facts: Facts): Promise<void> {
  if (plan.phase.name !== 'Running' || !primaryServes(plan.state, facts)) return;
  const needed = [...claimsInUse(facts, plan, () => false).keys(), ...keptClaims(facts, plan)];
  const spare = run
    .children(kinds.PersistentVolumeClaim)
    .filter(({ metadata }) => !metadata.deletionTimestamp && !needed.includes(metadata.name));
  if (spare.length > 0) await run.checkpoint('DeleteSpareClaims');
  await Promise.all(spare.map((claim) => run.remove(kinds.PersistentVolumeClaim, claim.metadata)));
}
