import type { ComponentName } from '../api/components.ts';
import type { KeyRef } from '../api/fields.ts';
import type { KeyName } from '../api/key-names.ts';
import type { Role } from '../api/roles.ts';
import { connectionUrl } from './database-address.ts';
import { entryService } from './layout.ts';
import { imageOf, ports, type Container, type Project } from './project.ts';

type EnvVar = NonNullable<Container['env']>[number];
type Probe = NonNullable<Container['readinessProbe']>;

/**
 * Text, a Secret's or ConfigMap's key, a field of the pod, or a template in which `$(NAME)` stands for a key of the
 * instance. `undefined` is left out.
 */
export type EnvValue =
  | string
  | number
  | boolean
  | KeyRef
  | { configMapKeyRef: KeyRef }
  | { fieldRef: { apiVersion: string; fieldPath: string } }
  | { template: string; keys: KeyName[] }
  | undefined;
export type Env = Record<string, EnvValue>;

/** In the cluster's first IP family, which Services have too. */
export const podAddress: EnvValue = { fieldRef: { apiVersion: 'v1', fieldPath: 'status.podIP' } };

export function key({ names }: Project, name: KeyName): KeyRef {
  return { name: names.keysSecret, key: name };
}

/** A key that exists only for instances that use the asymmetric keys. */
export function asymmetricKey(project: Project, name: KeyName): KeyRef | undefined {
  return project.asymmetric ? key(project, name) : undefined;
}

const variableOf = (name: KeyName): string => `KEY_${name.toUpperCase().replaceAll('-', '_')}`;

/** Text around a key. The kubelet puts the key in, so that it appears in no pod's spec. */
export function withKey(name: KeyName, template: (value: string) => string): EnvValue {
  return { template: template(`$(${variableOf(name)})`), keys: [name] };
}

export function databaseUrl(project: Project, role: Role, query?: string): EnvValue {
  return withKey('postgres-password-encoded', (password) => connectionUrl(project.database, role, password, query));
}

export function gatewayUrl({ names }: Pick<Project, 'names'>): string {
  return `http://${entryService(names, 'kong')}.${names.namespace}.svc:${ports.gateway}`;
}

/** In a variable or a command, the kubelet would expand `$(NAME)` and halve `$$`. */
function literal(text: string): string {
  return text.replace(/\$(?=[$(])/g, () => '$$');
}

/** The command that runs a script of ours with these arguments. */
export function shellCommand(script: string, ...args: string[]): string[] {
  return ['sh', '-c', literal(script), 'sh', ...args];
}

export function envVars(project: Project, env: Env): EnvVar[] {
  const templated = Object.values(env).flatMap((value) =>
    typeof value === 'object' && 'keys' in value ? value.keys : [],
  );
  const parts: Env = Object.fromEntries(templated.map((name) => [variableOf(name), key(project, name)]));
  return Object.entries({ ...parts, ...env }).flatMap(([name, value]): EnvVar[] => {
    if (value === undefined) return [];
    if (typeof value !== 'object') return [{ name, value: literal(String(value)) }];
    if ('configMapKeyRef' in value || 'fieldRef' in value) return [{ name, valueFrom: value }];
    return ['template' in value ? { name, value: value.template } : { name, valueFrom: { secretKeyRef: value } }];
  });
}

/** For an image that runs as any user and writes only to its volumes. */
export function unprivileged(uid: number): Container['securityContext'] {
  return { ...imageUser(), runAsNonRoot: true, runAsUser: uid, runAsGroup: uid, readOnlyRootFilesystem: true };
}

/** For an image that needs its own user, and writes among its own files. */
export function imageUser(...capabilities: string[]): Container['securityContext'] {
  const add = capabilities.length > 0 ? capabilities : undefined;
  return { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'], add } };
}

export const scratchMount = { name: 'tmp', mountPath: '/tmp' };

/** Containers that run a script of ours, and the reason that their failure is given. Their last words hold no secret. */
export const scriptFailures = {
  bootstrap: 'BootstrapFailed',
  // Beside each member of version 0.1.0.
  steward: 'BootstrapFailed',
  'check-volume': 'VolumeUnsuitable',
  'unpack-functions': 'UnpackFailed',
} as const;

export function scriptContainer(name: keyof typeof scriptFailures, image: string, script: string): Container {
  return {
    name,
    image,
    command: ['sh', '-c', literal(script)],
    resources: { requests: { cpu: '5m', memory: '8Mi' }, limits: { memory: '128Mi' } },
    terminationMessagePolicy: 'FallbackToLogsOnError',
  };
}

export function httpCheck(port: number, path: string): Probe {
  return { httpGet: { port, path } };
}

/** Start-up may take 15 minutes, as a service migrates its tables then. Only a minute of failures ends a container. */
export function probes(check: Probe): Pick<Container, 'startupProbe' | 'readinessProbe' | 'livenessProbe'> {
  const patient = { ...check, timeoutSeconds: 10 };
  return {
    startupProbe: { ...patient, periodSeconds: 2, failureThreshold: 450 },
    readinessProbe: { ...patient, periodSeconds: 10 },
    livenessProbe: { ...patient, periodSeconds: 20, failureThreshold: 4 },
  };
}

/** The API server stores quantities as text. */
function asText(quantities: Record<string, string | number> | undefined): Record<string, string> | undefined {
  return quantities && Object.fromEntries(Object.entries(quantities).map(([name, value]) => [name, String(value)]));
}

/** A component's own container, with the user's image, resources and environment. */
export function mainContainer(
  project: Project,
  name: ComponentName,
  { env, memory, ...container }: Omit<Container, 'name' | 'env'> & { env: Env; memory: string },
): Container {
  const { resources = { requests: { cpu: '10m', memory } }, env: extra = [] } = project.components[name];
  // A name may appear only once, and a later variable may refer to an earlier one.
  const variables = new Map([...envVars(project, env), ...extra].map((variable) => [variable.name, variable]));
  return {
    name,
    image: imageOf(project, name),
    ...container,
    env: [...variables.values()],
    resources: { requests: asText(resources.requests), limits: asText(resources.limits) },
    volumeMounts: [scratchMount, ...(container.volumeMounts ?? [])],
  };
}
