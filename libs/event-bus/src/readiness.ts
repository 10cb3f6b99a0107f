import {
  defineKind,
  findCondition,
  isFailing,
  type CommonStatus,
  type Kind,
  type KubeObject,
} from '@trimtab/reconcile-kit';

type Reporting = KubeObject & { status?: CommonStatus };

function source(apiVersion: string, kind: string, namespaced = true): Kind<Reporting> {
  return defineKind({ apiVersion, kind, plural: `${kind.toLowerCase()}s`, namespaced });
}

const supabase = 'supacontrol.qubitquilt.com/v1alpha1';
const dns = 'bindy.firestoned.io/v1beta1';
const recordTypes = ['A', 'AAAA', 'CAA', 'CNAME', 'MX', 'NS', 'PTR', 'SRV', 'TXT'];

/** The kinds for which the bus itself sends `readiness.changed`, whenever one starts or stops failing. */
export const readinessSources: readonly Kind<Reporting>[] = [
  source(supabase, 'SupabaseInstance', false),
  source(supabase, 'SupabaseBackup', false),
  source('secret-management.octopilot.io/v1beta1', 'SecretManagerConfig'),
  source(dns, 'ClusterBind9Provider', false),
  ...['Bind9Cluster', 'Bind9Instance', 'DNSZone'].map((kind) => source(dns, kind)),
  ...recordTypes.map((type) => source(dns, `${type}Record`)),
];

export function isReadinessSource(object: KubeObject): boolean {
  return readinessSources.some(({ apiVersion, kind }) => apiVersion === object.apiVersion && kind === object.kind);
}

/** When a failing object stopped being ready. With the object's uid, that names one episode of failure. */
export function failingSince(object: Reporting): string | undefined {
  const ready = findCondition(object, 'Ready');
  return ready?.status === 'False' && isFailing(object) ? ready.lastTransitionTime : undefined;
}
