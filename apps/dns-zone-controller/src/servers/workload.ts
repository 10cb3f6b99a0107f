import { hash } from 'node:crypto';
import { posix } from 'node:path';
import type { kinds, ManifestOf, ObjectOf } from '@trimtab/reconcile-kit';
import { InvalidData } from '@trimtab/zone-data/names';
import { GROUP } from '@trimtab/zone-data/specs';
import type { InstanceSettings } from './instance-settings.ts';
import { CLUSTER_LABEL, podSelector, workloadLabels } from './labels.ts';
import { SERVER_LABELS, DNS_PORT, ZONES_LOADED } from '../objects/pods.ts';
import { CONFIG_DIRECTORY, ZONE_DIRECTORY } from './named-conf.ts';

type PodSpec = NonNullable<ObjectOf<typeof kinds.Pod>['spec']>;
type Volume = NonNullable<PodSpec['volumes']>[number];
type ServiceSpec = NonNullable<ObjectOf<typeof kinds.Service>['spec']>;

/** What a pod depends on beside its instance's spec. */
interface PodInputs {
  /** The entries of the instance's ConfigMap. */
  readonly files: Record<string, string>;
  /** Which entries of the keyring it mounts. */
  readonly keyId: string;
  /** OpenShift chooses the user and group ids itself, and refuses a pod that names others. */
  readonly isOpenShift: boolean;
}

/** On a pod: which entries of the instance's keyring it mounts. */
export const KEY_ID_ANNOTATION = `${GROUP}/key-id`;

const BIND_USER = 101;
const USER_MOUNT_ROOTS = ['/data/', '/var/log/bind/'];
const USER_FILES = {
  namedConf: 'named.conf',
  namedConfOptions: 'named.conf.options',
  namedConfZones: 'named.conf.zones',
};

const DRAINING = '/dev/shm/draining';
/**
 * New queries keep coming until every node and load balancer has heard of a pod's end. After that, kube-proxy still
 * sends it each UDP source port that it has seen, until the pod is unready. So it turns unready, and goes on answering.
 */
const DRAIN = `sleep 5; echo yes >${DRAINING}; sleep 15; : >${DRAINING}`;
/** A failed liveness probe cuts the drain short, and its file outlives the container. */
const END_DRAIN = `: >${DRAINING}`;

/**
 * The kernel accepts connections for a BIND that hangs, so only an answer shows that it lives. Any will do, a refusal too.
 * An image with no dig is not asked. The pod's own address is the one that every configuration must listen on.
 */
const IS_ALIVE = `! command -v dig || dig @"$POD_IP" -p ${DNS_PORT} +norecurse +time=3 +tries=3 version.bind CH TXT`;

export const KEYRING_SUFFIX = '-keyring';
export const CONFIG_SUFFIX = '-config';

export function childMetadata(
  settings: InstanceSettings,
  suffix = '',
): { name: string; namespace: string; labels: Record<string, string> } {
  return { name: settings.name + suffix, namespace: settings.namespace, labels: workloadLabels(settings) };
}

/** The controller creates these pods, so without a limit a user could read any Secret, or the node, through them. */
function userVolumes({ volumes, volumeMounts }: InstanceSettings): Volume[] {
  for (const { name, mountPath } of volumeMounts) {
    if (!USER_MOUNT_ROOTS.some((root) => posix.normalize(`${mountPath}/`).startsWith(root))) {
      throw new InvalidData(`volumeMounts: ${mountPath} is not under ${USER_MOUNT_ROOTS.join(' or ')}`);
    }
    if (!volumes.some((volume) => volume.name === name)) throw new InvalidData(`volumeMounts: volumes has no ${name}`);
  }
  for (const { name, ...sources } of volumes as Volume[]) {
    const source = sources.configMap?.name ?? sources.secret?.secretName ?? sources.persistentVolumeClaim?.claimName;
    if (Object.keys(sources).length !== 1 || !(sources.emptyDir ?? source?.startsWith('bindy-'))) {
      throw new InvalidData(
        `volumes: ${name} must be an emptyDir, or a ConfigMap, Secret or claim whose name starts with "bindy-"`,
      );
    }
  }
  return volumes;
}

function configVolume(settings: InstanceSettings, files: Record<string, string>, keyId: string): Volume {
  const item = (key: string, path = key): { key: string; path: string } => ({ key, path });
  const supplied = Object.entries(USER_FILES).flatMap(([field, file]) => {
    const name = settings.configMapRefs?.[field as keyof typeof USER_FILES];
    return name === undefined ? [] : [{ name, file }];
  });
  const ours = Object.keys(files).filter((file) => !supplied.some((each) => each.file === file));
  const keys = ['rndc.key', 'transfer.key'].map((file) => item(`${keyId}.${file}`, file));
  const sources = [
    { configMap: { name: settings.name + CONFIG_SUFFIX, items: ours.map((file) => item(file)) } },
    { secret: { name: settings.name + KEYRING_SUFFIX, items: keys } },
    ...supplied.map(({ name, file }) => ({ configMap: { name, items: [item(file)] } })),
  ];
  return { name: 'config', projected: { sources } };
}

export function usesClaim({ storage }: InstanceSettings): boolean {
  return storage?.storageType === undefined
    ? storage?.persistentVolumeClaim !== undefined
    : storage.storageType === 'persistentVolumeClaim';
}

function zoneVolume(settings: InstanceSettings): Volume {
  const { name, replicas, storage } = settings;
  if (!usesClaim(settings)) {
    return {
      name: 'zones',
      emptyDir: { medium: storage?.emptyDir?.medium, sizeLimit: storage?.emptyDir?.sizeLimit?.toString() },
    };
  }
  if (replicas > 1) throw new InvalidData('storage: pods cannot share a claim; set replicas to 1, and add instances');
  return {
    name: 'zones',
    persistentVolumeClaim: { claimName: storage?.persistentVolumeClaim?.claimName ?? `${name}-zones` },
  };
}

