import { hash } from 'node:crypto';
import { backupName } from '../backups/reconcile-backups.ts';
import { figuresOf, type DatabaseFigures } from '../members/figures.ts';
import { readPatroni } from '../members/patroni-state.ts';
import { checkImage } from './check-image.ts';
import type { DatabaseContext } from './context.ts';
import { hasData, type Facts, type Progress } from './facts.ts';
import { fill, hasFillBegun } from './fill.ts';
import { observeMembers, podOf } from './observe.ts';
import { isMajorUpgrade, sameVersions } from './versions.ts';

export interface Observation {
  facts: Facts;
  /** The primary's, if its agent has answered with a recent observation. */
  figures: DatabaseFigures | undefined;
  isSwitchoverPending: boolean;
}

/** An agent looks every few seconds. One whose last look is older than this has lost sight of its server. */
const longestSilenceMs = 60_000;

export async function gatherFacts(context: DatabaseContext, progress: Progress): Promise<Observation> {
  const {
    database: { spec, metadata },
    instance,
    names,
    run,
    operator,
  } = context;
  const { state } = progress;
  const [members, patroni] = await Promise.all([observeMembers(context, progress), readPatroni(run.client, names)]);

  const view = members.get(state.primary);
  const pod = view?.postgres === 'primary' ? podOf(context, state.primary) : undefined;
  const answer = pod && (await figuresOf(run.client, names, pod));
  const isStale = answer !== undefined && run.now().getTime() - Date.parse(answer.observedAt) > longestSilenceMs;
  if (view && isStale) members.set(state.primary, { ...view, postgres: undefined, isStale });

  const isUpgradeNew =
    hasData(state) && isMajorUpgrade(state, spec) && !(state.upgrade && sameVersions(state.upgrade, spec));
  // With the uid, since an object that is made again counts its generations anew.
  const occasion = `before-update-${metadata.generation ?? 0}-${hash('sha256', metadata.uid).slice(0, 4)}`;
  const now = run.now();
  const facts: Facts = {
    spec,
    now,
    members,
    leader: patroni.expiresAt && patroni.expiresAt < now ? undefined : patroni.leader,
    synchronous: patroni.synchronous,
    patroniKnows: patroni.systemIdentifier,
    backupNamed: (name) => run.read(operator.backups, { name }),
    nextBackupName: backupName(instance, occasion),
    imageProblem:
      isUpgradeNew && spec.activity === 'serving'
        ? await checkImage(context, spec, spec.image, 'Upgrading')
        : undefined,
    hasFillBegun: hasFillBegun(context),
    fill: await fill(context, progress, members),
  };
  return { facts, figures: isStale ? undefined : answer, isSwitchoverPending: patroni.switchoverPending };
}
