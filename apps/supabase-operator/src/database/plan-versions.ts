import { retry, stalled, wait, type Outcome } from '@trimtab/reconcile-kit';
import type { DatabaseState } from '../api/database-state.ts';
import { hasData, primaryServes, type Facts } from './facts.ts';
import { isMajorUpgrade, sameVersions, updateRefusal } from './versions.ts';

interface VersionStep {
  state: DatabaseState;
  outcome?: Outcome | undefined;
}

/** Whether members may be given the update's image. */
export function isBackedUp({ update }: DatabaseState, { spec, backupNamed }: Facts): boolean {
  if (!update) return false;
  return (
    !spec.backupBeforeUpdate || update.members.length > 0 || backupNamed(update.backup)?.status?.phase === 'Completed'
  );
}

function awaitBackup(name: string, { backupNamed }: Facts): Outcome {
  const { phase, errorMessage = '' } = backupNamed(name)?.status ?? {};
  const waiver = 'To update with no backup, set backup.beforeUpdate to false';
  if (phase !== 'Failed') return wait('Updating', `The update waits for SupabaseBackup ${name}. ${waiver}.`);
  const remedy = `Delete SupabaseBackup ${name} to try again. ${waiver}`;
  return retry('UpdateBackupFailed', `The backup before the update failed: ${errorMessage} ${remedy}.`);
}

function minorUpdate(before: DatabaseState, facts: Facts): VersionStep {
  const { chartVersion, image } = facts.spec;
  const isUnderWay = before.update && sameVersions(before.update, facts.spec);
  const update = (isUnderWay && before.update) || { chartVersion, image, backup: facts.nextBackupName, members: [] };
  const state = { ...before, update };
  if (!isBackedUp(state, facts)) return { state, outcome: awaitBackup(update.backup, facts) };
  const hasImage = (member: number): boolean => {
    const view = facts.members.get(member);
    return update.members.includes(member) && view?.isSettled === true && !view.isOutdated;
  };
  if (state.image === image || (state.memberNumbers.every(hasImage) && primaryServes(state, facts)))
    return { state: { ...state, chartVersion, image, update: undefined } };
  return { state, outcome: wait('Updating', `The members get ${image} one at a time.`, { recheckAfterMs: 2000 }) };
}

function obstacleToUpgrade(state: DatabaseState, facts: Facts): Outcome | undefined {
  const upgrade = `The upgrade to ${facts.spec.image}`;
  if (!primaryServes(state, facts)) return wait('Upgrading', `${upgrade} waits for the primary.`);
  if (!state.unverified) return facts.imageProblem;
  const risk = `member ${state.unverified.join(' and ')} may hold rows that the primary lacks, and the old volumes are deleted`;
  return wait('Upgrading', `${upgrade} waits, since ${risk}. Have it stream, or delete its PersistentVolumeClaim.`);
}

function majorUpgrade(state: DatabaseState, facts: Facts): VersionStep {
  const { chartVersion, image } = facts.spec;
  const upgrade = state.upgrade && sameVersions(state.upgrade, facts.spec) ? state.upgrade : undefined;
  if (upgrade?.error !== undefined) {
    const remedy = `To try again, put ${state.image} back and then change the image once more`;
    const message = `The upgrade to ${image} failed, and the project stays on its old data. ${upgrade.error} ${remedy}.`;
    return { state, outcome: stalled('UpgradeFailed', message, { recheckAfterMs: 30_000 }) };
  }
  if (upgrade) return { state };
  // Clients are shut out from here on, so what would plainly fail later must stop it now.
  const obstacle = obstacleToUpgrade(state, facts);
  if (obstacle) return { state: { ...state, upgrade: undefined }, outcome: obstacle };
  return { state: { ...state, upgrade: { chartVersion, image, backup: facts.nextBackupName } } };
}

/** Begins, ends or refuses a change of the images. The members follow by a roll, or by a replacement of their data. */
export function planVersions(state: DatabaseState, facts: Facts): VersionStep {
  const { chartVersion, image } = facts.spec;
  const unchanging = { ...state, update: undefined, upgrade: undefined };
  // Going back before an update has ended is no downgrade: it is how a bad image is undone.
  if (sameVersions(state, facts.spec) || !hasData(state)) return { state: { ...unchanging, chartVersion, image } };
  const refusal = updateRefusal(state, facts.spec);
  if (refusal !== undefined) {
    const outcome = stalled('UpdateRefused', refusal, { recheckAfterMs: 30_000 });
    return { state: { ...state, upgrade: undefined }, outcome };
  }
  if (isMajorUpgrade(state, facts.spec)) return majorUpgrade({ ...state, update: undefined }, facts);
  return minorUpdate({ ...state, upgrade: undefined }, facts);
}
