import type { KindNames } from '../resources/kind.ts';
import type { KubeClient } from './client.ts';

export interface ServedKind extends KindNames {
  /** The groups of kinds that it belongs to, each of which `kubectl get` takes in place of a kind. */
  readonly categories: readonly string[];
}

interface GroupList {
  items: {
    metadata?: { name?: string };
    versions?: {
      version: string;
      resources?: { resource: string; scope: string; responseKind?: { kind: string }; categories?: string[] }[];
    }[];
  }[];
}

const accept = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';

/**
 * Each version of each kind that the API server serves, in its order of preference: built-in groups first, and in each
 * the best version. It takes no RBAC permission.
 */
export async function discoverKinds(client: KubeClient): Promise<ServedKind[]> {
  const lists = await Promise.all(
    ['/api', '/apis'].map((path) => client.json<GroupList>({ method: 'GET', path, accept })),
  );
  return lists
    .flatMap(({ items }) => items)
    .flatMap(({ metadata, versions = [] }) =>
      versions.flatMap(({ version, resources = [] }) =>
        resources.map(({ resource, scope, responseKind, categories = [] }) => ({
          apiVersion: metadata?.name ? `${metadata.name}/${version}` : version,
          kind: responseKind?.kind ?? '',
          plural: resource,
          namespaced: scope === 'Namespaced',
          categories,
        })),
      ),
    );
}
