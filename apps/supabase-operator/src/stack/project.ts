import type { kinds, ManifestOf } from '@trimtab/reconcile-kit';
import type { ComponentName } from '../api/components.ts';
import type { DatabaseState } from '../api/database-state.ts';
import type { Adopted, InstanceRecord } from '../api/instance-record.ts';
import type { Keys } from '../api/key-names.ts';
import type { InstanceSpec } from '../api/supabase-instance.ts';
import { imageSet, type ImageSet } from './image-sets.ts';
import type { Layout } from './layout.ts';

export type PodSpec = NonNullable<ManifestOf<typeof kinds.Pod>['spec']>;
export type Container = PodSpec['containers'][number];
export type Volume = NonNullable<PodSpec['volumes']>[number];

/** The contents of Secrets and ConfigMaps, by name. */
export type Contents = Record<'Secret' | 'ConfigMap', Map<string, Record<string, string>>>;

/** Everything that rendering needs. */
export interface Project extends Layout {
  keys: Keys;
  /** Whether the ES256 and `sb_` keys are in use. */
  asymmetric: boolean;
  images: ImageSet;
  state: DatabaseState;
  adopted: Adopted | undefined;
  /** The user's own objects that the spec names. */
  referenced: Contents;
  /** The Secrets that hold the functions from Git. */
  functionSecrets: string[];
}

export interface VolumeRequest {
  name: string;
  size: string | number;
  storageClassName?: string | undefined;
}

/** What a component brings to its pods. */
export interface Part {
  containers: Container[];
  initContainers?: Container[] | undefined;
  volumes?: Volume[];
  /** Of its Service. */
  ports: Record<string, number>;
  /** Files that become the Secret `<component>-config`, and the pod's volume `config`. */
  secretFiles?: Record<string, string>;
  /** Files that become the ConfigMap `<component>-files`, and the pod's volume `files`. */
  files?: Record<string, string>;
  /** The volume claim that it needs, which becomes the pod's volume `data`. */
  claim?: VolumeRequest;
}

export const ports = {
  gateway: 8000,
  auth: 9999,
  rest: 3000,
  realtime: 4000,
  storage: 5000,
  meta: 8080,
  studio: 3000,
  functions: 9000,
} as const satisfies Partial<Record<ComponentName, number>>;

export const poolerPorts = { session: 5432, transaction: 6543 };

export function imageOf({ components, images }: Project, name: ComponentName): string {
  return components[name].image ?? images[name];
}

export function projectOf(
  spec: InstanceSpec,
  layout: Layout,
  {
    keys,
    record,
    state,
    functionSecrets = [],
  }: Pick<Project, 'keys' | 'state'> & { record: InstanceRecord; functionSecrets?: string[] | undefined },
  referenced: Contents,
): Project {
  const { adopted } = record;
  const asymmetric = spec.keys?.asymmetric !== false && keys['signing-key'] !== undefined;
  const { auth, rest, functions } = layout.components;
  const components = {
    ...layout.components,
    auth: { ...auth, ...adopted?.settings.auth, ...spec.auth, env: auth.env },
    rest: { ...rest, ...adopted?.settings.rest, ...spec.rest, env: rest.env },
    functions: { ...functions, ...adopted?.settings.functions, ...spec.functions, env: functions.env },
  };
  return {
    ...layout,
    components,
    keys,
    asymmetric,
    images: imageSet(state.chartVersion),
    state,
    adopted,
    referenced,
    functionSecrets,
  };
}
