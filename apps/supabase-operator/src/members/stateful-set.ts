import type { DatabaseSpec } from '../api/supabase-database.ts';
import { archiveMount, archiveVolume } from '../archive/member.ts';
import { postgresPort } from '../stack/database-address.ts';
import { withAdded } from '../stack/layout.ts';
import { memberLabel, memberName, memberNames, roleLabel } from '../stack/member-names.ts';
import { metadata } from '../stack/network.ts';
import type { Stack } from '../stack/objects.ts';
import { memberFilesPath, postgresPod } from '../stack/postgres-pod.ts';
import type { Container, PodSpec } from '../stack/project.ts';
import { agentPort, databaseLabels, scopeLabels, serviceAccountName, tlsOnlyPort } from './labels.ts';
import { memoryParameters } from './parameters.ts';

/** Only Jobs reach a `private` primary, and its pg_cron is off. A `loading` member is a new Postgres without Patroni. */
export type MemberMode = 'serving' | 'private' | 'loading';

export interface Member {
  number: number;
  image: string;
  claim: string;
  subPath?: string | undefined;
  mode: MemberMode;
  running: boolean;
}

/** The agent answers both from memory. Liveness is the agent's alone: ending a slow or recovering Postgres does harm. */
const probes: Partial<Container> = {
  readinessProbe: { httpGet: { port: agentPort, path: '/ready' }, periodSeconds: 2, timeoutSeconds: 3 },
  livenessProbe: {
    httpGet: { port: agentPort, path: '/alive' },
    // Handing a large folder to the image's user comes before the agent.
    initialDelaySeconds: 120,
    periodSeconds: 20,
    timeoutSeconds: 10,
    failureThreshold: 4,
    terminationGracePeriodSeconds: 30,
  },
};

function environment(spec: DatabaseSpec, mode: MemberMode): NonNullable<Container['env']> {
  const fields = { POD_NAME: 'metadata.name', POD_NAMESPACE: 'metadata.namespace', POD_IP: 'status.podIP' };
  // They belong to the pod, since during a roll each member must fit its own memory.
  const defaults = Object.entries(memoryParameters(spec.postgres.resources)).map((pair) => pair.join('='));
  return [
    ...Object.entries(fields).map(([name, fieldPath]) => ({
      name,
      valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath } },
    })),
    // With no limit, this is the node's memory.
    { name: 'MEMORY_LIMIT', valueFrom: { resourceFieldRef: { resource: 'limits.memory', divisor: '1' } } },
    { name: 'MEMBER_SCOPE', value: memberNames(spec).of('db') },
    { name: 'MEMBER_MODE', value: mode },
    ...(defaults.length > 0 ? [{ name: 'MEMBER_DEFAULTS', value: defaults.join(' ') }] : []),
  ];
}

function apart(labels: Record<string, string>): NonNullable<PodSpec['affinity']> {
  const terms = Object.entries({ 'kubernetes.io/hostname': 100, 'topology.kubernetes.io/zone': 50 }).map(
    ([topologyKey, weight]) => ({ weight, podAffinityTerm: { labelSelector: { matchLabels: labels }, topologyKey } }),
  );
  return { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: terms } };
}

function memberPod(spec: DatabaseSpec, member: Member): PodSpec {
  const names = memberNames(spec);
  const pod = postgresPod(spec, {
    ...member,
    command: ['sh', `${memberFilesPath}/member-init.sh`],
    env: environment(spec, member.mode),
    volumes: [
      { name: 'run', emptyDir: { medium: 'Memory' } },
      { name: 'secrets', secret: { secretName: names.of('db-member') } },
      archiveVolume(names),
    ],
    volumeMounts: [
      { name: 'run', mountPath: '/run/member' },
      { name: 'secrets', mountPath: '/etc/member-secrets' },
      archiveMount,
    ],
  });
  const ports = Object.entries({ postgres: postgresPort, 'tls-only': tlsOnlyPort, agent: agentPort }).map(
    ([name, containerPort]) => ({ name, containerPort, protocol: 'TCP' }),
  );
  return {
    ...pod,
    serviceAccountName: serviceAccountName(names),
    automountServiceAccountToken: true,
    terminationGracePeriodSeconds: 120,
    affinity: { ...apart(databaseLabels(names)), ...pod.affinity },
    containers: pod.containers.map((container) => ({ ...container, ...probes, ports })),
  };
}

/** It follows from no state, so neither a failover nor a new password, parameter or certificate replaces a pod. */
export function memberStatefulSet(spec: DatabaseSpec, member: Member): Stack['StatefulSet'][number] {
  const names = memberNames(spec);
  const labels = { ...databaseLabels(names), [memberLabel]: String(member.number) };
  // Patroni sets the role of the others.
  const place = member.mode === 'loading' ? { [roleLabel]: 'private' } : scopeLabels(names);
  return {
    metadata: metadata(names, memberName(names, member.number), labels),
    spec: {
      replicas: member.running ? 1 : 0,
      serviceName: names.of('db'),
      // Under the default policy, a pod that never became ready is not replaced when its spec is put right.
      podManagementPolicy: 'Parallel',
      selector: { matchLabels: labels },
      template: {
        metadata: withAdded({ labels: { ...labels, ...place } }, spec.podMetadata),
        spec: memberPod(spec, member),
      },
    },
  };
}
