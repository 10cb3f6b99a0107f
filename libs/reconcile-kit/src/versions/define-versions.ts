import type { CustomObject, ResourceDefinition } from '../resources/define-resource.ts';
import type { CommonStatus } from '../status/conditions.ts';

/** A value in which any field may be missing, at any depth. */
export type DeepPartial<T> = T extends readonly (infer Item)[]
  ? DeepPartial<Item>[]
  : T extends object
    ? { [Name in keyof T]?: DeepPartial<T[Name]> }
    : T;

/**
 * Two pure functions, which leave missing what they are given missing. Even a required field can be: to find out what a
 * server-side apply removes, the API server converts the object without the fields that the applier owned.
 */
export interface Conversion<Spoke, Hub> {
  toHub: (value: DeepPartial<Spoke>) => NoInfer<DeepPartial<Hub>>;
  fromHub: (value: DeepPartial<Hub>) => NoInfer<DeepPartial<Spoke>>;
}

type OwnStatus<T extends CustomObject> = Omit<NonNullable<T['status']>, keyof CommonStatus>;

export interface SpokeOptions<Spoke extends CustomObject, Hub extends CustomObject> {
  spec: Conversion<Spoke['spec'], Hub['spec']>;
  /** Default: each field keeps its name. The fields that the kit adds, such as `conditions`, are always carried over. */
  status?: Conversion<OwnStatus<Spoke>, OwnStatus<Hub>>;
  /** Objects are stored in this version, and not in the hub. It lets you roll back to a release that has no hub yet. */
  storage?: boolean;
  /** Default true. */
  served?: boolean;
  /** The warning that clients of this version get. */
  deprecationWarning?: string;
}

export interface Spoke extends Omit<SpokeOptions<CustomObject, CustomObject>, 'spec' | 'status'> {
  resource: ResourceDefinition;
  spec: Conversion<unknown, unknown>;
  status?: Conversion<unknown, unknown>;
}

/** The versions of one resource. Each spoke converts to and from the hub, which is the version that controllers use. */
export interface Versions<Hub extends CustomObject = CustomObject> {
  readonly hub: ResourceDefinition<Hub>;
  readonly spokes: readonly Spoke[];
  /** These versions and one more. */
  with<T extends CustomObject>(resource: ResourceDefinition<T>, options: NoInfer<SpokeOptions<T, Hub>>): Versions<Hub>;
}

/** What the kit reads of any `Versions`. */
export interface AnyVersions {
  readonly hub: ResourceDefinition;
  readonly spokes: readonly Spoke[];
}

/** The hub first. */
export function resourcesOf({ hub, spokes }: AnyVersions): ResourceDefinition[] {
  return [hub, ...spokes.map(({ resource }) => resource)];
}

function spokeProblem(versions: AnyVersions, { resource, storage, served }: Spoke): string | undefined {
  const differing = (['group', 'kind', 'plural', 'namespaced'] as const).find(
    (name) => resource[name] !== versions.hub[name],
  );
  if (differing)
    return `differs from ${versions.hub.version} in its ${differing === 'namespaced' ? 'scope' : differing}`;
  if (resourcesOf(versions).some(({ version }) => version === resource.version)) return 'is given twice';
  if (storage && versions.spokes.some((other) => other.storage)) return 'is a second storage version';
  return storage && served === false ? 'must be served while it is the storage version' : undefined;
}

function versionsOf<Hub extends CustomObject>(hub: ResourceDefinition<Hub>, spokes: Spoke[]): Versions<Hub> {
  return {
    hub,
    spokes,
    with(resource, options) {
      const spoke = { ...options, resource } as Spoke;
      const problem = spokeProblem({ hub, spokes }, spoke);
      if (problem) throw new Error(`${hub.kind} ${resource.version} ${problem}`);
      return versionsOf(hub, [...spokes, spoke]);
    },
  };
}

/** Starts from the hub, usually the newest version. Add each other version with `.with`. */
export function defineVersions<Hub extends CustomObject>(hub: ResourceDefinition<Hub>): Versions<Hub> {
  return versionsOf(hub, []);
}
