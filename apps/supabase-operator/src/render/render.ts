import type { Component, ComponentName } from '../api/components.ts';
import type { ExternalDatabase } from '../api/external-database.ts';
import type { MemberRole } from '../database/member-scripts.ts';
import { databaseFiles, externalBootstrap, imageAnnotation, memberPart, roleOf } from '../database/members.ts';
import { gateway } from '../gateway/gateway.ts';
import { auth } from '../services/auth.ts';
import { functions } from '../services/functions.ts';
import { meta } from '../services/meta.ts';
import { pooler } from '../services/pooler.ts';
import { realtime } from '../services/realtime.ts';
import { rest } from '../services/rest.ts';
import { storage } from '../services/storage.ts';
import { studio } from '../services/studio.ts';
import { postgresPort } from '../stack/database-address.ts';
import { isEnabled } from '../stack/layout.ts';
import { memberImage, memberLabel, memberName, roleLabel } from '../stack/member-names.ts';
import { entryServices, ingresses, metadata, networkPolicies } from '../stack/network.ts';
import { stackKinds, type Stack } from '../stack/objects.ts';
import { componentLabels, digest, podTemplate } from '../stack/pod-template.ts';
import type { Part, Project } from '../stack/project.ts';
import { claimManifest } from '../volumes/claim-manifest.ts';

const deployed = { gateway, auth, rest, realtime, storage, meta, studio, functions, pooler };
type Deployed = keyof typeof deployed;
const deployedComponents = Object.keys(deployed) as Deployed[];

function supportingObjects(project: Project, component: ComponentName, part: Part): Partial<Stack> {
  const { names } = project;
  const { secretFiles, files, claim } = part;
  const labels = componentLabels(project, component);
  return {
    Secret: secretFiles && [
      { metadata: metadata(names, names.of(`${component}-config`), labels), stringData: secretFiles },
    ],
    ConfigMap: files && [{ metadata: metadata(names, names.of(`${component}-files`), labels), data: files }],
    PersistentVolumeClaim: claim && [claimManifest(project, labels, claim)],
  };
}

function service(
  { names }: Project,
  name: string,
  selector: Record<string, string>,
  byName: Part['ports'],
): Stack['Service'] {
  const ports = Object.entries(byName).map(([portName, port]) => ({ name: portName, port, targetPort: port }));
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
    Service: service(project, component, labels, part.ports),
    Deployment: [{ metadata: metadata(project.names, project.names.of(component), labels), spec }],
  };
}

function member(project: Project, number: number): Partial<Stack> {
  const { names, state } = project;
  const part = memberPart(project, number);
  const template = podTemplate(project, 'database', part);
  const database = componentLabels(project, 'database');
  const labels = { ...database, [memberLabel]: String(number) };
  template.metadata.labels = { ...labels, [roleLabel]: roleOf(state, number) };
  template.metadata.annotations[imageAnnotation] = memberImage(state, number);
  template.spec.terminationGracePeriodSeconds = 120;
  const apart = {
    weight: 100,
    podAffinityTerm: { labelSelector: { matchLabels: database }, topologyKey: 'kubernetes.io/hostname' },
  };
  template.spec.affinity = {
    podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [apart] },
    ...template.spec.affinity,
  };
  const spec = {
    replicas: project.paused ? 0 : 1,
    serviceName: names.of('db'),
    // Under the default policy, a pod that never became ready is not replaced when its spec is put right.
    podManagementPolicy: 'Parallel',
    selector: { matchLabels: labels },
    template,
  };
  return {
    PersistentVolumeClaim: part.claim && [claimManifest(project, labels, part.claim)],
    StatefulSet: [{ metadata: metadata(names, memberName(names, number), labels), spec }],
  };
}

function ownDatabase(project: Project): Partial<Stack>[] {
  const { names, state, adopted } = project;
  const labels = componentLabels(project, 'database');
  const serving = (name: string, role: MemberRole): Stack['Service'] =>
    service(project, name, { ...labels, [roleLabel]: role }, { postgres: postgresPort });
  const role = roleOf(state, state.primary);
  const rootKey = adopted?.volumes.databaseConfig;
  return [
    ...state.memberNumbers.map((number) => member(project, number)),
    {
      ConfigMap: [{ metadata: metadata(names, names.of('database-files'), labels), data: databaseFiles(project) }],
      PersistentVolumeClaim: rootKey && [claimManifest(project, names.labels, { name: rootKey.claim, size: '1Gi' })],
      Service: [
        ...serving('db', 'primary'),
        ...(state.memberNumbers.length > 1 ? serving('db-ro', 'replica') : []),
        ...(role === 'restoring' || role === 'closing' ? serving('db-private', role) : []),
      ],
    },
  ];
}

function externalDatabase(project: Project, external: ExternalDatabase): Partial<Stack> {
  const { names } = project;
  const part = externalBootstrap(project, external);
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

/** With `databaseOnly`, nothing runs that could write: during a restore, and for the last backup. */
export function renderStack(project: Project, { databaseOnly = false } = {}): Stack {
  const { external } = project.components.database;
  const enabled = deployedComponents.filter((name) => !databaseOnly && isEnabled(project.components, name));
  const pieces: Partial<Stack>[] = [
    ...(external ? [externalDatabase(project, external)] : ownDatabase(project)),
    ...enabled.map((name) => deployment(project, name)),
    { NetworkPolicy: networkPolicies(project) },
    databaseOnly ? {} : { Service: entryServices(project), Ingress: ingresses(project) },
  ];
  const byKind = stackKinds.map((kind) => [kind, pieces.flatMap((piece): unknown[] => piece[kind] ?? [])]);
  return Object.fromEntries(byKind) as Stack;
}
