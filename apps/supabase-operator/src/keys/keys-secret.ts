import { isOutcome, kinds, ownerUidOf, retry, sameJson, stalled } from '@trimtab/reconcile-kit';
import type { KubeObject, ObjectOf, Outcome } from '@trimtab/reconcile-kit';
import { releaseToAdopt } from '../adoption/release.ts';
import { inherit, type AdoptionContext } from '../adoption/take-over.ts';
import { instanceRecordSchema, type Adopted, type InstanceRecord } from '../api/instance-record.ts';
import type { Keys } from '../api/key-names.ts';
import type { InstanceStatus } from '../api/supabase-instance.ts';
import { mayTakeData } from '../operator/ownership.ts';
import { decodeSecret, type ReferenceReader } from '../operator/references.ts';
import { metadata } from '../stack/network.ts';
import { planKeys } from './plan-keys.ts';
import { readSuppliedKeys, type SuppliedKeys } from './supplied-keys.ts';

/** The record lies with the keys, so that a rotation and the note that it was made are one write. */
export const recordKey = 'instance-record';

type Secret = ObjectOf<typeof kinds.Secret>;

export interface ProjectKeys {
  keys: Keys;
  record: InstanceRecord;
  /** Parts of the spec that have no effect. */
  notices: string[];
}

export interface KeysContext extends AdoptionContext {
  references: ReferenceReader;
  /** From a backup, for an instance that has no keys yet. */
  restored?: { keys: Partial<Keys>; record: InstanceRecord } | undefined;
}

async function suppliedKeys({ instance, layout, run, references }: KeysContext): Promise<SuppliedKeys | Outcome> {
  const name = instance.spec.keys?.secretRef?.name;
  if (name === undefined) return { keys: {}, ignored: [] };
  const { namespace, keysSecret } = layout.names;
  if (name === keysSecret) {
    return stalled('InvalidKeys', `${name} is the operator's. Give spec.keys.secretRef another name.`);
  }
  const secret = await references.secrets.get(run, namespace, name);
  if (!isOutcome(secret)) return readSuppliedKeys(secret.texts());
  return { ...secret, reason: 'KeysNotSupplied', message: `spec.keys.secretRef: ${secret.message}.` };
}

/** A Secret that was put back by hand has no record. Status then has the last one. */
function recordIn(content: Record<string, string>, status: InstanceStatus | undefined): InstanceRecord | undefined {
  const stored = content[recordKey];
  return stored === undefined
    ? instanceRecordSchema.safeParse(status).data
    : instanceRecordSchema.parse(JSON.parse(stored));
}

async function decide(
  { instance, layout, run, restored }: KeysContext,
  content: Record<string, string>,
  { supplied, hasData, inherited }: { supplied: SuppliedKeys; hasData: boolean; inherited?: Adopted | undefined },
): Promise<ProjectKeys | Outcome> {
  const { spec, status } = instance;
  const { [recordKey]: _, ...stored } = content;
  const before = recordIn(content, status);
  const adopted = before?.adopted ?? inherited;
  const rotationsAsked = spec.keys?.rotate ?? {};
  const plan = await planKeys({
    stored,
    supplied: supplied.keys,
    hasData,
    isRestoring: restored !== undefined,
    replaceLost: spec.keys?.replaceLost,
    rotationsAsked,
    // An instance that takes up retained data counts from its own spec.
    rotationsDone: (spec.adopt?.retainedData && !status?.rotations ? undefined : before?.rotations) ?? rotationsAsked,
    asymmetric: spec.keys?.asymmetric ?? adopted === undefined,
    apiUrl: layout.apiUrl,
    database: layout.database,
    now: run.now(),
  });
  if (plan.type === 'invalid') return stalled('InvalidKeys', `spec.keys.secretRef: ${plan.problems.join('; ')}.`);
  if (plan.type === 'lost') {
    const { namespace, keysSecret } = layout.names;
    if (status?.database?.systemIdentifier && run.children(kinds.PersistentVolumeClaim).length === 0) {
      const remedy = 'Put both back, or restore a backup into a new instance';
      return stalled('DataLost', `The volumes and the keys in namespace ${namespace} are gone. ${remedy}.`);
    }
    const problem = `The database has data, but Secret ${namespace}/${keysSecret} lacks ${plan.missing.join(', ')}.`;
    const remedy =
      'Nothing was changed. Restore the Secret, or supply these keys through spec.keys.secretRef. With spec.keys.replaceLost, the API and encryption keys are made anew, and clients need the new ones.';
    return stalled('KeysLost', `${problem} ${remedy}`);
  }
  const ignored = supplied.ignored.map((name) => `keys.secretRef holds ${name}, which is no key that can be supplied`);
  if (spec.adopt?.release && !adopted)
    ignored.push('adopt.release has no effect on an instance that has data of its own');
  const record = { rotations: plan.rotations, adopted };
  return { keys: plan.keys, record, notices: [...plan.notices, ...ignored] };
}

