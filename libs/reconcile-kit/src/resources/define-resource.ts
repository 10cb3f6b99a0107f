import { z } from 'zod';
import { commonStatusShape, type CommonStatus } from '../status/conditions.ts';
import type { AdmissionRule } from './admission.ts';
import type { Kind } from './kind.ts';
import type { KubeObject, ManifestMetadata } from './objects.ts';

export interface PrinterColumn {
  name: string;
  jsonPath: string;
  /** Default `string`. */
  type?: 'string' | 'integer' | 'number' | 'boolean' | 'date';
  /** Above 0, the column shows only with `-o wide`. */
  priority?: number;
}

export interface ResourceOptions<Spec extends z.ZodType, Status extends z.ZodObject> {
  group: string;
  version: string;
  kind: string;
  plural: string;
  /** Default `Namespaced`. */
  scope?: 'Namespaced' | 'Cluster';
  shortNames?: string[];
  categories?: string[];
  description?: string;
  /** Give CEL rules with `.meta(celRules(...))`. A `.refine()` is checked before each run. */
  spec: Spec;
  /** The kit adds `conditions`, `observedGeneration` and `lastHandledReconcileAt`. */
  status?: Status;
  /** `Ready` and `Age` are added after these, unless a column has that name. */
  columns?: PrinterColumn[];
  /** Paths that a field selector may name, such as `.spec.owner`. */
  selectableFields?: string[];
  /** Admission rules on the whole object, which alone can read `metadata.name`. */
  rules?: AdmissionRule[];
}

export interface CustomObject<Spec = unknown, Status = unknown> extends KubeObject {
  spec: Spec;
  status?: Partial<Status> & CommonStatus;
}

export interface ResourceDefinition<T extends KubeObject = KubeObject, M = unknown> extends Kind<T, M> {
  readonly group: string;
  readonly version: string;
  readonly shortNames?: string[];
  readonly categories?: string[];
  readonly description?: string;
  readonly columns?: PrinterColumn[];
  readonly selectableFields?: string[];
  readonly rules?: AdmissionRule[];
  readonly spec: z.ZodType;
  readonly status: z.ZodObject;
}

/** Declares a custom resource. The one zod schema gives its types, its CRD (`toCrd`) and its validation. */
export function defineResource<Spec extends z.ZodType, Status extends z.ZodObject = z.ZodObject>(
  options: ResourceOptions<Spec, Status>,
): ResourceDefinition<
  CustomObject<z.output<Spec>, z.output<Status>>,
  { metadata: ManifestMetadata; spec: z.input<Spec> }
> {
  const { scope, status, ...rest } = options;
  return {
    ...rest,
    apiVersion: `${options.group}/${options.version}`,
    namespaced: scope !== 'Cluster',
    // A run that fails early writes conditions alone, so no field of a status can be required.
    status: z.object({ ...status?.shape, ...commonStatusShape }).partial(),
  };
}

export function isResourceDefinition(kind: Kind): kind is ResourceDefinition {
  return 'spec' in kind;
}
