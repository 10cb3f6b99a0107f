import { createHmac } from 'node:crypto';
import type { ComponentName, Component } from '../api/components.ts';
import { databaseCa, databaseCaVolumes } from './database-tls.ts';
import { componentLabel, withAdded, type Layout } from './layout.ts';
import type { Container, Contents, Part, PodSpec, Project, Volume } from './project.ts';

const inputsAnnotation = 'supacontrol.io/inputs';

export interface PodTemplate {
  metadata: { labels: Record<string, string>; annotations: Record<string, string> };
  spec: PodSpec;
}

export function componentLabels({ names }: Project, component: ComponentName): Record<string, string> {
  return { ...names.labels, [componentLabel]: component };
}

/** Keyed, so that whoever may read pods cannot try passwords against it. */
export function digest({ keys }: Pick<Project, 'keys'>, values: unknown): string {
  return createHmac('sha256', keys['gateway-token']).update(JSON.stringify(values)).digest('hex').slice(0, 16);
}

/** Every value that these pods take from a Secret or ConfigMap. When one changes they roll, and no others do. */
function inputsOf(project: Project, component: ComponentName, part: Part): unknown[] {
  const { names, keys, referenced } = project;
  const read = (kind: keyof Contents, name = ''): Record<string, string | undefined> | undefined =>
    kind === 'Secret' && name === names.keysSecret ? keys : referenced[kind].get(name);
  const variables = part.containers.flatMap(({ env = [] }) => env.flatMap(({ valueFrom }) => valueFrom ?? []));
  return [
    ...variables.map(({ secretKeyRef: secret, configMapKeyRef: map }) =>
      secret ? read('Secret', secret.name)?.[secret.key] : map && read('ConfigMap', map.name)?.[map.key],
    ),
    ...(part.volumes ?? []).flatMap(({ configMap }) => (configMap ? [read('ConfigMap', configMap.name)] : [])),
    ...databaseCaVolumes(project, part.containers).map(() => databaseCa(project)),
    part.secretFiles,
    // A newer operator's bootstrap is no reason to run an external database's Job again.
    component === 'database' ? undefined : part.files,
  ];
}

function volumesOf(project: Project, component: ComponentName, part: Part): Volume[] {
  const { names } = project;
  return [
    { name: 'tmp', emptyDir: {} },
    ...(part.claim ? [{ name: 'data', persistentVolumeClaim: { claimName: part.claim.name } }] : []),
    ...(part.secretFiles ? [{ name: 'config', secret: { secretName: names.of(`${component}-config`) } }] : []),
    ...(part.files ? [{ name: 'files', configMap: { name: names.of(`${component}-files`) } }] : []),
    ...databaseCaVolumes(project, part.containers),
    ...(part.volumes ?? []),
  ];
}

function asAnyUser({ securityContext = {}, env = [], ...container }: Container): Container {
  const { runAsUser, runAsGroup, ...allowed } = securityContext;
  return {
    ...container,
    // The image does not know that user, whose home folder would be the root folder, where it cannot write.
    env: env.some(({ name }) => name === 'HOME') ? env : [...env, { name: 'HOME', value: '/tmp' }],
    securityContext: { ...allowed, runAsNonRoot: true, capabilities: { drop: ['ALL'] } },
  };
}

/**
 * The pod as the cluster will admit it. OpenShift's `restricted-v2` refuses a pod that names a user or group outside its
 * namespace's range, or adds a capability. It gives a pod that names none a user from that range, and its volumes too.
 */
export function admissible({ openshift }: Pick<Layout, 'openshift'>, pod: PodSpec): PodSpec {
  if (!openshift) return pod;
  const { runAsUser, runAsGroup, fsGroup, ...allowed } = pod.securityContext ?? {};
  return {
    ...pod,
    securityContext: allowed,
    initContainers: pod.initContainers?.map(asAnyUser),
    containers: pod.containers.map(asAnyUser),
  };
}

export function podTemplate(project: Project, component: ComponentName, part: Part): PodTemplate {
  const { placement }: Component = project.components[component];
  const annotations = { [inputsAnnotation]: digest(project, inputsOf(project, component, part)) };
  return {
    metadata: withAdded({ labels: componentLabels(project, component), annotations }, project.podMetadata),
    spec: admissible(project, {
      ...(placement as Partial<PodSpec> | undefined),
      automountServiceAccountToken: false,
      // A Service named `db` would otherwise set DB_PORT to a URL.
      enableServiceLinks: false,
      securityContext: { seccompProfile: { type: 'RuntimeDefault' } },
      initContainers: part.initContainers,
      containers: part.containers,
      volumes: volumesOf(project, component, part),
    }),
  };
}