function secretContent({ keys, record }: { keys: Partial<Keys>; record: InstanceRecord }): Record<string, string> {
  return { ...keys, [recordKey]: JSON.stringify(instanceRecordSchema.parse(record)) };
}

async function hasDatabase({ instance, layout, run }: KeysContext): Promise<boolean> {
  const { names, components } = layout;
  if (components.database.external) return instance.status?.credentialsSecretRef !== undefined;
  if (instance.status?.database?.systemIdentifier ?? run.children(kinds.PersistentVolumeClaim).length > 0) return true;
  if (!instance.status?.credentialsSecretRef && !instance.spec.adopt) return false;
  // On this answer keys would be made anew, so the cache's word is not enough.
  const selection = { namespace: names.namespace, labelSelector: { matchLabels: names.labels } };
  return (await run.client.list(kinds.PersistentVolumeClaim, selection)).length > 0;
}

/** Brings the instance's Secret to what it should hold. Each write is guarded by the version that it was planned from. */
export async function reconcileKeys(context: KeysContext): Promise<ProjectKeys | Outcome> {
  const { instance, layout, run, references } = context;
  const { names } = layout;
  const secretMetadata = metadata(names, names.keysSecret);
  const supplied = await suppliedKeys(context);
  if (isOutcome(supplied)) return supplied;
  const facts = { supplied, hasData: await hasDatabase(context) };
  const mark = (kept: ProjectKeys): Promise<Secret> =>
    run.applyOnce(
      kinds.Secret,
      { metadata: secretMetadata, stringData: secretContent(kept) },
      { retain: true, adopt: mayTakeData(instance, names) },
    );
  const holds = (secret: Secret, content: object): boolean => sameJson(decodeSecret(secret), content);
  const isOurs = (secret: KubeObject): boolean => ownerUidOf(secret) === instance.metadata.uid;

  const cached = run.child(kinds.Secret, secretMetadata);
  if (cached?.data?.[recordKey]) {
    const kept = await decide(context, decodeSecret(cached), facts);
    if (isOutcome(kept)) return kept;
    if (holds(cached, secretContent(kept))) return mark(kept).then(() => kept);
  }
  // A Secret that is put back has no mark, and only this makes its arrival wake the instance.
  else run.read(references.secrets.informer, secretMetadata);

  const release = releaseToAdopt(instance.spec, run.status);
  const mayExist = cached ?? (facts.hasData || (instance.spec.adopt ?? release));
  const found = mayExist ? await run.client.find(kinds.Secret, secretMetadata) : undefined;
  const before = found ? decodeSecret(found) : {};
  const inheritance =
    release !== undefined && !facts.hasData && !recordIn(before, instance.status)
      ? await inherit(context, { name: release, supplied: supplied.keys })
      : undefined;
  if (isOutcome(inheritance)) return inheritance;
  const restored = context.restored && secretContent(context.restored);
  const kept = await decide(context, inheritance?.keys ?? (found ? before : { ...restored }), {
    ...facts,
    inherited: inheritance?.adopted,
  });
  if (isOutcome(kept)) return kept;
  const content = secretContent(kept);
  const secret = found && isOurs(found) ? found : await mark(kept);
  if (holds(secret, content)) return kept;
  if (!holds(secret, before)) return retry('KeysChanged', 'The Secret changed while it was being read.');
  await run.client.replace(kinds.Secret, { ...secret, data: undefined, stringData: content });
  const replaced = Object.keys(before).filter((name) => name !== recordKey && before[name] !== content[name]);
  const verb = sameJson(recordIn(before, instance.status)?.rotations, kept.record.rotations) ? 'Replaced' : 'Rotated';
  if (replaced.length > 0)
    run.event({ type: 'Normal', reason: 'KeysChanged', message: `${verb} ${replaced.join(', ')}` });
  return kept;
}
