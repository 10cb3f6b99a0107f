import { isOutcome, kinds, retry, stalled, wait, type Outcome } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import type { DatabaseState } from '../api/database-state.ts';
import type { InstanceRecord } from '../api/instance-record.ts';
import { encryptionKeys, type Keys } from '../api/key-names.ts';
import type { InstanceSpec } from '../api/supabase-instance.ts';
import type { InstanceContext } from '../operator/context.ts';
import { imageSet, imageSets } from '../stack/image-sets.ts';
import { layOut, namesOf } from '../stack/layout.ts';
import { memberName } from '../stack/member-names.ts';
import { inspectDump, inspectUrl } from './inspect.ts';
import type { JobState } from './jobs.ts';
import { manifestSchema, type Manifest } from './manifest.ts';
import { findSource } from './sources.ts';

export interface OpenedBackup {
  keys: Partial<Keys>;
  record: InstanceRecord;
  chartVersion: string;
  restore: NonNullable<DatabaseState['restore']>;
}

function unopened(job: Exclude<JobState, { type: 'succeeded' }>, location: string): Outcome {
  return job.type === 'running'
    ? wait('Restoring', job.detail, { recheckAfterMs: job.recheckAfterMs })
    : stalled('RestoreFailed', `${location} cannot be restored: ${job.cause}`);
}

/** Whatever has happened to the records of a volume, one that exists is never restored over. */
export async function refuseExistingData({
  instance,
  run,
}: Omit<InstanceContext, 'operator'>): Promise<Outcome | undefined> {
  const names = namesOf(instance.spec);
  const claim = { namespace: names.namespace, name: memberName(names, 0) };
  if (!(await run.client.find(kinds.PersistentVolumeClaim, claim))) return undefined;
  await run.checkpoint('RefuseRestore');
  return retry(
    'RestoreFailed',
    `PersistentVolumeClaim ${claim.name} exists, and a restore never writes over existing data.`,
  );
}

/** The first step of a restore, for an instance that has nothing yet: its keys must be there before Postgres starts. */
export async function openBackup({
  instance,
  run,
  operator,
}: InstanceContext): Promise<OpenedBackup | Outcome | undefined> {
  const { spec, metadata } = instance;
  const source = await findSource(run, operator, spec, spec.database?.restoreFrom);
  if (!source || isOutcome(source)) return source;
  const { names, components, defaultImageSet } = layOut(spec, operator.settings);
  const refusal = await refuseExistingData({ instance, run });
  if (refusal) return refusal;

  const { location } = source;
  if (source.type === 'dump') {
    const job = await inspectDump(run, operator, source, { uid: metadata.uid, names });
    const contents = job.type === 'succeeded' ? parseContents(job.result) : unopened(job, location);
    return isOutcome(contents) ? contents : interpret(contents, spec, location);
  }
  const chartVersion = spec.chartVersion || defaultImageSet;
  const image = components.database.image ?? imageSet(chartVersion).database;
  const job = await inspectUrl(run, operator, source, { uid: metadata.uid, names, image });
  if (job.type !== 'succeeded') return unopened(job, location);
  const restore = { location, postgresVersion: job.result, completed: false };
  return { keys: {}, record: { rotations: spec.keys?.rotate ?? {} }, chartVersion, restore };
}

function parsed<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the text, which may be a key.
    return undefined;
  }
}

interface Contents {
  manifest: Pick<
    Manifest,
    'projectName' | 'hosts' | 'chartVersion' | 'postgresVersion' | 'rotations' | 'adopted' | 'files'
  >;
  keys: Partial<Keys>;
}

function parseContents([manifestText = '', keysText = '', rootKey = '']: string[]): Contents | Outcome {
  const [manifest, keys] = [parsed(manifestSchema, manifestText), parsed(z.record(z.string(), z.string()), keysText)];
  if (!manifest || !keys)
    return stalled('RestoreFailed', `The backup's ${manifest ? 'keys' : 'manifest'}.json is not valid.`);
  return { manifest, keys: rootKey.trim() === '' ? keys : { ...keys, 'vault-root-key': rootKey.trim() } };
}

/** The services cannot run on tables that newer ones have migrated. */
function refuseNewerImageSet(ofBackup: string, spec: InstanceSpec): Outcome | undefined {
  const sets = [...imageSets.keys()];
  const isKnown = sets.includes(ofBackup);
  if (isKnown && sets.indexOf(spec.chartVersion || ofBackup) >= sets.indexOf(ofBackup)) return undefined;
  const remedy = isKnown ? 'Leave chartVersion out, or give that or a newer one' : 'Upgrade the operator';
  return stalled('RestoreFailed', `The backup is of the newer chartVersion ${ofBackup}. ${remedy}.`);
}

/**
 * Under its own name a project gets all its keys and its hosts. Any other gets only what decrypts the data.
 * Keys that the spec has had rotated since the backup are rotated again, so that none comes back from revocation.
 */
export function interpret(
  { manifest, keys: all }: Contents,
  spec: InstanceSpec,
  location: string,
): OpenedBackup | Outcome {
  const { projectName, hosts, chartVersion, postgresVersion, rotations, files } = manifest;
  const refusal = refuseNewerImageSet(chartVersion, spec);
  if (refusal) return refusal;
  const adopted = manifest.adopted && { ...manifest.adopted, volumes: {} };
  const restore = { location, postgresVersion, completed: false, ...(files && { files }) };
  if (projectName === spec.projectName)
    return { keys: all, record: { rotations, adopted }, chartVersion, restore: { ...restore, hosts } };
  const keys = Object.fromEntries(encryptionKeys.map((name) => [name, all[name]]));
  return { keys, record: { rotations: spec.keys?.rotate ?? {}, adopted }, chartVersion, restore };
}
