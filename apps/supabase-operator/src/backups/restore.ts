import { randomBytes } from 'node:crypto';
import { kinds, OutcomeError, retry, stalled, wait, type Outcome } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import type { DatabaseState } from '../api/database-state.ts';
import type { InstanceRecord } from '../api/instance-record.ts';
import { encryptionKeys, type Keys } from '../api/key-names.ts';
import type { Store } from '../api/supabase-backup.ts';
import type { InstanceSpec } from '../api/supabase-instance.ts';
import { readLog } from '../health/pod-log.ts';
import type { InstanceContext } from '../operator/context.ts';
import { decodeSecret } from '../operator/references.ts';
import { imageSet, imageSets } from '../stack/image-sets.ts';
import { layOut, namesOf, serviceHost } from '../stack/layout.ts';
import { memberName } from '../stack/member-names.ts';
import type { Project } from '../stack/project.ts';
import { scriptCommand, type JobStep } from './job-manifest.ts';
import { resultOf, runJob, transfer, type JobState } from './jobs.ts';
import { manifestSchema } from './manifest.ts';
import { padBytes } from './scripts.ts';
import { bucketAccess, ensureNamespace, locationOf, withoutOuterSlashes } from './stores.ts';

interface Source {
  store: Store;
  inputs: Record<string, string>;
}

export interface OpenedBackup {
  keys: Partial<Keys>;
  record: InstanceRecord;
  chartVersion: string;
  restore: NonNullable<DatabaseState['restore']>;
}

const failed = (cause: string): Outcome =>
  stalled(
    'RestoreFailed',
    `${cause} Nothing is served. Delete this instance, and create it again to try another backup.`,
  );

async function sourceOf({ instance: { spec }, run, operator }: InstanceContext): Promise<Source | undefined> {
  const { backup: name, s3, volume } = spec.database?.restoreFrom ?? {};
  const namespace = operator.settings.BACKUP_NAMESPACE;
  if (volume)
    return {
      store: { namespace, claim: volume.claim, path: withoutOuterSlashes(volume.path) },
      inputs: { CHECKSUM: '' },
    };
  if (s3) {
    const store = {
      namespace,
      bucket: s3.bucket,
      path: withoutOuterSlashes(s3.path),
    };
    return { store, inputs: { CHECKSUM: '', ...(await bucketAccess(run.client, namesOf(spec).namespace, s3)) } };
  }
  if (name === undefined) return undefined;
  const backup = run.read(operator.backups, { name });
  const { phase, store, checksum = '' } = backup?.status ?? {};
  if (phase === 'Completed' && store) return { store, inputs: { CHECKSUM: checksum } };
  if (backup && phase !== 'Failed')
    throw new OutcomeError(wait('BackupNotCompleted', `SupabaseBackup ${name} is not completed yet.`));
  throw new OutcomeError(
    retry('BackupNotUsable', `SupabaseBackup ${name} ${backup ? 'has failed' : 'does not exist'}.`),
  );
}

function read(
  { instance, run, operator }: InstanceContext,
  { store, inputs }: Source,
  download: 'download' | 'download-keys',
  step: JobStep,
): Promise<JobState> {
  const steps = store.claim === undefined ? [transfer(operator, download), step] : [step];
  const { labels } = namesOf(instance.spec);
  return runJob(run, operator, {
    name: `${step.name}-${instance.metadata.uid}`,
    labels,
    store,
    steps,
    inputs,
    readOnly: true,
  });
}

/** The first step of a restore, for an instance that has nothing yet: its keys must be there before Postgres starts. */
export async function openBackup(context: InstanceContext): Promise<OpenedBackup | undefined> {
  const { instance, run, operator } = context;
  const { spec, metadata } = instance;
  const source = await sourceOf(context);
  if (!source) return undefined;
  const { names, components, defaultImageSet } = layOut(spec, operator.settings);
  // Whatever has happened to the records of a volume, one that exists is never restored over.
  const claim = { namespace: names.namespace, name: memberName(names, 0) };
  if (await run.client.find(kinds.PersistentVolumeClaim, claim)) {
    await run.confirmCurrent();
    throw new OutcomeError(
      retry(
        'RestoreFailed',
        `PersistentVolumeClaim ${claim.name} exists, and a restore never writes over existing data.`,
      ),
    );
  }

  const [location, place] = [
    locationOf(source.store),
    { namespace: source.store.namespace, name: `inspect-${metadata.uid}` },
  ];
  const image = components.database.image ?? imageSet(spec.chartVersion || defaultImageSet).database;
  const request = JSON.stringify([source, image]);
  const earlier = decodeSecret((await run.client.find(kinds.Secret, place)) ?? {});
  if (earlier.request !== undefined && earlier.request !== request) {
    if (await run.remove(kinds.Job, place)) await run.remove(kinds.Secret, place);
    throw new OutcomeError(wait('Restoring', 'The source or the image has changed.', { recheckAfterMs: 1000 }));
  }
  const { pad = [...randomBytes(padBytes)].join('\n') } = earlier;
  await ensureNamespace(run.client, place.namespace);
  const step = { name: 'inspect', image, command: scriptCommand('inspect.sh') };
  const job = await read(context, { ...source, inputs: { ...source.inputs, pad, request } }, 'download-keys', step);
  if (job.type === 'running')
    throw new OutcomeError(wait('Restoring', job.detail, { recheckAfterMs: job.recheckAfterMs }));
  if (job.type === 'failed')
    throw new OutcomeError(stalled('RestoreFailed', `${location} cannot be restored: ${job.cause}`));

  const padding = pad.split('\n').map(Number);
  const hidden = Buffer.from((await readLog(run, job.pod, step.name, 100)).trim(), 'hex');
  const opened = Buffer.from(hidden.map((byte, index) => byte - (padding[index] ?? 0))).toString();
  return interpret(opened.split('\0'), spec, location);
}

