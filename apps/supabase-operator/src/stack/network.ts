import type { kinds, ManifestMetadata, ManifestOf } from '@trimtab/reconcile-kit';
import { postgresPort } from './database-address.ts';
import { componentLabel, entryService, type Names } from './layout.ts';
import { componentLabels } from './pod-template.ts';
import { poolerPorts, ports, type Project } from './project.ts';

type Service = ManifestOf<typeof kinds.Service>;
type Ingress = ManifestOf<typeof kinds.Ingress>;
type NetworkPolicy = ManifestOf<typeof kinds.NetworkPolicy>;

const entries = [
  { host: 'api', service: 'kong', port: ports.gateway },
  { host: 'studio', service: 'studio', port: ports.studio },
] as const;

/** ingress-nginx would cut uploads off at 1 MB, and calls of functions after a minute. */
const ingressNginxAnnotations = {
  'nginx.ingress.kubernetes.io/proxy-body-size': '0',
  'nginx.ingress.kubernetes.io/proxy-read-timeout': '160',
};

export function metadata(names: Names, name: string, labels = names.labels): ManifestMetadata {
  return { name, namespace: names.namespace, labels };
}

/** Both lead to the gateway: Studio must never be reached around its login. */
export function entryServices(project: Project): Service[] {
  return entries.map(({ service, port }) => ({
    metadata: metadata(project.names, entryService(project.names, service), componentLabels(project, 'gateway')),
    spec: {
      type: 'ClusterIP',
      selector: componentLabels(project, 'gateway'),
      ports: [{ name: 'http', port, targetPort: ports.gateway }],
    },
  }));
}

export function ingresses({ names, ingress }: Project): Ingress[] {
  const { enabled, className, hosts, tls, issuer, tlsSecretName } = ingress;
  const annotations = {
    ...(className === 'nginx' && ingressNginxAnnotations),
    ...(tls && issuer !== '' && !tlsSecretName && { 'cert-manager.io/cluster-issuer': issuer }),
    ...ingress.annotations,
  };
  // With one host for both, the API's Ingress already serves Studio.
  const needed = enabled ? entries.slice(0, hosts.api === hosts.studio ? 1 : 2) : [];
  return needed.map((entry) => {
    const [name, host] = [`${names.project}-${entry.host}-ingress`, hosts[entry.host]];
    const backend = { service: { name: entryService(names, entry.service), port: { number: entry.port } } };
    return {
      metadata: { ...metadata(names, name), annotations },
      spec: {
        ingressClassName: className,
        rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
        tls: tls ? [{ hosts: [host], secretName: tlsSecretName ?? `${name}-tls` }] : undefined,
      },
    };
  });
}

export function networkPolicies(project: Project): NetworkPolicy[] {
  const { names } = project;
  const { allowFrom = [] } = project.components.database;
  const policy = (name: string, spec: NonNullable<NetworkPolicy['spec']>): NetworkPolicy => ({
    metadata: metadata(names, names.of(name)),
    spec: { policyTypes: ['Ingress'], ...spec },
  });
  const ownPods = { matchLabels: names.labels };
  const ownJobs = {
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': project.backupNamespace } },
    podSelector: ownPods,
  };
  const apps = { matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'In', values: allowFrom }] };
  const databaseClients = policy('database-clients', {
    podSelector: {
      ...ownPods,
      matchExpressions: [{ key: componentLabel, operator: 'In', values: ['database', 'pooler'] }],
    },
    ingress: [
      { from: [{ namespaceSelector: apps }], ports: [{ port: postgresPort }, { port: poolerPorts.transaction }] },
    ],
  });
  return [
    policy('instance', { podSelector: ownPods, ingress: [{ from: [{ podSelector: ownPods }, ownJobs] }] }),
    policy('gateway', {
      podSelector: { matchLabels: componentLabels(project, 'gateway') },
      ingress: [{ ports: [{ port: ports.gateway }] }],
    }),
    ...(allowFrom.length > 0 ? [databaseClients] : []),
  ];
}
