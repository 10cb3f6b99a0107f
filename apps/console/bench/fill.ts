// Objects as their controllers leave them, with a status of the usual size.
import { ARecord, DNSZone, SupabaseProject } from '@trimtab/console-core';
import { objectPath, collectionPath, type KindNames, type KubeClient } from '@trimtab/reconcile-kit';
import { inPool } from '@trimtab/testbed/bench';

export const namespace = 'default';

const projectConditions = [
  ...['Ready', 'NamespaceReady', 'SecretsReady', 'IngressReady', 'KeysSafe', 'DatabaseReady', 'GatewayReady'],
  ...['MetaReady', 'CertificateReady', 'WritesProtected', 'DatabaseHasRoom', 'Archiving'],
];

function conditions(types: string[]): object[] {
  const common = { status: 'True', lastTransitionTime: '2027-01-05T09:30:00Z', observedGeneration: 1 };
  return types.map((type) => ({ type, ...common, reason: 'Succeeded', message: 'All components are ready.' }));
}

export async function fill(client: KubeClient, counts: { projects: number; records: number }): Promise<void> {
  async function put(kind: KindNames, name: string, spec: object, status: object): Promise<void> {
    const body = { apiVersion: kind.apiVersion, kind: kind.kind, metadata: { name, labels: { zone: 'bench' } }, spec };
    await client.json({ method: 'POST', path: collectionPath(kind, namespace), body });
    const path = objectPath(kind, { namespace, name }, 'status');
    await client.json({ method: 'PATCH', path, contentType: 'application/merge-patch+json', body: { status } });
  }
  const timers = { serial: 1, refresh: 3600, retry: 600, expire: 604_800, negativeTtl: 60 };
  const soaRecord = { primaryNs: 'ns1.example.net.', adminEmail: 'hostmaster.example.net.', ...timers };
  const recordsFrom = [{ selector: { matchLabels: { zone: 'bench' } } }];
  await put(
    DNSZone,
    'bench',
    { zoneName: 'bench.test', soaRecord, recordsFrom },
    { conditions: conditions(['Ready']) },
  );
  await inPool(counts.projects, 16, (index) =>
    put(
      SupabaseProject,
      `project-${index}`,
      {},
      {
        ...{ phase: 'Running', apiUrl: `https://project-${index}-api.bench.test`, namespace: `supa-project-${index}` },
        database: { members: [{ name: 'db-0', role: 'primary', state: 'Ready', version: '17.10' }] },
        conditions: conditions(projectConditions),
      },
    ),
  );
  await inPool(counts.records, 16, (index) =>
    put(
      ARecord,
      `host-${index}`,
      { name: `host-${index}`, ipv4Addresses: ['192.0.2.1'] },
      {
        ...{
          zone: 'bench.test',
          zoneRef: { namespace, name: 'bench' },
          addresses: '192.0.2.1',
          recordHash: '0'.repeat(64),
        },
        conditions: conditions(['Ready']),
      },
    ),
  );
}
