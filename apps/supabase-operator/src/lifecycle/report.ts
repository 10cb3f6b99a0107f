import { isIP } from 'node:net';
import { wait, timestamp, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { componentNames } from '../api/components.ts';
import type { Health } from '../api/health.ts';
import { exportedKeys } from '../api/key-names.ts';
import type { InstanceSpec, InstanceStatus, Phase, SupabaseInstance } from '../api/supabase-instance.ts';
import { outcomeOfHealth } from '../health/workloads.ts';
import { credentialsVersion } from '../keys/exported-values.ts';
import { keyWarning } from '../keys/key-warnings.ts';
import type { ProjectKeys } from '../keys/keys-secret.ts';
import { reportServices } from '../services/notices.ts';
import { newestImageSet } from '../stack/image-sets.ts';
import { isEnabled, isReservedName } from '../stack/layout.ts';
import type { LiveStack } from '../stack/objects.ts';
import type { Project } from '../stack/project.ts';

type InstanceRun = Run<SupabaseInstance>;

const parts = [...componentNames, 'replicas'] as const;

const conditionOf = (component: Health['component']): string =>
  `${component.charAt(0).toUpperCase()}${component.slice(1)}Ready`;

/** Sets a part's condition from the outcome that its step ended with, and hands that outcome on. */
export function reportFailure(run: InstanceRun, type: string, outcome: Outcome): Outcome {
  run.condition({ ...outcome, type, status: false });
  return outcome;
}

export function reportKeys(run: InstanceRun, spec: InstanceSpec, project: Project, { record }: ProjectKeys): void {
  const { names, keys, asymmetric } = project;
  const exported = exportedKeys({ asymmetric, jwtSecret: spec.keys?.exportJwtSecret ?? false });
  Object.assign(run.status, record, {
    apiUrl: project.apiUrl,
    studioUrl: project.studioUrl,
    credentialsSecretRef: { namespace: names.namespace, name: names.keysSecret },
    exportedKeys: exported,
    credentialsVersion: credentialsVersion(keys, exported),
  } satisfies InstanceStatus);
  run.condition({ type: 'SecretsReady', status: true, reason: 'SecretsExist' });
  const warning = keyWarning(keys, run.now());
  run.condition({ type: 'KeysSafe', status: warning === undefined, reason: 'KeysPrivate', ...warning });
}

/** An instance works without an address, so `Ready` does not wait for one. */
export function reportIngresses(run: InstanceRun, ingresses: LiveStack['Ingress']): void {
  const endpoints = ingresses.map(({ spec, status }) => {
    const addresses = (status?.loadBalancer?.ingress ?? []).flatMap(({ ip, hostname }) => ip || hostname || []).sort();
    const ips = [...new Set(addresses.filter((address) => isIP(address)))];
    const hostname = spec?.rules?.[0]?.host ?? '';
    // An Ingress that was just made again has no address yet, which is no reason to take its name out of DNS.
    const last = run.status.endpoints?.find((endpoint) => endpoint.hostname === hostname)?.targets ?? [];
    return { hostname, found: addresses.length > 0, last, targets: ips.length > 0 ? ips : addresses.slice(0, 1) };
  });
  run.status.endpoints = endpoints
    .map(({ hostname, found, targets, last }) => ({ hostname, targets: found ? targets : last }))
    .filter(({ targets }) => targets.length > 0);
  const className = ingresses[0]?.spec?.ingressClassName;
  if (className === undefined) run.dropConditions('IngressReady');
  else if (endpoints.every(({ found }) => found))
    run.condition({ type: 'IngressReady', status: true, reason: 'IngressCreated' });
  else {
    const message = `No ingress controller of class ${className} has given the Ingresses an address yet.`;
    run.condition({ type: 'IngressReady', status: false, reason: 'AwaitingAddress', message });
  }
}

/** Fields that were accepted and have no effect. */
export function reportNotices(run: InstanceRun, spec: InstanceSpec, project: Project, known: string[]): void {
  const { external, volume, replicas, promote, restoreFrom } = spec.database ?? {};
  const ownOnly = {
    'database.volume': volume,
    'database.replicas': replicas,
    'database.promote': promote,
    backup: spec.backup,
  };
  const notices = [
    ...known,
    ...Object.entries(ownOnly).flatMap(([field, value]) =>
      external && value ? `${field} has no effect on an external database` : [],
    ),
    ...(restoreFrom && !project.state.restore
      ? ['database.restoreFrom has no effect: a restore never writes over existing data']
      : []),
    ...(spec.storage?.s3 && spec.storage.volume ? ['storage.volume has no effect while storage.s3 is set'] : []),
    ...(spec.backup?.s3 && spec.backup.volume ? ['backup.volume has no effect while backup.s3 is set'] : []),
    ...(['namespaceMetadata', 'podMetadata'] as const).flatMap((field) =>
      Object.keys({ ...spec[field]?.labels, ...spec[field]?.annotations })
        .filter(isReservedName)
        .map((name) => `${name} in ${field} has no effect, because the operator sets that name`),
    ),
    ...(run.status.migrations?.functions?.length && !isEnabled(project.components, 'functions')
      ? ["the folder's functions are not served, because that component is not enabled"]
      : []),
    ...componentNames
      .filter((name) => !isEnabled(project.components, name) && spec[name] && !('enabled' in spec[name]))
      .map((name) => `${name} has no effect, because that component is not enabled`),
  ];
  reportServices(run, project);
  if (notices.length === 0) run.dropConditions('FieldsIgnored');
  else run.condition({ type: 'FieldsIgnored', status: true, reason: 'NoEffect', message: notices.join('; ') });
}

/** `change` is what the database waits for, or is refused. */
export function reportVersion(run: InstanceRun, { state }: Project, change: Outcome | undefined): void {
  const newer = state.chartVersion !== newestImageSet && {
    reason: 'UpdateAvailable',
    message: `chartVersion ${newestImageSet} is newer.`,
  };
  const isChanging = change && (/^Up(dat|grad)/.test(change.reason) || (state.update ?? state.upgrade) !== undefined);
  const pending = isChanging ? change : newer;
  run.condition({
    type: 'UpToDate',
    status: !pending,
    reason: 'NewestVersion',
    ...(pending && { reason: pending.reason, message: pending.message }),
  });
}

export function reportPaused(run: InstanceRun, runningPods: number): Outcome {
  run.dropConditions(...parts.map(conditionOf));
  if (runningPods > 0) return wait('Pausing', 'Pods are still stopping.');
  return { type: 'suspended', reason: 'Paused', message: 'All pods are stopped, and the volumes are kept.' };
}

export function reportParts(run: InstanceRun, health: Health[]): void {
  // Of several replicas, one that is not ready speaks for all.
  for (const [component, all] of Map.groupBy(health, (part) => part.component)) {
    const { state, reason = '', message } = all.find((part) => part.state !== 'ready') ?? all[0] ?? {};
    run.condition({ type: conditionOf(component), status: state === 'ready', reason, message });
  }
}

export function reportHealth(run: InstanceRun, health: Health[], waiting: { recheckAfterMs?: number } = {}): Outcome {
  const absent = parts.filter((name) => !health.some(({ component }) => component === name));
  run.dropConditions('HelmReleaseReady', ...absent.map(conditionOf));
  reportParts(run, health);
  return outcomeOfHealth(health, waiting);
}

/** SupaControl's clients see an instance `Pending` before anything is made for it. */
export async function acknowledge(run: InstanceRun): Promise<void> {
  if (run.status.phase !== undefined) return;
  await run.checkpoint('BeginProvisioning', { phase: 'Pending', lastTransitionTime: timestamp(run.now()) });
}

/** The time is on record before the Event is sent. That write fails on an outdated instance, so there is no second Event. */
export async function announceCreation(run: InstanceRun): Promise<void> {
  if (run.status.firstRunningTime !== undefined) return;
  await run.checkpoint('AnnounceCreation', { firstRunningTime: timestamp(run.now()) });
  run.event({ type: 'Normal', reason: 'Created', message: `The project is running at ${run.status.apiUrl ?? ''}` });
}

/** SupaControl's view of the conditions. */
export function summarize(status: InstanceStatus, outcome: Outcome, { metadata }: SupabaseInstance, now: Date): void {
  const waiting = status.credentialsSecretRef ? 'Provisioning' : 'Pending';
  const phases = {
    done: 'Running',
    wait: waiting,
    deferred: waiting,
    retry: 'Failed',
    stalled: 'Failed',
    suspended: 'Paused',
  } as const;
  const phase: Phase = metadata.deletionTimestamp ? 'Deleting' : phases[outcome.type];
  if (status.phase !== phase) status.lastTransitionTime = timestamp(now);
  status.phase = phase;
  status.errorMessage = phases[outcome.type] === 'Failed' ? outcome.message.slice(0, 2000).toWellFormed() : undefined;
}
