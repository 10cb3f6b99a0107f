import { gunzipSync, gzipSync } from 'node:zlib';
import { kinds, type KubeClient } from '@trimtab/reconcile-kit';
import { parseDocument } from 'yaml';
import { decodeSecret } from '../operator/references.ts';
import { keepPolicy } from '../volumes/claim-manifest.ts';
import type { Release } from './release.ts';

const dataKinds: unknown[] = ['PersistentVolumeClaim', 'PersistentVolume', 'Namespace'];
const longestRecordBytes = 64 * 1024 * 1024;

function keepIfData(text: string): string {
  const document = parseDocument(text);
  const path = ['metadata', 'annotations'];
  if (!dataKinds.includes(document.get('kind')) || document.getIn([...path, keepPolicy.name]) === keepPolicy.value)
    return text;
  // A template may leave `annotations:` with no value.
  if (!document.getIn(path)) document.deleteIn(path);
  document.setIn([...path, keepPolicy.name], keepPolicy.value);
  return document.toString();
}

/** A release record is JSON, compressed and in base64. Returns the same text if its data is kept already. */
function withDataKept(record: string): string {
  const json = gunzipSync(Buffer.from(record, 'base64'), { maxOutputLength: longestRecordBytes });
  const release = JSON.parse(json.toString()) as { manifest?: string };
  const manifest = release.manifest
    ?.split(/^---\n/m)
    .map(keepIfData)
    .join('---\n');
  return manifest === release.manifest ? record : gzipSync(JSON.stringify({ ...release, manifest })).toString('base64');
}

/**
 * `helm uninstall` deletes what the stored manifest lists, whatever the live objects say. So the keep policy goes into
 * that manifest, in every revision, and for both of the places where Helm can store it in a cluster.
 */
export async function keepDataOnUninstall(client: KubeClient, { name, namespace }: Release): Promise<void> {
  const selection = { namespace, labelSelector: { matchLabels: { owner: 'helm', name } } };
  for (const secret of await client.list(kinds.Secret, selection)) {
    const before = decodeSecret(secret).release ?? '';
    const release = withDataKept(before);
    if (release !== before) await client.replace(kinds.Secret, { ...secret, stringData: { release } });
  }
  for (const map of await client.list(kinds.ConfigMap, selection)) {
    const release = withDataKept(map.data?.release ?? '');
    if (release !== map.data?.release) await client.replace(kinds.ConfigMap, { ...map, data: { release } });
  }
}
