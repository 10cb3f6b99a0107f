import assert from 'node:assert/strict';
import { Collection, node, type Reported } from './cluster.ts';

/** Kinds whose names are random or whose number follows from others, and the history of the cluster. */
const unlisted =
  /^(events|pods|replicasets|endpointslices|leases|ipaddresses|componentstatuses|signalprocessings|persistentvolumes)(\.|$)/;
/** The backup namespace is documented to outlive every project, with its claims. Helm keeps its revisions. */
const keptOnPurpose =
  /^(\S+ Namespace supabase-backups|supabase-backups (PersistentVolumeClaim|ServiceAccount|ConfigMap kube-root-ca|NetworkPolicy)|\S+ Secret sh\.helm\.release)/;
/** The soak's namespaces, and what it or Kubernetes put there. */
const scaffolding =
  /^(\S+ Namespace soak-|soak-\S+ (\w+Record|GitRepository|ServiceAccount default|ConfigMap kube-root-ca|Secret (vault-token|sops-private-key)))/;

/** Every object in the cluster, by namespace, kind and name. */
export async function inventory(): Promise<string[]> {
  const all = (await node.kubectl(['api-resources', '--verbs=list', '--output=name'])).split('\n');
  const columns = '--output=custom-columns=A:metadata.namespace,B:kind,C:metadata.name';
  const kinds = all.filter((kind) => !unlisted.test(kind)).join();
  const table = await node.kubectl(['get', kinds, '--all-namespaces', '--no-headers', columns]);
  const objects = table.split('\n').map((row) => row.replaceAll(/ +/g, ' '));
  return objects.filter((object) => !keptOnPurpose.test(object) && !scaffolding.test(object)).sort();
}

/** Once all that the soak made is deleted, the cluster must hold just what it held before. */
export async function verifyNoOrphans(before: readonly string[]): Promise<string> {
  assert.deepEqual(await inventory(), before);
  const volumes = await new Collection<Reported & { status: { phase: string } }>('v1', 'PersistentVolume').list();
  assert.deepEqual(
    volumes.filter(({ status }) => status.phase !== 'Bound'),
    [],
  );
  return `after deleting all that the soak made, the same ${before.length} objects as before it`;
}
