import {
  done,
  durationMs,
  findCondition,
  isOutcome,
  reconcileNowAnnotation,
  retry,
  stalled,
  type Controller,
  type Outcome,
  type Unparsed,
} from '@trimtab/reconcile-kit';
import { deletionSpec, group, SecretManagerConfig, type Config, type ConfigRun } from '../api/config.ts';
import { ineffectiveFields } from '../api/ineffective-fields.ts';
import { detach, pinLostSource, reconcileAttachments } from '../attachments/attach.ts';
import { notifyOfDrift } from '../attachments/notify.ts';
import { wantedAttachments } from '../attachments/wanted.ts';
import type { Context } from '../context.ts';
import { describeFailure, planSync } from '../plan/plan.ts';
import { providerOf, targetOfConfig } from '../plan/target.ts';
import { artifactLost } from '../sources/flux.ts';
import { readSource, refuseSource } from '../sources/read-source.ts';
import { openStores } from './open-stores.ts';
import { Tenant } from '../tenancy/tenant.ts';
import { beginCheckIfDue } from './drift-checks.ts';
import { Memories, type SyncPass } from './memory.ts';
import { confirmAnnotation, removeOwned } from './pruning.ts';
import { phaseOf, report } from './report.ts';
import { syncPlan } from './sync-plan.ts';

/** Any value asks for a full pass. It is removed when that has succeeded. */
const reconcileAnnotation = `${group}/reconcile`;

async function reconcile(pass: SyncPass): Promise<Outcome> {
  const { config, run, memory } = pass;
  const provider = providerOf(config.spec);
  const target = targetOfConfig(config);
  run.log.debug({ source: config.spec.sourceRef, ...config.spec.secrets, provider }, 'starting a pass');
  reportIneffectiveFields(pass);
  const refusal = refuseForbidden(pass);
  if (refusal) return refusal;
  const cautions = await reconcileAttachments(pass);
  if (isOutcome(cautions)) return cautions;

  const snapshot = await readSource(pass, memory);
  if (isOutcome(snapshot))
    return snapshot.type === 'retry' && snapshot.reason === artifactLost
      ? pinLostSource(pass, snapshot.message)
      : snapshot;
  const { content, doubt, revision, caution } = snapshot;
  const notes = [
    ...(doubt ? [{ message: doubt, holdsPruning: true }] : []),
    ...(caution ? [{ message: caution }] : []),
    ...cautions.map((message) => ({ message })),
  ];
  const plan = planSync({ ...content, warnings: [...notes, ...content.warnings] }, target);
  run.log.debug({ revision, keys: plan.wanted.length, refused: plan.failures.length }, 'planned');

  const stores = await openStores(pass, target);
  if (isOutcome(stores)) return stores;
  memory.results.update(revision, plan.wanted);
  beginCheckIfDue(pass, target, requestOf(config, run));
  const progress = await syncPlan(pass, stores, plan);

  const outcome = report(pass, plan, progress, content.mayPass);
  const newlyDrifted = run.status.drifted?.filter((name) => !config.status?.drifted?.includes(name)) ?? [];
  await notifyOfDrift(pass, 'DriftRepaired', progress.repaired);
  await notifyOfDrift(pass, 'DriftDetected', newlyDrifted);
  if (outcome.type === 'done' && progress.finished) await clearRequest(pass);
  return outcome;
}

/** What the administrator's settings forbid. A config that may not write to its store may not delete from it either. */
function refuseForbidden(pass: SyncPass): Outcome | undefined {
  return refuseInterval(pass) ?? refuseSource(pass);
}

function refuseInterval({ config, settings }: SyncPass): Outcome | undefined {
  if (durationMs(config.spec.reconcileInterval) >= settings.MIN_RECONCILE_INTERVAL_SECS * 1000) return undefined;
  const minimum = `${settings.MIN_RECONCILE_INTERVAL_SECS} s, the controller's setting MIN_RECONCILE_INTERVAL_SECS`;
  return stalled('InvalidSpec', `spec.reconcileInterval: must be at least ${minimum}`);
}

