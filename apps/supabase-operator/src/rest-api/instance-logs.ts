import { Readable } from 'node:stream';
import { kinds, messageOf, objectPath, withQuery, type KubeClient, type ObjectOf } from '@trimtab/reconcile-kit';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { hasClaimed } from '../lifecycle/claim-namespace.ts';
import { namesOf } from '../stack/layout.ts';

type Pod = ObjectOf<typeof kinds.Pod>;

const limitBytes = 4 * 2 ** 20;

/** One container that has no log yet must not hide the others', which may say why. */
async function containerLog(client: KubeClient, pod: Pod, container: string, tailLines: number): Promise<string> {
  const path = withQuery(objectPath(kinds.Pod, pod.metadata, 'log'), { container, tailLines, limitBytes });
  try {
    const text = await client.text({ method: 'GET', path, accept: '*/*' });
    return Buffer.byteLength(text) < limitBytes ? text : `${text}\n[cut at ${limitBytes} bytes: ask for fewer lines]\n`;
  } catch (error) {
    return `Error getting logs: ${messageOf(error)}\n`;
  }
}

async function* sections(client: KubeClient, pods: Pod[], lines: number): AsyncGenerator<string> {
  if (pods.length === 0) yield 'No pods found for this instance\n';
  for (const pod of pods) {
    yield `=== Logs from pod: ${pod.metadata.name} ===\n`;
    for (const { name } of [...(pod.spec?.initContainers ?? []), ...(pod.spec?.containers ?? [])]) {
      yield `--- Container: ${name} ---\n${await containerLog(client, pod, name, lines)}\n`;
    }
  }
}

/** The logs of an instance's pods. They are fetched one by one, as the reader takes them. */
export async function instanceLogs(client: KubeClient, instance: SupabaseInstance, lines: number): Promise<Readable> {
  const { namespace, labels } = namesOf(instance.spec);
  const pods = hasClaimed(instance)
    ? await client.list(kinds.Pod, { namespace, labelSelector: { matchLabels: labels } })
    : [];
  return Readable.from(sections(client, pods, lines), { objectMode: false });
}
