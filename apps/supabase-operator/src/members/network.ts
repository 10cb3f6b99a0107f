import type { DatabaseSpec } from '../api/supabase-database.ts';
import { archiverPort } from '../archive/member.ts';
import { postgresPort } from '../stack/database-address.ts';
import type { Names } from '../stack/layout.ts';
import { memberNames, roleLabel } from '../stack/member-names.ts';
import { metadata } from '../stack/network.ts';
import type { Stack } from '../stack/objects.ts';
import { agentPort, databaseLabels, tlsOnlyPort } from './labels.ts';
import type { Membership } from './settings.ts';

type Service = Stack['Service'][number];

/** Patroni moves the label, so the Service follows a failover with no operator running. */
function serviceFor(names: Names, part: string, role: string, targetPort = postgresPort): Service {
  const selector = { ...databaseLabels(names), [roleLabel]: role };
  return {
    metadata: metadata(names, names.of(part), selector),
    spec: { type: 'ClusterIP', selector, ports: [{ name: 'postgres', port: postgresPort, targetPort }] },
  };
}

export function clusterServices(names: Names, { memberNumbers, mode }: Membership): Service[] {
  return [
    serviceFor(names, 'db', 'primary'),
    ...(memberNumbers.length > 1 ? [serviceFor(names, 'db-ro', 'replica')] : []),
    ...(mode === 'serving' ? [] : [serviceFor(names, 'db-private', 'private')]),
  ];
}

export function externalService(spec: DatabaseSpec): Service | undefined {
  if (!spec.postgres.expose) return undefined;
  const { sourceRanges, annotations } = spec.postgres.expose;
  const service = serviceFor(memberNames(spec), 'db-external', 'primary', tlsOnlyPort);
  return {
    metadata: { ...service.metadata, annotations },
    spec: { ...service.spec, type: 'LoadBalancer', loadBalancerSourceRanges: sourceRanges },
  };
}

/** The project's own pods are let in by the instance's policy. */
export function memberPolicy(spec: DatabaseSpec, operatorNamespace: string): Stack['NetworkPolicy'][number] {
  const names = memberNames(spec);
  const operator = {
    from: [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': operatorNamespace } } }],
    // It applies the migrations itself.
    ports: [{ port: agentPort }, { port: archiverPort }, { port: postgresPort }],
  };
  // The load balancer checks a client's address, and may then put its own in that place.
  const outside = spec.postgres.expose ? [{ ports: [{ port: tlsOnlyPort }] }] : [];
  return {
    metadata: metadata(names, names.of('database-members'), databaseLabels(names)),
    spec: {
      policyTypes: ['Ingress'],
      podSelector: { matchLabels: databaseLabels(names) },
      ingress: [operator, ...outside],
    },
  };
}
