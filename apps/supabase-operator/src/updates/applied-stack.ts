import { gunzipSync, gzipSync } from 'node:zlib';
import { kinds, messageOf, sameJson, type ManifestOf, type ObjectOf } from '@trimtab/reconcile-kit';
import type { InstanceContext } from '../operator/context.ts';
import { namesOf } from '../stack/layout.ts';
import type { Inputs } from './inputs.ts';
import type { Manifests } from './plan-update.ts';

type Secret = ObjectOf<typeof kinds.Secret>;

/**
 * What an instance's workloads are meant to be, and what that followed from. It is stored before it is applied, so a
 * crash loses no decision, and a workload that is deleted or edited can be put back with no code of the version that made it.
 */
export interface AppliedStack {
  manifests: Manifests;
  inputs: Partial<Inputs>;
  /** The last value of the annotation that asks for the update. */
  request?: string | undefined;
  /** How often the database has been told to take a waiting update. */
  databaseUpdate?: number | undefined;
}

export interface StoredStack extends AppliedStack {
  secret: Secret;
}

const dataKey = 'stack.json.gz';

/** In the operator's namespace, since whoever can write it can have the operator make any pod. It holds the keys. */
export function secretOf({ instance: { spec, metadata }, operator }: InstanceContext): ManifestOf<typeof kinds.Secret> {
  const name = `${spec.projectName}-${metadata.uid.slice(0, 8)}-stack`;
  return { metadata: { namespace: operator.namespace, name, labels: namesOf(spec).labels } };
}

export function encode({ manifests, inputs, request, databaseUpdate }: AppliedStack): Record<string, string> {
  return { [dataKey]: gzipSync(JSON.stringify({ manifests, inputs, request, databaseUpdate })).toString('base64') };
}

export function decode(secret: Secret | undefined): StoredStack | undefined {
  if (!secret) return undefined;
  try {
    const json = gunzipSync(Buffer.from(secret.data?.[dataKey] ?? '', 'base64')).toString();
    return { ...(JSON.parse(json) as AppliedStack), secret };
  } catch (error) {
    const { namespace = '', name } = secret.metadata;
    const remedy = 'Delete it, and it is made again from the workloads';
    throw new Error(`Secret ${namespace}/${name} cannot be read: ${messageOf(error)}. ${remedy}.`, { cause: error });
  }
}

export async function store(context: InstanceContext, next: AppliedStack, stored?: StoredStack): Promise<void> {
  // Another zlib, or another order of fields, would give other bytes for the same stack.
  const isSame = stored && (next === stored || sameJson(next, { ...stored, secret: undefined }));
  await context.run.apply(kinds.Secret, { ...secretOf(context), data: isSame ? stored.secret.data : encode(next) });
}
