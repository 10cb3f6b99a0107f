import type { V1ObjectMeta } from '@kubernetes/client-node';

type WireName<Name> = Name extends `_${infer Reserved}` ? Reserved : Name;

/** One of client-node's models as it travels: times are strings, and `_from` and `_default` lose their underscore. */
export type Wire<Model> = Model extends Date
  ? string
  : Model extends readonly (infer Item)[]
    ? Wire<Item>[]
    : Model extends object
      ? { [Name in keyof Model as WireName<Name>]: Wire<Model[Name]> }
      : Model;

/** The metadata that a writer supplies. */
export type ManifestMetadata = Wire<V1ObjectMeta> & { name: string };

/** Any object, as the API server returns it. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ManifestMetadata & { uid: string; resourceVersion: string; creationTimestamp: string };
}

/** Names an object. An object's `metadata` is one. */
export interface ObjectRef {
  name: string;
  namespace?: string | undefined;
}

/** `namespace/name`, or `name` for a cluster-scoped object. */
export function keyOf({ namespace, name }: ObjectRef): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function refOf(key: string): ObjectRef {
  const slash = key.indexOf('/');
  return slash < 0 ? { name: key } : { namespace: key.slice(0, slash), name: key.slice(slash + 1) };
}

/** Versions of one kind of object are decimal integers that only grow. */
export function isNewerVersion(version: string, than: string): boolean {
  return version.length === than.length ? version > than : version.length > than.length;
}