function shell(script: string): { command: string[] } {
  return { command: ['/bin/sh', '-c', script] };
}

function podSpec(settings: InstanceSettings, { files, keyId, isOpenShift }: PodInputs): PodSpec {
  const { name, cluster, image } = settings;
  const peers = cluster === undefined ? podSelector(name) : { ...SERVER_LABELS, [CLUSTER_LABEL]: cluster };
  const tcpSocket = { port: DNS_PORT };
  return {
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    imagePullSecrets: image.imagePullSecrets?.map((secret) => ({ name: secret })),
    readinessGates: [{ conditionType: ZONES_LOADED }],
    securityContext: {
      runAsNonRoot: true,
      // BIND runs under any id: its port needs no privilege, and it writes only to a volume.
      ...(!isOpenShift && { runAsUser: BIND_USER, runAsGroup: BIND_USER, fsGroup: BIND_USER }),
      seccompProfile: { type: 'RuntimeDefault' },
    },
    topologySpreadConstraints: ['kubernetes.io/hostname', 'topology.kubernetes.io/zone'].map((topologyKey) => ({
      topologyKey,
      maxSkew: 1,
      whenUnsatisfiable: 'ScheduleAnyway',
      labelSelector: { matchLabels: peers },
    })),
    containers: [
      {
        name: 'bind9',
        image: image.image,
        imagePullPolicy: image.imagePullPolicy ?? 'IfNotPresent',
        command: ['/usr/sbin/named', '-g', '-c', `${CONFIG_DIRECTORY}/named.conf`],
        ports: [
          { name: 'dns-udp', containerPort: DNS_PORT, protocol: 'UDP' },
          { name: 'dns-tcp', containerPort: DNS_PORT, protocol: 'TCP' },
        ],
        env: [{ name: 'POD_IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } }],
        resources: { requests: { cpu: '50m', memory: '64Mi' } },
        startupProbe: { tcpSocket, periodSeconds: 1, failureThreshold: 300 },
        livenessProbe: {
          exec: shell(IS_ALIVE),
          periodSeconds: 10,
          timeoutSeconds: 15,
          terminationGracePeriodSeconds: 5,
        },
        readinessProbe: {
          exec: shell(`test ! -s ${DRAINING}`),
          periodSeconds: 3,
          timeoutSeconds: 10,
          failureThreshold: 2,
        },
        // With a claim there is no successor to drain to.
        lifecycle: usesClaim(settings)
          ? undefined
          : { postStart: { exec: shell(END_DRAIN) }, preStop: { exec: shell(DRAIN) } },
        securityContext: {
          allowPrivilegeEscalation: false,
          readOnlyRootFilesystem: true,
          capabilities: { drop: ['ALL'] },
        },
        volumeMounts: [
          { name: 'config', mountPath: CONFIG_DIRECTORY, readOnly: true },
          { name: 'zones', mountPath: ZONE_DIRECTORY },
          ...settings.volumeMounts,
        ],
      },
    ],
    volumes: [configVolume(settings, files, keyId), zoneVolume(settings), ...userVolumes(settings)],
  };
}

export function renderDeployment(settings: InstanceSettings, inputs: PodInputs): ManifestOf<typeof kinds.Deployment> {
  const { files, keyId } = inputs;
  const annotations = { [KEY_ID_ANNOTATION]: keyId, [`${GROUP}/config-hash`]: hash('sha256', JSON.stringify(files)) };
  // Two servers must not write to one claim, so there the old pod goes first.
  const strategy = usesClaim(settings)
    ? { type: 'Recreate' }
    : { type: 'RollingUpdate', rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } };
  return {
    metadata: childMetadata(settings),
    spec: {
      replicas: settings.replicas,
      selector: { matchLabels: podSelector(settings.name) },
      strategy,
      template: { metadata: { labels: workloadLabels(settings), annotations }, spec: podSpec(settings, inputs) },
    },
  };
}

export function renderService(settings: InstanceSettings): ManifestOf<typeof kinds.Service> {
  const { ports: given = [], ...overrides } = (settings.service?.spec ?? {}) as ServiceSpec;
  if (!Array.isArray(given)) throw new InvalidData('service.spec.ports must be a list');
  const standard = [
    { name: 'dns-udp', protocol: 'UDP', port: 53, targetPort: DNS_PORT },
    { name: 'dns-tcp', protocol: 'TCP', port: 53, targetPort: DNS_PORT },
  ];
  const ports = [
    ...standard.map((port) => ({ ...port, ...given.find(({ name }) => name === port.name) })),
    ...given.filter(({ name }) => !standard.some((port) => port.name === name)),
  ];
  return {
    metadata: { ...childMetadata(settings), annotations: settings.service?.annotations },
    spec: { type: 'ClusterIP', ...overrides, ports, selector: podSelector(settings.name) },
  };
}

/** The claim to create, if the instance wants one and names none. It holds only copies, so it goes with the instance. */
export function renderClaim(settings: InstanceSettings): ManifestOf<typeof kinds.PersistentVolumeClaim> | undefined {
  const {
    claimName,
    storageClassName,
    size = '1Gi',
    accessModes = ['ReadWriteOnce'],
  } = settings.storage?.persistentVolumeClaim ?? {};
  if (!usesClaim(settings) || claimName !== undefined) return undefined;
  return {
    metadata: childMetadata(settings, '-zones'),
    spec: { storageClassName, accessModes, resources: { requests: { storage: size } } },
  };
}
