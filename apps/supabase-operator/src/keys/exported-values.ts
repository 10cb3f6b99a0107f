import { kinds } from '@trimtab/reconcile-kit';
import type { KeyName, Keys } from '../api/key-names.ts';
import type { InstanceContext } from '../operator/context.ts';
import { decodeSecret } from '../operator/references.ts';
import { entryService, namesOf } from '../stack/layout.ts';
import { metadata } from '../stack/network.ts';
import { digest } from '../stack/pod-template.ts';
import { ports } from '../stack/project.ts';

/** Changes with any exported value, which is how the secret sync learns that it has to copy them again. */
export function credentialsVersion(keys: Keys, exported: string[]): string {
  return digest(
    { keys },
    exported.map((name) => keys[name as KeyName]),
  );
}

/**
 * `api-url` is exported beside the service key, so it must not name a host that leads to another project. Removing it
 * would only stop the sync, and leave the old value in the stores. So it becomes the gateway's URL inside the cluster.
 */
export async function withdrawApiUrl({ instance, run }: InstanceContext, host: string): Promise<void> {
  const names = namesOf(instance.spec);
  const ref = metadata(names, names.keysSecret);
  const secret = run.child(kinds.Secret, ref) && (await run.client.find(kinds.Secret, ref));
  if (!secret) return;
  const keys = decodeSecret(secret) as Keys;
  if (URL.parse(keys['api-url'])?.host === host) {
    keys['api-url'] = `http://${entryService(names, 'kong')}.${names.namespace}.svc:${ports.gateway}`;
    await run.client.replace(kinds.Secret, { ...secret, stringData: { 'api-url': keys['api-url'] } });
  }
  // Also if the Secret was right already, since the run that wrote it may have ended before it wrote the status.
  if (run.status.exportedKeys) run.status.credentialsVersion = credentialsVersion(keys, run.status.exportedKeys);
}
