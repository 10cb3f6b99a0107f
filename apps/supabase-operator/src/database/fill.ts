import { isOutcome, kinds, stalled, wait, type Outcome } from '@trimtab/reconcile-kit';
import type { DatabasePhase } from '../api/supabase-database.ts';
import { fillFromArchive } from '../archive/fill.ts';
import { loadSource } from '../backups/load.ts';
import { findSource } from '../backups/sources.ts';
import { whyNotReady } from '../health/workloads.ts';
import type { DatabaseContext } from './context.ts';
import { filledMember, volumeOf } from './desired-members.ts';
import type { Facts, Filled, Progress } from './facts.ts';
import { podOf } from './observe.ts';

type Filling = Extract<DatabasePhase, { name: 'Filling' }>;

const failed = (cause: string): Outcome => stalled('FillFailed', cause);

async function fillFromDump(
  context: DatabaseContext,
  { replacement }: Filling,
  { state }: Progress,
  id: string,
): Promise<Filled | Outcome> {
  const { instance, names, run, operator } = context;
  const { source: wanted, image } = replacement;
  const first = wanted.type === 'restoreFrom' ? state.restore : undefined;
  const from =
    wanted.type === 'backup'
      ? { backup: wanted.name, encryptionKeySecretRef: wanted.encryptionKeySecretRef }
      : instance.spec.database?.restoreFrom;
  const source = await findSource(run, operator, instance.spec, from);
  if (isOutcome(source)) return source;
  if (!source || (first && first.location !== source.location))
    return failed(`database.restoreFrom has changed during the restore of ${first?.location ?? 'a backup'}.`);
  const password = await operator.references.secrets.key(run, names.namespace, {
    name: names.keysSecret,
    key: 'postgres-password',
  });
  if (isOutcome(password)) return password;
  const job = await loadSource(run, operator, source, {
    id,
    names,
    image,
    password,
    isCopy: first !== undefined && !first.hosts,
  });
  if (job.type === 'running') return wait('Filling', job.detail, { recheckAfterMs: job.recheckAfterMs });
  return job.type === 'failed' ? failed(`The restore of ${source.location} failed: ${job.cause}`) : job.result;
}

/** Has the source fill the new volume. Returns nothing while the server that a dump needs is not up yet. */
export async function fill(
  context: DatabaseContext,
  progress: Progress,
  members: Facts['members'],
): Promise<Filled | Outcome | undefined> {
  const { phase, state } = progress;
  const { metadata, spec } = context.database;
  if (phase.name !== 'Filling' || spec.activity !== 'serving') return undefined;
  const id = `${metadata.uid}-${state.fills ?? 0}`;
  const { source, image } = phase.replacement;
  if (source.type === 'archive') {
    const volume = volumeOf(spec, phase, filledMember);
    return fillFromArchive({ ...context, spec }, source.plan, { id, image, ...volume });
  }

  const pod = podOf(context, filledMember);
  const view = members.get(filledMember);
  const isLoader = view?.isSettled === true && !view.isOutdated;
  const obstacle = pod && isLoader ? whyNotReady([pod], []) : undefined;
  // A project that has data is down meanwhile, so it does not wait for a server that will not start.
  if (obstacle?.reason === 'CrashLoop' && state.systemIdentifier !== undefined)
    return failed(`Postgres does not start on the new volume: ${obstacle.message}.`);
  // Once the Job exists it waits for the server by itself, and must outlast a restart of that.
  const hasBegun = context.run.children(kinds.Job).some(({ metadata: { name } }) => name.endsWith(id));
  return hasBegun || (isLoader && view.isReady) ? fillFromDump(context, phase, progress, id) : undefined;
}

export function hasFillBegun({ run, operator }: DatabaseContext): boolean {
  return run
    .children(kinds.Job)
    .flatMap(({ metadata }) => operator.podsOwnedBy(metadata.uid))
    .flatMap(({ status }) => [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])])
    .some(({ state }) => state?.running ?? state?.terminated);
}
