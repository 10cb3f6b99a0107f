// Patroni keeps its state in the annotations of four ConfigMaps. The members write them, so they are read as untrusted.
import { kinds, type KubeClient, type ObjectOf } from '@trimtab/reconcile-kit';
import type { Names } from '../stack/layout.ts';
import { memberOfPod, memberPodName, scopeLabels } from './labels.ts';
import { systemIdentifierSchema } from './report.ts';

type ConfigMap = ObjectOf<typeof kinds.ConfigMap>;
type Key = 'config' | 'leader' | 'sync' | 'failover';

const patronisOwn = ['leader', 'sync', 'failover'] as const;

export interface PatroniState {
  /** The holder of the lock, which it may have failed to renew. */
  leader?: number | undefined;
  /** By the clock of the leader's node. */
  expiresAt?: Date | undefined;
  systemIdentifier?: string | undefined;
  /** The replicas that commits wait for. With none, a failover could lose rows. */
  synchronous: number[];
  switchoverPending: boolean;
}

const refOf = (names: Names, key: Key): { namespace: string; name: string } => ({
  namespace: names.namespace,
  name: names.of(`db-${key}`),
});

async function readAll(client: KubeClient, names: Names): Promise<(key: Key) => ConfigMap | undefined> {
  const labelSelector = { matchLabels: scopeLabels(names) };
  const all = await client.list(kinds.ConfigMap, { namespace: names.namespace, labelSelector });
  return (key) => all.find(({ metadata }) => metadata.name === refOf(names, key).name);
}

/**
 * The members may not create ConfigMaps. These three are no children of the database, since each renewal of the lock
 * would wake its reconciler. They belong to `config`, and go with it.
 */
export async function createPatroniState(client: KubeClient, names: Names, config: ConfigMap): Promise<void> {
  const existing = await readAll(client, names);
  const ownerReferences = [
    { apiVersion: 'v1', kind: 'ConfigMap', name: config.metadata.name, uid: config.metadata.uid },
  ];
  for (const key of patronisOwn.filter((each) => !existing(each))) {
    const metadata = { ...refOf(names, key), labels: scopeLabels(names), ownerReferences };
    await client.create(kinds.ConfigMap, { metadata });
  }
}

export async function readPatroni(client: KubeClient, names: Names): Promise<PatroniState> {
  const existing = await readAll(client, names);
  const annotations = (key: Key): Record<string, string | undefined> => existing(key)?.metadata.annotations ?? {};
  const { leader, renewTime = '', ttl } = annotations('leader');
  const expiresAt = new Date(Date.parse(renewTime) + Math.min(60, Number(ttl)) * 1000);
  const standbys = annotations('sync').sync_standby?.split(',', 9) ?? [];
  return {
    ...(!Number.isNaN(expiresAt.getTime()) && leader && { leader: memberOfPod(names, leader), expiresAt }),
    systemIdentifier: systemIdentifierSchema.safeParse(annotations('config').initialize).data,
    synchronous: standbys.flatMap((name) => memberOfPod(names, name) ?? []),
    switchoverPending: annotations('failover').member !== undefined,
  };
}

/** Without `from`, Patroni promotes the member even if it lacks rows. Patroni clears a request that it refuses. */
export async function requestSwitchover(
  client: KubeClient,
  names: Names,
  { from, to }: { from?: number | undefined; to: number },
): Promise<void> {
  const annotations = {
    leader: from === undefined ? null : memberPodName(names, from),
    member: memberPodName(names, to),
  };
  await client.patch(kinds.ConfigMap, refOf(names, 'failover'), { metadata: { annotations } });
}

/** Only a leader clears a request. With none, it would promote its member whenever that came back. */
export async function withdrawSwitchover(client: KubeClient, names: Names): Promise<void> {
  await client.patch(kinds.ConfigMap, refOf(names, 'failover'), {
    metadata: { annotations: { leader: null, member: null } },
  });
}

/** Forgets who led and on which data, and keeps the settings. No member may be running. */
export async function resetPatroni(client: KubeClient, names: Names): Promise<void> {
  const existing = await readAll(client, names);
  for (const key of [...patronisOwn, 'config'] as const) {
    const known = Object.keys(existing(key)?.metadata.annotations ?? {});
    const stale = known.filter((name) => key !== 'config' || name === 'initialize' || name === 'history');
    if (stale.length === 0) continue;
    const annotations = Object.fromEntries(stale.map((name) => [name, null]));
    await client.patch(kinds.ConfigMap, refOf(names, key), { metadata: { annotations } });
  }
}
