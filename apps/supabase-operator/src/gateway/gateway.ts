import { httpCheck, mainContainer, probes, scratchMount, shellCommand, unprivileged } from '../stack/containers.ts';
import { isEnabled, serviceHost } from '../stack/layout.ts';
import { podFile } from '../stack/pod-files.ts';
import { imageOf, ports, type Container, type Part, type Project } from '../stack/project.ts';
import { gatewayConfig, loginFile, studioLogin, type ApiKey } from './gateway-config.ts';
import { guardConfig, type Guard } from './guard-config.ts';
import { inPod } from './nginx.ts';
import { healthPath, type Upstream } from './routes.ts';

const upstreams: Upstream[] = ['auth', 'rest', 'realtime', 'storage', 'functions', 'meta', 'studio'];
const configMount = { name: 'config', mountPath: '/etc/gateway' };
const startScript = podFile(import.meta, 'start-nginx.sh');

function nginx(port: number): Pick<Container, 'command' | 'securityContext'> {
  return {
    command: shellCommand(startScript, `${configMount.mountPath}/nginx.conf`, String(port)),
    securityContext: unprivileged(101),
  };
}

/** In full, because nginx knows no search domains. */
export function upstreamAddress({ names, clusterDomain }: Project, upstream: Upstream): string {
  return `${serviceHost(names, upstream)}.${clusterDomain}:${ports[upstream]}`;
}

export function apiKeys({ keys, asymmetric }: Pick<Project, 'keys' | 'asymmetric'>): ApiKey[] {
  const opaque = (role: ApiKey['role'], key?: string, jwt?: string): ApiKey[] =>
    asymmetric && key && jwt ? [{ role, key, jwt }] : [];
  return [
    { role: 'anon', key: keys['anon-key'], jwt: keys['anon-key'] },
    { role: 'service_role', key: keys['service-role-key'], jwt: keys['service-role-key'] },
    ...opaque('anon', keys['publishable-key'], keys['anon-key-es256']),
    ...opaque('service_role', keys['secret-key'], keys['service-role-key-es256']),
  ];
}

export function gateway(project: Project): Part {
  const { keys, components } = project;
  const enabled = upstreams.filter((name) => isEnabled(components, name));
  const config = gatewayConfig({
    ...inPod(ports.gateway),
    keys: apiKeys(project),
    guardToken: keys['gateway-token'],
    trustedProxies: components.gateway.trustedProxies,
    upstreams: Object.fromEntries(enabled.map((name) => [name, upstreamAddress(project, name)])),
  });
  const container = mainContainer(project, 'gateway', {
    ...nginx(ports.gateway),
    memory: '16Mi',
    env: {},
    ...probes(httpCheck(ports.gateway, healthPath)),
    // Requests keep coming until every proxy has heard that the pod is going.
    lifecycle: { preStop: { exec: { command: ['sleep', '3'] } } },
    volumeMounts: [configMount],
  });
  return {
    containers: [container],
    ports: {},
    secretFiles: {
      'nginx.conf': config,
      [loginFile]: studioLogin(keys['dashboard-username'], keys['dashboard-password']),
    },
  };
}

/** The nginx in front of a service that listens on loopback, and its configuration. */
export function guard(
  project: Project,
  port: number,
  options: Pick<Guard, 'guarded' | 'openPath' | 'relay'>,
): { sidecar: Container; secretFiles: Record<string, string> } {
  return {
    sidecar: {
      name: 'guard',
      image: imageOf(project, 'gateway'),
      ...nginx(port),
      readinessProbe: { tcpSocket: { port }, periodSeconds: 5 },
      resources: { requests: { cpu: '5m', memory: '8Mi' }, limits: { memory: '128Mi' } },
      volumeMounts: [scratchMount, configMount],
    },
    secretFiles: { 'nginx.conf': guardConfig({ ...inPod(port), ...options, token: project.keys['gateway-token'] }) },
  };
}
