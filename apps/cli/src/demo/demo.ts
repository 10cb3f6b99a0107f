import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as local from '@trimtab/local-cluster';
import { vaultInCluster, type LocalCluster } from '../local/local-cluster.ts';

const examples = join(local.workspace, 'examples');

export const demoFiles = {
  ageKey: join(examples, 'demo/demo.agekey'),
  secrets: join(examples, 'demo/storefront/deployment-configuration/profiles/dev/application.secrets.env'),
};

const namespace = (name: string): object => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

/** A Secret, after its namespace. */
export function secret(space: string, name: string, stringData: Record<string, string>): object[] {
  return [namespace(space), { apiVersion: 'v1', kind: 'Secret', metadata: { namespace: space, name }, stringData }];
}

/** Applies examples/demo. Without a node, only the secrets from Git can work. */
export async function applyDemo({ admin, node, vault, artifacts }: LocalCluster): Promise<void> {
  await admin.apply(
    namespace('flux-system'),
    ...secret('team-shop', 'vault-token', { token: vault.token }),
    ...secret('team-shop', 'sops-private-key', { 'private-key': readFileSync(demoFiles.ageKey, 'utf8') }),
  );
  // A project takes its migrations only from a source in its own namespace.
  for (const space of ['flux-system', 'team-shop'])
    await local.publishFolder(admin, { namespace: space, name: 'examples' }, examples, artifacts);
  const manifests = (node ? ['secrets', 'dns', 'supabase', 'project'] : ['secrets']).map((name) =>
    readFileSync(join(examples, 'demo', `${name}.yaml`), 'utf8').replaceAll(vaultInCluster, vault.address),
  );
  // What the user has just deleted would take the change, and then go.
  await local.eventually(
    async () => {
      const flags = ['--server-side', '--force-conflicts', '--output=jsonpath={..deletionTimestamp}'];
      const deleting = await admin.kubectl(['apply', ...flags, '--filename=-'], manifests.join('\n---\n'));
      if (deleting !== '') throw new Error('A part of the demo is still being deleted.');
    },
    { intervalMs: 1000 },
  );
}
