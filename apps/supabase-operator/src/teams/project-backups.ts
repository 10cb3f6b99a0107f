// A SupabaseProjectBackup stands for a SupabaseBackup, which is cluster-scoped and so outlives the team's namespace.
// The link is kept on the SupabaseBackup, where no team can write.
import {
  done,
  findCondition,
  hasCode,
  kinds,
  stalled,
  wait,
  type Informer,
  type KubeObject,
  type Outcome,
  type Run,
} from '@trimtab/reconcile-kit';
import {
  classLabel,
  projectBackupAnnotation,
  projectBackupName,
  projectNamespaceLabel,
  projectRefOf,
} from '../api/project-labels.ts';
import { SupabaseBackup } from '../api/supabase-backup.ts';
import { shownOfBackup, SupabaseProjectBackup } from '../api/supabase-project-backup.ts';
import { backupName, requestBackup } from '../backups/reconcile-backups.ts';
import { isKindRemoved } from '../backups/release-store.ts';
import { triggerLabel } from '../backups/schedule.ts';
import type { OperatorContext } from '../operator/context.ts';
import { inTeamsTerms } from '../operator/teams-terms.ts';
import { keptBackups } from './admit.ts';
import type { Teams } from './context.ts';

interface ListingContext {
  listing: SupabaseProjectBackup;
  run: Run<SupabaseProjectBackup>;
  operator: OperatorContext;
  teams: Teams;
}

const triggerOf = ({ metadata }: SupabaseBackup): string => metadata.labels?.[triggerLabel] ?? 'manual';

/** Asks the API server, for an answer on which something is deleted or made. */
async function storedFor({ listing: { metadata }, run }: ListingContext): Promise<SupabaseBackup | undefined> {
  const labelSelector = { matchLabels: { [projectNamespaceLabel]: metadata.namespace ?? '' } };
  return (await run.client.list(SupabaseBackup, { labelSelector })).find(
    (backup) => projectBackupName(backup) === metadata.name,
  );
}

async function take(context: ListingContext): Promise<Outcome> {
  const { listing, run, operator, teams } = context;
  const { namespace = '', name, uid } = listing.metadata;
  const instance = operator.instanceOfProject({ namespace, name: listing.spec.projectRef.name });
  const className = instance?.metadata.labels?.[classLabel];
  if (!instance || className === undefined || instance.metadata.deletionTimestamp) {
    const message = `There is no SupabaseProject ${listing.spec.projectRef.name} in this namespace.`;
    return wait('ProjectNotFound', message, { recheckAfterMs: 5000 });
  }
  const offer = run.read(teams.classes, { name: className });
  const limit = offer?.spec.limits?.backupsPerNamespace ?? Infinity;
  return teams.admissions.run(namespace, async () => {
    if (keptBackups(operator, namespace) >= limit) {
      const problem = `The class ${className} lets a namespace keep ${limit} backups beside the scheduled ones`;
      return stalled('LimitExceeded', `${problem}. This one is taken when another has been deleted.`, {
        recheckAfterMs: 30_000,
      });
    }
    await run.checkpoint('RequestBackup');
    const stored = { name: backupName(instance, uid.slice(0, 13)) };
    await requestBackup({ instance, run, operator }, stored.name, 'manual', { [projectBackupAnnotation]: name });
    // The next request of this namespace must count it.
    operator.backups.remember(await run.client.get(SupabaseBackup, stored));
    Object.assign(run.status, { phase: 'Pending', backupName: stored.name });
    return wait('Pending', 'The backup is about to begin.');
  });
}

function mirror({ run, operator }: ListingContext, backup: SupabaseBackup): Outcome {
  const instance = operator.instances.get({ name: backup.spec.instanceRef.name });
  const worded = (text: string): string => (instance ? inTeamsTerms(text, instance, operator) : text);
  Object.assign(run.status, shownOfBackup.parse(backup.status ?? {}), {
    backupName: backup.metadata.name,
    trigger: triggerOf(backup),
  });
  const { status, reason = 'Pending', message = '' } = findCondition(backup, 'Ready') ?? {};
  if (status === 'True') return done({ reason, message: worded(message) });
  return (findCondition(backup, 'Stalled') ? stalled : wait)(reason, worded(message));
}

export async function reconcileListing(context: ListingContext): Promise<Outcome> {
  const { listing, run, operator } = context;
  const { metadata } = listing;
  const backup = operator.teamBackup(metadata) ?? (await storedFor(context));
  if (backup) return mirror(context, backup);
  const isRequest = run.status.backupName === undefined && metadata.labels?.[triggerLabel] === undefined;
  if (isRequest) return take(context);
  await run.client.delete(SupabaseProjectBackup, metadata, { uid: metadata.uid });
  return done({ reason: 'Expired' });
}

/** Only a deletion that someone meant takes the stored backup along. */
export async function deleteListing(context: ListingContext): Promise<Outcome> {
  const { listing, run } = context;
  const namespace = await run.client.find(kinds.Namespace, { name: listing.metadata.namespace ?? '' });
  if (!namespace || namespace.metadata.deletionTimestamp || (await isKindRemoved(run.client, SupabaseProjectBackup)))
    return done();
  const backup = await storedFor(context);
  if (!backup) return done();
  const { metadata } = backup;
  if (!metadata.deletionTimestamp) await run.client.delete(SupabaseBackup, metadata, { uid: metadata.uid });
  const cause = metadata.deletionTimestamp ? findCondition(backup, 'Ready')?.message : undefined;
  return wait('Deleting', cause || 'The stored copy is being deleted.');
}

/** Lists a team's backups in its namespace, also after that was deleted and made again. */
export async function listBackups(
  { metadata: { name: namespace, deletionTimestamp } }: KubeObject,
  run: Run<KubeObject>,
  operator: OperatorContext,
  listings: Informer<SupabaseProjectBackup>,
): Promise<Outcome> {
  for (const backup of deletionTimestamp ? [] : operator.backupsOfTeam(namespace)) {
    const ref = { namespace, name: projectBackupName(backup) };
    if (run.read(listings, ref) ?? backup.metadata.deletionTimestamp) continue;
    const metadata = { ...ref, labels: { [triggerLabel]: triggerOf(backup) } };
    const spec = { projectRef: { name: projectRefOf(backup)?.name ?? '' } };
    await run.client.create(SupabaseProjectBackup, { metadata, spec }).catch((error: unknown) => {
      if (!hasCode(error, 409)) throw error;
    });
  }
  return done();
}
