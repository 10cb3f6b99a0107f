import type { KubeObject, ManifestMetadata } from './objects.ts';

/** What a writer supplies for a `T`. The client adds `apiVersion` and `kind`. */
export type Manifest<T> = Omit<T, 'apiVersion' | 'kind' | 'metadata'> & { metadata: ManifestMetadata };

export interface KindNames {
  /** `v1`, or `group/version`. */
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
}

/** A kind of object: its names on the wire, the type `T` that is read, and the type `M` that is written. */
export interface Kind<T extends KubeObject = KubeObject, M = unknown> extends KindNames {
  /** Never set. It lets the compiler infer `T` and `M` from a kind. */
  readonly types?: { object: T; manifest: M };
}

export type ObjectOf<K extends Kind> = NonNullable<K['types']>['object'];
export type ManifestOf<K extends Kind> = NonNullable<K['types']>['manifest'];

/** Declares a kind that someone else defines. `Body` is its fields beside `metadata`. */
export function defineKind<Body extends object = object>(names: KindNames): Kind<KubeObject & Body, Manifest<Body>> {
  return names;
}

/** `deployments.apps`, as RBAC errors and kubectl write it. */
export function qualifiedPlural({ apiVersion, plural }: KindNames): string {
  const slash = apiVersion.indexOf('/');
  return slash < 0 ? plural : `${plural}.${apiVersion.slice(0, slash)}`;
}
