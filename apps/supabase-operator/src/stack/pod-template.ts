import { createHmac } from 'node:crypto';
import type { ComponentName, Component } from '../api/components.ts';
import { componentLabel } from './layout.ts';
import type { Contents, Part, PodSpec, Project, Volume } from './project.ts';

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
function inputsOf({ names, keys, referenced }: Project, component: ComponentName, part: Part): unknown[] {
  const read = (kind: keyof Contents, name = ''): Record<string, string | undefined> | undefined =>
    kind === 'Secret' && name === names.keysSecret ? keys : referenced[kind].get(name);
  const variables = part.containers.flatMap(({ env = [] }) => env.flatMap(({ valueFrom }) => valueFrom ?? []));
  return [
    ...variables.map(({ secretKeyRef: secret, configMapKeyRef: map }) =>
      secret ? read('Secret', secret.name)?.[secret.key] : map && read('ConfigMap', map.name)?.[map.key],
    ),
    ...(part.volumes ?? []).flatMap(({ configMap }) => (configMap ? [read('ConfigMap', configMap.name)] : [])),
    part.secretFiles,
    // A newer operator's bootstrap waits for the database's next start, rather than cause one.
    component === 'database' ? undefined : part.files,
  ];
}

function volumesOf({ names }: Project, component: ComponentName, part: Part): Volume[] {
  return [
    { name: 'tmp', emptyDir: {} },
    ...(part.claim ? [{ name: 'data', persistentVolumeClaim: { claimName: part.claim.name } }] : []),
    ...(part.secretFiles ? [{ name: 'config', secret: { secretName: names.of(`${component}-config`) } }] : []),
    ...(part.files ? [{ name: 'files', configMap: { name: names.of(`${component}-files`) } }] : []),
    ...(part.volumes ?? []),
  ];
}

export function podTemplate(project: Project, component: ComponentName, part: Part): PodTemplate {
  const { placement }: Component = project.components[component];
  return {
    metadata: {
      labels: componentLabels(project, component),
      annotations: { [inputsAnnotation]: digest(project, inputsOf(project, component, part)) },
    },
    spec: {
      ...(placement as Partial<PodSpec> | undefined),
      automountServiceAccountToken: false,
      // A Service named `db` would otherwise set DB_PORT to a URL.
      enableServiceLinks: false,
      securityContext: { seccompProfile: { type: 'RuntimeDefault' } },
      initContainers: part.initContainers,
      containers: part.containers,
      volumes: volumesOf(project, component, part),
    },
  };
}