function parsed<T>(schema: z.ZodType<T>, text: string, name: string): T {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the text, which may be a key.
    throw new OutcomeError(stalled('RestoreFailed', `The backup's ${name} is not valid.`));
  }
}

/** The services cannot run on tables that newer ones have migrated. */
function refuseNewerImageSet(ofBackup: string, spec: InstanceSpec): void {
  const sets = [...imageSets.keys()];
  const isKnown = sets.includes(ofBackup);
  if (isKnown && sets.indexOf(spec.chartVersion || ofBackup) >= sets.indexOf(ofBackup)) return;
  const remedy = isKnown ? 'Leave chartVersion out, or give that or a newer one' : 'Upgrade the operator';
  throw new OutcomeError(stalled('RestoreFailed', `The backup is of the newer chartVersion ${ofBackup}. ${remedy}.`));
}

/**
 * Under its own name a project gets all its keys and its hosts. Any other gets only what decrypts the data.
 * Keys that the spec has had rotated since the backup are rotated again, so that none comes back from revocation.
 */
function interpret(
  [manifestText = '', keysText = '', rootKey = '']: string[],
  spec: InstanceSpec,
  location: string,
): OpenedBackup {
  const { projectName, hosts, chartVersion, postgresVersion, rotations, ...manifest } = parsed(
    manifestSchema,
    manifestText,
    'manifest.json',
  );
  refuseNewerImageSet(chartVersion, spec);
  const all: Partial<Keys> = parsed(z.record(z.string(), z.string()), keysText, 'keys.json');
  if (rootKey.trim() !== '') all['vault-root-key'] = rootKey.trim();
  const adopted = manifest.adopted && { ...manifest.adopted, volumes: {} };
  const restore = { location, postgresVersion, completed: false };
  if (projectName === spec.projectName)
    return { keys: all, record: { rotations, adopted }, chartVersion, restore: { ...restore, hosts } };
  const keys = Object.fromEntries(encryptionKeys.map((name) => [name, all[name]]));
  return { keys, record: { rotations: spec.keys?.rotate ?? {}, adopted }, chartVersion, restore };
}

/** The second step. Postgres runs alone, behind a Service of the restore's, until all of the backup is in it. */
export async function load(context: InstanceContext, { names, keys, state }: Project): Promise<Outcome> {
  const { run } = context;
  const source = await sourceOf(context);
  const { location = '', postgresVersion = '', hosts } = state.restore ?? {};
  if (!source || locationOf(source.store) !== location)
    return failed(`database.restoreFrom has changed during the restore of ${location}.`);
  const password = keys['postgres-password'];
  const login = {
    PGHOST: serviceHost(names, 'db-private'),
    PGUSER: 'supabase_admin',
    PGPASSWORD: password,
    ROLE_PASSWORD: password,
    IS_COPY: String(hosts === undefined),
  };
  const step = { name: 'restore', image: state.image, command: scriptCommand('restore.sh') };
  const job = await read(context, { ...source, inputs: { ...source.inputs, ...login } }, 'download', step);
  if (job.type === 'running') return wait('Restoring', job.detail, { recheckAfterMs: job.recheckAfterMs });
  if (job.type === 'failed') return failed(`The restore of ${location} failed: ${job.cause}`);
  const [systemIdentifier, ...skipped] = resultOf(job.pod, step.name).split('\n');
  run.status.database = {
    ...state,
    systemIdentifier,
    restore: { location, postgresVersion, hosts, completed: true, ...(skipped.length > 0 && { skipped }) },
  };
  await run.saveStatus();
  run.event({ type: 'Normal', reason: 'Restored', message: `The database was restored from ${location}.` });
  if (skipped.length > 0) {
    const message = `These were not restored, because something that they depend on is missing: ${skipped.join(', ')}.`;
    run.event({ type: 'Warning', reason: 'RestoredInPart', message });
  }
  return wait('Restoring', 'Postgres is being started on the restored data.', { recheckAfterMs: 1 });
}
