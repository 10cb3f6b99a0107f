import type { Component, ComponentName } from '../api/components.ts';
import type { ExternalDatabase } from '../api/external-database.ts';
import { gateway } from '../gateway/gateway.ts';
import { auth } from '../services/auth.ts';
import { functions } from '../services/functions.ts';
import { meta } from '../services/meta.ts';
import { pooler } from '../services/pooler.ts';
import { realtime } from '../services/realtime.ts';
import { rest } from '../services/rest.ts';
import { storage } from '../services/storage.ts';
import { studio } from '../services/studio.ts';
import { isEnabled } from '../stack/layout.ts';
import { entryServices, ingresses, metadata, networkPolicies } from '../stack/network.ts';
import { stackKinds, type Stack } from '../stack/objects.ts';
import { componentLabels, digest, podTemplate } from '../stack/pod-template.ts';
import type { Part, Project } from '../stack/project.ts';
import { claimManifest } from '../volumes/claim-manifest.ts';
import { externalBootstrap } from './external-bootstrap.ts';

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

/** The members are the SupabaseDatabase's. An adopted release's volume with Vault's root key outlasts all of them. */
function ownDatabase(project: Project): Partial<Stack> {
  const rootKey = project.adopted?.volumes.databaseConfig;
  return {
    PersistentVolumeClaim: rootKey && [
      claimManifest(project, project.names.labels, { name: rootKey.claim, size: '1Gi' }),
    ],
  };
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
    external ? externalDatabase(project, external) : ownDatabase(project),
    ...enabled.map((name) => deployment(project, name)),
    { NetworkPolicy: networkPolicies(project) },
    databaseOnly ? {} : { Service: entryServices(project), Ingress: ingresses(project) },
  ];
  const byKind = stackKinds.map((kind) => [kind, pieces.flatMap((piece): unknown[] => piece[kind] ?? [])]);
  return Object.fromEntries(byKind) as Stack;
}