async function clearRequest({ config: { metadata }, run }: SyncPass): Promise<void> {
  if (metadata.annotations?.[reconcileAnnotation] === undefined) return;
  await run.client.patch(SecretManagerConfig, metadata, { metadata: { annotations: { [reconcileAnnotation]: null } } });
}

function requestOf({ metadata: { annotations = {} } }: Config, { requested }: ConfigRun): string | undefined {
  return requested
    ? annotations[reconcileNowAnnotation]
    : (annotations[reconcileAnnotation] ?? annotations[confirmAnnotation]);
}

function reportIneffectiveFields({ config, run }: SyncPass): void {
  const fields = ineffectiveFields(config.spec);
  const message = `these have no effect: ${fields.join(', ')}`;
  if (fields.length > 0) run.condition({ type: 'FieldsIgnored', status: true, reason: 'NoEffect', message });
  else run.dropConditions('FieldsIgnored');
}

/** Undoes the attachments, which status records. That is all, unless the secrets are to be deleted: then it returns nothing. */
async function cleanUpOutsideStores(config: Unparsed<Config>, run: ConfigRun): Promise<Outcome | undefined> {
  for (const ref of run.status.attachments ?? []) await detach({ config, run }, ref);
  const spec = deletionSpec.safeParse(config.spec).data;
  return spec && (spec.deletionPolicy === 'Retain' || spec.suspend) ? done() : undefined;
}

async function deleteSecrets(pass: SyncPass): Promise<Outcome> {
  const stores = refuseForbidden(pass) ?? (await openStores(pass, targetOfConfig(pass.config)));
  if (isOutcome(stores)) return stores;
  await pass.run.checkpoint('DeleteSecrets');
  for (const [kind, store] of stores) {
    const [failure] = await removeOwned(pass, kind, store, []);
    if (failure) return retry('DeletionFailed', describeFailure(failure));
  }
  return done();
}

export function controlConfigs(context: Context): Controller<Config> {
  const { manager, settings, metrics, secrets } = context;
  const { client, namespace } = manager;
  const access = { client, namespace, secrets, trustedNamespaces: settings.TRUSTED_NAMESPACES ?? [namespace] };
  const memories = new Memories();
  const passOf = (config: Config, run: ConfigRun): SyncPass => {
    const tenant = new Tenant(access, config.metadata.namespace ?? '', run);
    return { ...context, config, run, tenant, memory: memories.of(config) };
  };

  const controller = manager.control<Config>({
    kind: SecretManagerConfig,
    tenantOf: ({ metadata }) => metadata.namespace,
    timeoutMs: 10 * 60_000,
    timestamps: ['lastReconcileTime'],
    reconcile: (config, run) => reconcile(passOf(config, run)),
    finalizer: {
      name: `${group}/clean-up`,
      isNeeded: (config) =>
        config.spec.deletionPolicy === 'Delete' ||
        wantedAttachments(config).length > 0 ||
        config.status?.attachments !== undefined,
      cleanUp: async (config, run) => (await cleanUpOutsideStores(config, run)) ?? deleteSecrets(passOf(config, run)),
      cleanUpInvalid: cleanUpOutsideStores,
    },
    summarize(status, outcome, { metadata }) {
      const wayOut = metadata.deletionTimestamp ? '; to leave the secrets, set spec.deletionPolicy to Retain' : '';
      status.phase = phaseOf(outcome, status);
      status.description = `${findCondition({ status }, 'Ready')?.message ?? ''}${wayOut}`;
      status.nextReconcileTime = undefined;
      metrics.reconciliations.add(1);
      metrics.reconciliationErrors.add(Number(outcome.type === 'retry' || outcome.type === 'stalled'));
    },
    onStatusWritten: () => metrics.statusUpdates.add(1),
  });

  const { informer } = controller;
  informer.onChange(({ type, object }) => type === 'deleted' && memories.forget(object));
  manager.meter
    .createObservableGauge('secret_manager_secrets_managed', {
      description: 'Secrets in sync, as the leader sees them',
    })
    .addCallback((gauge) => {
      const configs = manager.leading ? informer.list() : [];
      gauge.observe(configs.reduce((sum, { status }) => sum + (status?.secretsSynced ?? 0), 0));
    });
  return controller;
}
