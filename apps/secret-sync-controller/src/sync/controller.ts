import {
  done,
  findCondition,
  reconcileNowAnnotation,
  retry,
  stalled,
  type Controller,
  type Outcome,
} from '@trimtab/reconcile-kit';
import { group, SecretManagerConfig, secondsOf, type Config, type ConfigRun } from '../api/config.ts';
import { ineffectiveFields } from '../api/ineffective-fields.ts';
import { detach, keepAttachments } from '../attachments/attach.ts';
import { notifyOfDrift } from '../attachments/notify.ts';
import { wantedAttachments } from '../attachments/wanted.ts';
import type { Context, Pass } from '../context.ts';
import { describeFailure, planSync } from '../plan/plan.ts';
import { providerOf, targetOf } from '../plan/target.ts';
import { readSource, requireSourceAccess } from '../sources/read-source.ts';
import { openStores } from '../stores/open-stores.ts';
import { Tenant } from '../tenancy/tenant.ts';
import { intervalMsOf, Memories } from './memory.ts';
import { phaseOf, report } from './report.ts';
import { removeOwned, syncPlan } from './sync-plan.ts';

/** Any value asks for a full pass. It is removed when that has succeeded. */
const reconcileAnnotation = `${group}/reconcile`;

async function reconcile(pass: Pass): Promise<Outcome> {
  const { config, run, settings, memory } = pass;
  const { spec } = config;
  if (secondsOf(spec.reconcileInterval) < settings.MIN_RECONCILE_INTERVAL_SECS) {
    const minimum = `${settings.MIN_RECONCILE_INTERVAL_SECS} s, the controller's setting MIN_RECONCILE_INTERVAL_SECS`;
    return stalled('InvalidSpec', `spec.reconcileInterval: must be at least ${minimum}`);
  }
  const provider = providerOf(spec);
  const target = targetOf(provider, spec);
  run.log.debug({ source: spec.sourceRef, ...spec.secrets, provider }, 'starting a pass');
  reportIneffectiveFields(pass);
  requireSourceAccess(pass);
  const cautions = await keepAttachments(pass);

  const snapshot = await readSource(pass);
  const { content, doubt } = snapshot;
  const notes = (doubt ? [doubt, ...cautions] : cautions).map((message) => ({ message }));
  const plan = planSync({ ...content, warnings: [...notes, ...content.warnings] }, target);
  run.log.debug({ revision: snapshot.revision, keys: plan.wanted.length, refused: plan.failures.length }, 'planned');

  const stores = await openStores(pass, target);
  memory.ledger.begin(snapshot.revision, plan.wanted, intervalMsOf(config), requestOf(config, run));
  const progress = await syncPlan(pass, stores, plan, snapshot);
  const outcome = report(pass, plan, progress);
  const known = new Set(config.status?.drifted);
  await notifyOfDrift(pass, 'DriftRepaired', progress.repaired);
  await notifyOfDrift(pass, 'DriftDetected', run.status.drifted?.filter((name) => !known.has(name)) ?? []);

  if (
    outcome.type === 'done' &&
    progress.finished &&
    config.metadata.annotations?.[reconcileAnnotation] !== undefined
  ) {
    await run.client.patch(SecretManagerConfig, config.metadata, {
      metadata: { annotations: { [reconcileAnnotation]: null } },
    });
  }
  return outcome;
}

function requestOf({ metadata: { annotations = {} } }: Config, { requested }: ConfigRun): string | undefined {
  return requested ? annotations[reconcileNowAnnotation] : annotations[reconcileAnnotation];
}

function reportIneffectiveFields({ config, run }: Pass): void {
  const fields = ineffectiveFields(config.spec);
  const message = `these have no effect: ${fields.join(', ')}`;
  if (fields.length > 0) run.condition({ type: 'FieldsIgnored', status: true, reason: 'NoEffect', message });
  else run.status.conditions = run.status.conditions?.filter(({ type }) => type !== 'FieldsIgnored');
}

async function cleanUp(pass: Pass): Promise<Outcome> {
  const { spec } = pass.config;
  for (const ref of pass.run.status.attachments ?? []) await detach(pass, ref);
  if (spec.deletionPolicy !== 'Delete' || spec.suspend) return done();
  await pass.run.confirmCurrent();
  for (const [kind, store] of await openStores(pass, targetOf(providerOf(spec), spec))) {
    const [failure] = await removeOwned(pass, kind, store, []);
    if (failure) return retry('DeletionFailed', describeFailure(failure));
  }
  return done();
}

export function controlConfigs(context: Context): Controller<Config> {
  const { manager, settings, metrics, secrets } = context;
  const { client, namespace } = manager;
  const landlord = { client, namespace, secrets, trustedNamespaces: settings.TRUSTED_NAMESPACES ?? [namespace] };
  const memories = new Memories();
  const passOf = (config: Config, run: ConfigRun): Pass => {
    const tenant = new Tenant(landlord, config.metadata.namespace ?? '', run);
    return { ...context, config, run, tenant, memory: memories.of(config) };
  };

  const controller = manager.control<Config>({
    kind: SecretManagerConfig,
    timeoutMs: 10 * 60_000,
    timestamps: ['lastReconcileTime'],
    reconcile: (config, run) => reconcile(passOf(config, run)),
    finalizer: {
      name: `${group}/clean-up`,
      isNeeded: (config) =>
        config.spec.deletionPolicy === 'Delete' ||
        wantedAttachments(config).length > 0 ||
        config.status?.attachments !== undefined,
      cleanUp: (config, run) => cleanUp(passOf(config, run)),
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
