import { stalled, type Outcome } from '@trimtab/reconcile-kit';
import { attempt, InvalidData } from '@trimtab/zone-data/names';
import type { Bind9Config, RndcKey } from '../api/server-settings.ts';
import type { Cluster, Instance } from '../api/servers.ts';
import { MANAGED_BY_LABEL } from './labels.ts';

type Spec = Instance['spec'];

/** An instance's spec, with what it inherits filled in. */
export interface InstanceSettings extends Pick<Spec, 'role' | 'replicas' | 'configMapRefs' | 'service' | 'storage'> {
  readonly name: string;
  readonly namespace: string;
  /** The cluster that it belongs to, if that exists. */
  readonly cluster: string | undefined;
  /** What made the instance: a cluster, or else a user. */
  readonly managedBy: string;
  readonly image: NonNullable<Spec['image']> & { image: string };
  readonly config: Bind9Config;
  readonly acls: Record<string, string[]>;
  readonly rndcKey: RndcKey;
  readonly volumes: NonNullable<Spec['volumes']>;
  readonly volumeMounts: NonNullable<Spec['volumeMounts']>;
}

const IMAGE_REPOSITORY = 'internetsystemsconsortium/bind9';
const DEFAULT_VERSION = '9.20';
const RELEASED_VERSION = '9.18';

export function invalidSpec(message: string): Outcome {
  return stalled('InvalidSpec', message);
}

/** Runs pure code that parses the settings as it renders them. What that refuses stalls the instance. */
export function rendered<T>(render: () => T): T | Outcome {
  const result = attempt(render);
  return result instanceof InvalidData ? invalidSpec(result.message) : result;
}

function imageOf(spec: Pick<Spec, 'image' | 'version'> | undefined): string | undefined {
  return spec?.image?.image ?? (spec?.version === undefined ? undefined : `${IMAGE_REPOSITORY}:${spec.version}`);
}

function rndcKeyOf(key: RndcKey | undefined, secretRef: RndcKey['secretRef']): RndcKey | undefined {
  return key ?? (secretRef && { secretRef });
}

/** An instance keeps the default that it began with. Version 0.1.0 kept no record of it. */
export function defaultVersionOf({ status }: Instance, runningImage: string | undefined): string {
  const isOlder =
    runningImage === undefined ? status?.catalog !== undefined : runningImage.endsWith(`:${RELEASED_VERSION}`);
  return status?.defaultVersion ?? (isOlder ? RELEASED_VERSION : DEFAULT_VERSION);
}

/** Whether clients outside the cluster can reach it. */
export function isExposed({ service }: InstanceSettings): boolean {
  const { type = 'ClusterIP', externalIPs = [] } = (service?.spec ?? {}) as { type?: string; externalIPs?: string[] };
  return type !== 'ClusterIP' || externalIPs.length > 0;
}

export function risksOf(settings: InstanceSettings): string[] {
  const { recursion, allowQuery = [] } = settings.config;
  if (!recursion) return [];
  if (allowQuery.length === 0 && isExposed(settings))
    return ['recursion is off, because the Service is exposed and no allowQuery says who may use it'];
  if (allowQuery.length === 0)
    return ["With no allowQuery, recursion is open to the pod's own network, whose size depends on the CNI"];
  const isOpen = allowQuery.some((entry) => /^(any|.*\/0)$/.test(entry.trim()));
  return isOpen && isExposed(settings) ? ['recursion is open to anyone, which makes this an open resolver'] : [];
}

/** The instance beats its role, and the role beats the cluster's `global`. */
export function resolveSettings(
  { metadata, spec }: Instance,
  cluster: Cluster | undefined,
  defaultVersion: string = DEFAULT_VERSION,
): InstanceSettings {
  const shared = cluster?.spec;
  const role = shared?.[spec.role];
  // A cluster's own image is often a mirror, which a bare `version` must not send back to the public registry.
  const image = spec.image?.image ?? shared?.image?.image ?? imageOf(spec) ?? imageOf(shared);
  return {
    name: metadata.name,
    namespace: metadata.namespace ?? '',
    cluster: cluster?.metadata.name,
    managedBy: metadata.labels?.[MANAGED_BY_LABEL] ?? 'Bind9Instance',
    role: spec.role,
    replicas: spec.replicas,
    image: { ...shared?.image, ...spec.image, image: image ?? `${IMAGE_REPOSITORY}:${defaultVersion}` },
    config: {
      ...shared?.global,
      ...spec.config,
      allowTransfer: spec.config?.allowTransfer ?? role?.allowTransfer ?? shared?.global?.allowTransfer,
      dnssec: { ...shared?.global?.dnssec, ...spec.config?.dnssec },
    },
    acls: shared?.acls ?? {},
    configMapRefs: { ...shared?.configMapRefs, ...spec.configMapRefs },
    service: spec.service ?? role?.service,
    storage: spec.storage,
    rndcKey:
      rndcKeyOf(spec.rndcKey, spec.rndcSecretRef ?? spec.config?.rndcSecretRef) ??
      rndcKeyOf(role?.rndcKey, role?.rndcSecretRef ?? shared?.global?.rndcSecretRef) ??
      {},
    volumes: spec.volumes ?? shared?.volumes ?? [],
    volumeMounts: spec.volumeMounts ?? shared?.volumeMounts ?? [],
  };
}

/** Says which of the fields that are set have no effect. */
export function ignoredFields(
  { spec }: Instance,
  cluster: Cluster | undefined,
  { config, rndcKey }: InstanceSettings,
): string[] {
  const notes: [isSet: unknown, note: string][] = [
    [spec.primaryServers?.length, 'primaryServers has no effect: zones come from the controller'],
    [spec.bindcarConfig ?? config.bindcarConfig, 'bindcarConfig has no effect: there is no sidecar'],
    [config.dnssec?.signing?.enabled, 'dnssec.signing has no effect: give each zone a dnssecPolicy'],
    [cluster?.spec.rndcSecretRefs?.length, "the cluster's rndcSecretRefs has no effect: use rndcKey.secretRef"],
    [
      rndcKey.autoRotate && (rndcKey.secretRef ?? rndcKey.secret?.stringData?.secret ?? rndcKey.secret?.data?.secret),
      'rndcKey.autoRotate has no effect on a key of your own',
    ],
    [rndcKey.secretRef?.keyNameKey, 'keyNameKey has no effect: rndc does not send the name of its key'],
    [
      (spec.image?.image ?? cluster?.spec.image?.image) && (spec.version ?? cluster?.spec.version),
      'version has no effect beside image.image',
    ],
    [spec.clusterRef && !cluster, `clusterRef has no effect: there is no cluster ${spec.clusterRef ?? ''}`],
  ];
  return notes.filter(([isSet]) => Boolean(isSet)).map(([, note]) => note);
}
