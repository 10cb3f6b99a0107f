import { componentNames, type ComponentName, type Components } from '../api/components.ts';
import type { AddedMetadata } from '../api/fields.ts';
import type { InstanceSpec } from '../api/supabase-instance.ts';
import type { Settings } from '../settings.ts';
import { databaseAddress, type DatabaseAddress } from './database-address.ts';

export const managedBy = { 'app.kubernetes.io/managed-by': 'supacontrol' };
export const instanceLabel = 'supacontrol.io/instance';
export const componentLabel = 'app.kubernetes.io/component';

/** Where an instance's objects are and what they are called. It needs no settings, and never changes. */
export interface Names {
  project: string;
  /** `supa-<project>`. Whoever holds it holds the project's name. */
  ownNamespace: string;
  /** Where the objects are: the instance's own namespace, or that of an adopted release. */
  namespace: string;
  keysSecret: string;
  /** The name of the object that plays this part. */
  of: (part: string) => string;
  labels: Record<string, string>;
}

/** All that follows from an instance's spec and the operator's settings. */
export interface Layout {
  names: Names;
  components: Components;
  podMetadata: AddedMetadata | undefined;
  paused: boolean;
  clusterDomain: string;
  /** OpenShift gives each namespace a range of user ids, and refuses a pod that names any other. */
  openshift: boolean;
  defaultImageSet: string;
  backupNamespace: string;
  database: DatabaseAddress;
  ingress: {
    enabled: boolean;
    className: string;
    hosts: { api: string; studio: string };
    tls: boolean;
    issuer: string;
    tlsSecretName: string | undefined;
    annotations: Record<string, string>;
  };
  apiUrl: string;
  studioUrl: string;
}

export function namesOf({ projectName: project, adopt }: InstanceSpec): Names {
  const ownNamespace = `supa-${project}`;
  const namespace = adopt?.namespace ?? ownNamespace;
  // In a namespace that others share, `db` or `auth` may well be taken.
  const prefix = namespace === ownNamespace ? '' : `sb-${project.slice(0, 36)}-`;
  return {
    project,
    ownNamespace,
    namespace,
    keysSecret: `${project}-secrets`,
    of: (part) => prefix + part,
    labels: { ...managedBy, [instanceLabel]: project },
  };
}

/** SupaControl's names for the Services behind the Ingresses. Unlike a project's, they cannot start with a digit. */
export function entryService({ project, of }: Names, entry: 'kong' | 'studio'): string {
  return /^\d/.test(project) ? of(`supa-${entry}`) : `${project}-${entry}`;
}

/** The operator's own names are left out. A `supacontrol.io/role` on every pod would send writes to a replica. */
export function withAdded<Own extends AddedMetadata>(own: Own, added: AddedMetadata | undefined): Own {
  const merged = (field: keyof AddedMetadata): AddedMetadata => {
    const allowed = Object.entries(added?.[field] ?? {}).filter(([name]) => !isReservedName(name));
    return allowed.length > 0 ? { [field]: { ...Object.fromEntries(allowed), ...own[field] } } : {};
  };
  return { ...own, ...merged('labels'), ...merged('annotations') };
}

export function isReservedName(name: string): boolean {
  return /^(supacontrol\.io|reconcile-kit)\//.test(name) || name === componentLabel || name in managedBy;
}

export function serviceHost(names: Names, part: string): string {
  return `${names.of(part)}.${names.namespace}.svc`;
}

export function isEnabled(components: Components, name: ComponentName): boolean {
  if (name === 'database') return true;
  if (name === 'imgproxy' && !isEnabled(components, 'storage')) return false;
  return components[name].enabled ?? name !== 'pooler';
}

function withDefaults(spec: InstanceSpec, defaults: Settings['COMPONENT_DEFAULTS']): Components {
  const merged = componentNames.map((name) => {
    const [base, own] = [defaults[name], spec[name]];
    const volume = { ...(base && 'volume' in base && base.volume), ...(own && 'volume' in own && own.volume) };
    return [name, { ...base, ...own, volume, env: [...(base?.env ?? []), ...(own?.env ?? [])] }];
  });
  return Object.fromEntries(merged) as Components;
}

/** `restoredHosts` are those of the backup that the instance was filled from. */
export function layOut(spec: InstanceSpec, settings: Settings, restoredHosts?: Layout['ingress']['hosts']): Layout {
  const names = namesOf(spec);
  const components = withDefaults(spec, settings.COMPONENT_DEFAULTS);
  const { enabled = true, apiHost, studioHost, tlsSecretName, annotations = {} } = spec.ingress ?? {};
  const { tls = tlsSecretName !== undefined || settings.INGRESS_TLS, issuer = settings.CERT_MANAGER_ISSUER } =
    spec.ingress ?? {};
  // SupaControl's clients write an empty string for "not set".
  const domain = spec.ingressDomain || settings.DEFAULT_INGRESS_DOMAIN;
  const className = spec.ingressClass || settings.DEFAULT_INGRESS_CLASS;
  const old = spec.ingressDomain ? undefined : restoredHosts;
  const hosts = {
    api: apiHost ?? old?.api ?? `${names.project}-api.${domain}`,
    studio: studioHost ?? old?.studio ?? `${names.project}-studio.${domain}`,
  };
  const scheme = tls ? 'https' : 'http';
  return {
    names,
    components,
    podMetadata: spec.podMetadata,
    paused: spec.paused ?? false,
    clusterDomain: settings.CLUSTER_DOMAIN,
    openshift: settings.OPENSHIFT,
    defaultImageSet: settings.SUPABASE_CHART_VERSION,
    backupNamespace: settings.BACKUP_NAMESPACE,
    database: databaseAddress(serviceHost(names, 'db'), components.database.external),
    ingress: { enabled, className, hosts, tls, issuer, tlsSecretName, annotations },
    apiUrl: `${scheme}://${hosts.api}`,
    studioUrl: `${scheme}://${hosts.studio}`,
  };
}
