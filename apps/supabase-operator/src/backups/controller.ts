import { done, kinds, retry, wait, type Kind, type Manager, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { SupabaseBackup, type Store } from '../api/supabase-backup.ts';
import { projectOfPod, type OperatorContext } from '../operator/context.ts';
import { imageSet, newestImageSet } from '../stack/image-sets.ts';
import { instanceLabel, managedBy } from '../stack/layout.ts';
import { runJob, transfer } from './jobs.ts';
import { takeBackup } from './take-backup.ts';

type BackupRun = Run<SupabaseBackup>;

const removalPauseMs = 3600_000;

/** The PersistentVolumeClaim that has the copy, or the Secret that opens its bucket. */
function holderOf({ namespace, claim, secret = '' }: Store): [Kind, { namespace: string; name: string }] {
  return [claim === undefined ? kinds.Secret : kinds.PersistentVolumeClaim, { namespace, name: claim ?? secret }];
}

async function removeCopy(
  { metadata, status }: SupabaseBackup,
  store: Store,
  run: BackupRun,
  operator: OperatorContext,
): Promise<Outcome | undefined> {
  const { COMPONENT_DEFAULTS } = operator.settings;
  // Any image with `rm` would do. This one is on the nodes already.
  const image = COMPONENT_DEFAULTS.gateway?.image ?? imageSet(newestImageSet).gateway;
  const step =
    store.claim === undefined
      ? transfer(operator, 'remove')
      : { name: 'remove', image, command: ['rm', '-rf', '$(FOLDER)'] };
  const labels = { ...managedBy, [instanceLabel]: status?.projectName ?? '' };
  const name = `remove-${metadata.uid}`;
  const job = await runJob(run, operator, {
    name,
    labels,
    store,
    steps: [step],
    inputs: {},
  });
  // This ends a dump that is still running.
  await run.prune(kinds.Job, kinds.Secret);
  if (job.type === 'running') return wait('Deleting', job.detail, { recheckAfterMs: job.recheckAfterMs });
  if (job.type === 'succeeded') return undefined;
  // Retention deletes backups while their bucket is down too, and nobody should have to release those by hand.
  if (Date.now() - job.endTime > removalPauseMs) await run.remove(kinds.Job, { namespace: store.namespace, name });
  const remedy = `It is tried again each hour. Delete Job ${store.namespace}/${name} to try now, or set deletionPolicy to Retain`;
  return retry('DeletionFailed', `The stored copy could not be deleted: ${job.cause} ${remedy}.`);
}

async function cleanUp(backup: SupabaseBackup, run: BackupRun, operator: OperatorContext): Promise<Outcome> {
  const { metadata, spec, status: { store, phase } = {} } = backup;
  const reader = operator.instances
    .list()
    .find(
      ({ spec: { database }, status }) =>
        database?.restoreFrom?.backup === metadata.name &&
        (!status?.database || status.database.restore?.completed === false),
    );
  if (reader && phase === 'Completed')
    return wait('InUse', `SupabaseInstance ${reader.metadata.name} is being restored from this backup.`);
  const keepsCopy = !store || spec.deletionPolicy === 'Retain';
  const holder = keepsCopy ? undefined : await run.client.find(...holderOf(store));
  const removing =
    store && holder && !holder.metadata.deletionTimestamp ? await removeCopy(backup, store, run, operator) : undefined;
  if (removing) return removing;
  await Promise.all(
    [kinds.Job, kinds.Secret].flatMap((kind: Kind) =>
      run.children(kind).map((child) => run.remove(kind, child.metadata)),
    ),
  );
  return done();
}

/** The operator labels the backups that it asks for. This gives the same label to those that were made by hand. */
async function labelByInstance(
  { metadata, spec, status }: SupabaseBackup,
  run: BackupRun,
  { instances }: OperatorContext,
): Promise<void> {
  const project = status?.projectName ?? instances.get({ name: spec.instanceRef.name })?.spec.projectName;
  if (project === undefined || metadata.labels?.[instanceLabel] !== undefined) return;
  await run.client.patch(SupabaseBackup, metadata, { metadata: { labels: { [instanceLabel]: project } } });
}

export function controlBackups(manager: Manager, operator: OperatorContext): void {
  const controller = manager.control({
    kind: SupabaseBackup,
    namedInMetrics: false,
    owns: [kinds.Job, kinds.Secret],
    async reconcile(backup, run) {
      await labelByInstance(backup, run, operator);
      return takeBackup(backup, run, operator);
    },
    finalizer: {
      name: 'supacontrol.qubitquilt.com/stored-copy',
      cleanUp: (backup, run) => cleanUp(backup, run, operator),
    },
    shardKey: ({ spec }) => spec.instanceRef.name,
  });
  const unfinishedOf = controller.informer.index(({ metadata, status }) =>
    status?.projectName && (metadata.deletionTimestamp || !status.completionTime) ? [status.projectName] : [],
  );
  controller.watch(operator.pods, (pod) => unfinishedOf(projectOfPod(pod)).map(({ metadata }) => metadata));
}
