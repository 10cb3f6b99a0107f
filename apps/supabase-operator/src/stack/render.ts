import type { kinds, ManifestOf } from '@trimtab/reconcile-kit';
import { keepPolicy } from '../adoption/helm-record.ts';
import type { Component, ComponentName } from '../api/components.ts';
import { externalBootstrap, memberLabel, primary, primaryMember } from '../database/database.ts';
import { gateway } from '../gateway/gateway.ts';
import { auth } from '../services/auth.ts';
import { functions } from '../services/functions.ts';
import { meta } from '../services/meta.ts';
import { pooler } from '../services/pooler.ts';
import { realtime } from '../services/realtime.ts';
import { rest } from '../services/rest.ts';
import { storage } from '../services/storage.ts';
import { studio } from '../services/studio.ts';
import { isEnabled } from './layout.ts';
import { entryServices, ingresses, metadata, networkPolicies } from './network.ts';
import { componentLabels, digest, podTemplate } from './pod-template.ts';
import type { Claim, Part, Project } from './project.ts';

export const stackKinds = [
  'Secret',
  'ConfigMap',
  'PersistentVolumeClaim',
  'Service',
  'NetworkPolicy',
  'Ingress',
  'StatefulSet',
  'Job',
  'Deployment',
] as const;

export type StackKind = (typeof stackKinds)[number];

/** An instance's objects, but for its namespace and its keys. */
export type Stack = { [K in StackKind]: ManifestOf<(typeof kinds)[K]>[] };

const deployed = { gateway, auth, rest, realtime, storage, meta, studio, functions, pooler };
type Deployed = keyof typeof deployed;
export const deployedComponents = Object.keys(deployed) as Deployed[];

function claimManifest(
  project: Project,
  component: ComponentName,
  claim: Claim,
): Stack['PersistentVolumeClaim'][number] {
  const labels = componentLabels(project, component);
  return {
    // Helm and Argo CD then leave the claim alone, also if it was theirs.
    metadata: { ...metadata(project.names, claim.name, labels), annotations: { [keepPolicy.name]: keepPolicy.value } },
    spec: {
      accessModes: ['ReadWriteOnce'],
      storageClassName: claim.storageClassName,
      resources: { requests: { storage: String(claim.size) } },
    },
  };
}

function supportingObjects(project: Project, component: ComponentName, part: Part): Partial<Stack> {
  const { names } = project;
  const { secretFiles, files, claim } = part;
  const labels = componentLabels(project, component);
  return {
    Secret: secretFiles && [
      { metadata: metadata(names, names.of(`${component}-config`), labels), stringData: secretFiles },
    ],
    ConfigMap: files && [{ metadata: metadata(names, names.of(`${component}-files`), labels), data: files }],
    PersistentVolumeClaim: claim && [claimManifest(project, component, claim)],
  };
}

function service({ names }: Project, name: string, selector: Record<string, string>, part: Part): Stack['Service'] {
  const ports = Object.entries(part.ports).map(([portName, port]) => ({ name: portName, port, targetPort: port }));
  if (ports.length === 0) return [];
  return [{ metadata: metadata(names, names.of(name), selector), spec: { type: 'ClusterIP', selector, ports } }];
}

function deployment(project: Project, component: Deployed): Partial<Stack> {
  const part = deployed[component](project);
  const { replicas = 1 }: Component = project.components[component];
  const labels = componentLabels(project, component);
  const template = podTemplate(project, component, part);
  if (part.claim) {
    // A ReadWriteOnce volume is on one node at a time, so all its pods must be there, during a roll too.
    const together = [{ labelSelector: { matchLabels: labels }, topologyKey: 'kubernetes.io/hostname' }];
    const podAffinity = { requiredDuringSchedulingIgnoredDuringExecution: together };
    template.spec.affinity = { podAffinity, ...template.spec.affinity };
  }
  const spec = {
    replicas: project.paused ? 0 : replicas,
    revisionHistoryLimit: 2,
    selector: { matchLabels: labels },
    template,
  };
  return {
    ...supportingObjects(project, component, part),
    Service: service(project, component, labels, part),
    Deployment: [{ metadata: metadata(project.names, project.names.of(component), labels), spec }],
  };
}

function ownDatabase(project: Project): Partial<Stack> {
  const { names } = project;
  const part = primary(project);
  const member = primaryMember(names);
  const template = podTemplate(project, 'database', part);
  const labels = Object.assign(template.metadata.labels, { [memberLabel]: member });
  template.spec.terminationGracePeriodSeconds = 120;
  const spec = {
    replicas: project.paused ? 0 : 1,
    serviceName: names.of('db'),
    // Under the default policy, a pod that never became ready is not replaced when its spec is put right.
    podManagementPolicy: 'Parallel',
    selector: { matchLabels: labels },
    template,
  };
  return {
    ...supportingObjects(project, 'database', part),
    Service: service(project, 'db', labels, part),
    StatefulSet: [{ metadata: metadata(names, member, labels), spec }],
  };
}

function database(project: Project): Partial<Stack> {
  const { names, components } = project;
  if (!components.database.external) return ownDatabase(project);
  const part = externalBootstrap(project, components.database.external);
  const template = podTemplate(project, 'database', part);
  template.spec.restartPolicy = 'OnFailure';
  // A Job cannot be changed, so other inputs make another Job. It tries until the server lets it in.
  const name = names.of(`bootstrap-${digest(project, template).slice(0, 8)}`);
  const job = {
    metadata: metadata(names, name, template.metadata.labels),
    spec: { backoffLimit: 2 ** 31 - 1, template },
  };
  return { ...supportingObjects(project, 'database', part), Job: project.paused ? [] : [job] };
}

export function renderStack(project: Project): Stack {
  const enabled = deployedComponents.filter((name) => isEnabled(project.components, name));
  const rootKeyClaim = project.adopted?.volumes.databaseConfig;
  const pieces: Partial<Stack>[] = [
    database(project),
    {
      PersistentVolumeClaim: rootKeyClaim && [
        claimManifest(project, 'database', { name: rootKeyClaim.claim, size: '1Gi' }),
      ],
    },
    ...enabled.map((name) => deployment(project, name)),
    { Service: entryServices(project), Ingress: ingresses(project), NetworkPolicy: networkPolicies(project) },
  ];
  const byKind = stackKinds.map((kind) => [kind, pieces.flatMap((piece): unknown[] => piece[kind] ?? [])]);
  return Object.fromEntries(byKind) as Stack;
}
