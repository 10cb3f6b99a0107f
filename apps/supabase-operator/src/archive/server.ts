// The repository server of one archive, in the backup namespace.
import { hash } from 'node:crypto';
import { kinds, type ApplyOptions, type KubeObject, type ManifestOf, type Run } from '@trimtab/reconcile-kit';
import type { Store } from '../api/supabase-backup.ts';
import { withEventCauses } from '../health/event-causes.ts';
import { workloadHealth } from '../health/workloads.ts';
import type { OperatorContext } from '../operator/context.ts';
import { imageUser, scratchMount } from '../stack/containers.ts';
import { databaseToolsImage, imageSet, newestImageSet } from '../stack/image-sets.ts';
import { componentLabel, instanceLabel, managedBy } from '../stack/layout.ts';
import type { Pod } from '../stack/objects.ts';
import { admissible } from '../stack/pod-template.ts';
import type { PodSpec } from '../stack/project.ts';
import { besideClaim } from '../volumes/beside-claim.ts';
import { serverPort } from './access.ts';
import { serverFiles } from './programs.ts';
import { folderPath, type ServerSecret } from './server-secret.ts';

export const serverKinds = [kinds.Deployment, kinds.Service, kinds.NetworkPolicy, kinds.ConfigMap];

const serverLabel = 'supacontrol.io/archive';
const programsPath = '/etc/programs';

export interface Server {
  /** Of all its objects. */
  name: string;
  store: Store;
  /** Whose pods it serves. */
  project: { name: string; namespace: string };
  secret: ServerSecret;
}

function podOf({ name, store: { claim, path }, secret }: Server, { settings }: OperatorContext): PodSpec {
  const inVolume = {
    name: 'store',
    mountPath: folderPath,
    subPath: path,
    readOnly: secret.settings.readOnly || undefined,
  };
  return admissible(
    { openshift: settings.OPENSHIFT },
    {
      affinity: besideClaim(claim).affinity,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      securityContext: { seccompProfile: { type: 'RuntimeDefault' } },
      containers: [
        {
          name: 'repository',
          image: databaseToolsImage(imageSet(newestImageSet), settings),
          command: ['/opt/database-tools/bin/python3', `${programsPath}/repository_server.py`],
          // As root with no capabilities, because many volumes belong to root and ignore fsGroup.
          securityContext: { ...imageUser(), runAsUser: 0, readOnlyRootFilesystem: true },
          env: [{ name: 'PGBACKREST_ALLOW_ROOT', value: 'y' }],
          resources: { requests: { cpu: '5m', memory: '32Mi' }, limits: { memory: '512Mi' } },
          startupProbe: { tcpSocket: { port: serverPort }, periodSeconds: 1, failureThreshold: 300 },
          volumeMounts: [
            scratchMount,
            { name: 'programs', mountPath: programsPath },
            { name: 'settings', mountPath: '/etc/archive' },
            ...(claim === undefined ? [] : [inVolume]),
          ],
        },
      ],
      volumes: [
        { name: scratchMount.name, emptyDir: {} },
        { name: 'programs', configMap: { name } },
        { name: 'settings', secret: { secretName: name } },
        ...(claim === undefined ? [] : [{ name: 'store', persistentVolumeClaim: { claimName: claim } }]),
      ],
    },
  );
}

function clientsOf({ project }: Server, operator: OperatorContext): ManifestOf<typeof kinds.NetworkPolicy>['spec'] {
  const named = (namespace: string): { matchLabels: Record<string, string> } => ({
    matchLabels: { 'kubernetes.io/metadata.name': namespace },
  });
  const from = [
    { namespaceSelector: named(project.namespace), podSelector: { matchLabels: { [instanceLabel]: project.name } } },
    { namespaceSelector: named(operator.namespace) },
  ];
  return { policyTypes: ['Ingress'], ingress: [{ from, ports: [{ port: serverPort }] }] };
}

export function serverPods(operator: OperatorContext, name: string, project: string): Pod[] {
  return operator
    .podsOfProject(project)
    .filter(({ metadata }) => metadata.labels?.[serverLabel] === name && !metadata.deletionTimestamp);
}

export const readyPod = (pods: Pod[]): Pod | undefined =>
  pods.find(({ status }) => status?.containerStatuses?.[0]?.ready);

export type ServerState = { pod: Pod } | { pod?: undefined; problem: string; isFailing: boolean };

/** A pod that is moved, or waits for its volume, may take this long before anybody need care. */
const patienceMs = 120_000;

/** Its Secret must exist. */
export async function applyServer<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  server: Server,
  options: Pick<ApplyOptions<KubeObject>, 'retain'> = {},
): Promise<ServerState> {
  const { name, store, project, secret } = server;
  const { namespace, claim } = store;
  const selector = { [serverLabel]: name };
  const labels = { ...managedBy, [instanceLabel]: project.name, [componentLabel]: 'archive', ...selector };
  const metadata = { name, namespace, labels };
  const inputs = hash('sha256', JSON.stringify([secret.settings, secret.passphrase, serverFiles])).slice(0, 16);
  const template = {
    metadata: { labels: { ...labels, ...besideClaim(claim).labels }, annotations: { 'supacontrol.io/inputs': inputs } },
    spec: podOf(server, operator),
  };
  const policy = { ...clientsOf(server, operator), podSelector: { matchLabels: selector } };
  await run.apply(kinds.NetworkPolicy, { metadata, spec: policy }, options);
  await run.apply(kinds.ConfigMap, { metadata, data: serverFiles }, options);
  await run.apply(kinds.Service, { metadata, spec: { selector, ports: [{ port: serverPort }] } }, options);
  const spec = { replicas: 1, selector: { matchLabels: selector }, strategy: { type: 'Recreate' }, template };
  const deployment = await run.apply(kinds.Deployment, { metadata, spec }, options);

  const pods = serverPods(operator, name, project.name);
  const pod = readyPod(pods.filter(({ metadata }) => metadata.annotations?.['supacontrol.io/inputs'] === inputs));
  if (pod) return { pod };
  const live =
    claim === undefined ? undefined : await run.client.find(kinds.PersistentVolumeClaim, { namespace, name: claim });
  const { assessment: cause } = await withEventCauses(run, (causeOf) =>
    workloadHealth(deployment, pods, live ? [live] : [], causeOf),
  );
  const available = deployment.status?.conditions?.find(({ type }) => type === 'Available');
  const downSince = available?.status === 'False' ? Date.parse(available.lastTransitionTime ?? '') : Infinity;
  return {
    problem: `The repository server ${namespace}/${name} is not ready: ${cause.message}.`,
    isFailing: cause.state === 'failing' || run.now().getTime() - downSince > patienceMs,
  };
}
