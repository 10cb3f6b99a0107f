import { kinds, OutcomeError, wait, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { bindyFinalizer, referenceTo } from '../api/group.ts';
import { Bind9Instance, type Cluster, type Instance } from '../api/servers.ts';
import { namespaceOf } from '../caches.ts';
import { noteIfAny, setFindings } from '../conditions.ts';
import type { Context } from '../context.ts';
import type { LocatePrimary } from '../hidden-primary/primary-service.ts';
import { CATALOG_NAME } from '../zone-data/names.ts';
import { isServing } from './fleet.ts';
import { publishCatalog } from './instance-catalog.ts';
import { ignoredFields, invalidSpec, resolveSettings, type InstanceSettings } from './instance-settings.ts';
import { judgeRollout, podFindings } from './instance-status.ts';
import { buildKeyring, transferSecrets } from './keyring.ts';
import { instanceOf } from './labels.ts';
import { renderConfig, transferKeyName } from './named-conf.ts';
import { dropStrayPorts, resumeRollouts, retireBindyDeployment } from './repairs.ts';
import { ensureRndcKey, type Key } from './rndc-key.ts';
import {
  childMetadata,
  CONFIG_SUFFIX,
  KEY_ID_ANNOTATION,
  KEYRING_SUFFIX,
  renderClaim,
  renderDeployment,
  renderService,
  usesClaim,
} from './workload.ts';

const ROTATION_GAP =
  'A pod with a claim stops before its successor starts, so each key rotation interrupts this instance';

function clusterOf(instance: Instance, run: Run<Instance>, { caches }: Context): Cluster | undefined {
  const name = instance.spec.clusterRef;
  const cluster = name ? run.read(caches.clusters, { namespace: namespaceOf(instance), name }) : undefined;
  // Going on without it would roll out pods that lack the cluster's access lists.
  if (name && !cluster && run.status.clusterRef?.name === name) {
    throw new OutcomeError(
      wait('ClusterNotFound', `Bind9Cluster ${name} is gone. Restore it, or remove spec.clusterRef`),
    );
  }
  if (name && !cluster && run.read(caches.providers, { name })) {
    throw new OutcomeError(wait('ClusterNotFound', `ClusterBind9Provider ${name} has yet to make its cluster here`));
  }
  run.status.clusterRef = cluster && referenceTo(cluster);
  run.status.observedParentGeneration = cluster?.metadata.generation;
  return cluster;
}

function acceptKeys({ metadata }: Instance, run: Run<Instance>, { primary }: Context): void {
  const keyring = run.child(kinds.Secret, { name: metadata.name + KEYRING_SUFFIX });
  if (keyring) primary.setKeys(transferKeyName(metadata), transferSecrets(keyring));
}

async function applyKeyring(
  instance: Instance,
  settings: InstanceSettings,
  key: Key,
  run: Run<Instance>,
  context: Context,
): Promise<string> {
  const metadata = childMetadata(settings, KEYRING_SUFFIX);
  const holders = [...context.caches.podsOf(settings), run.child(kinds.Deployment, settings)?.spec?.template];
  const idsInUse = holders.map((holder) => holder?.metadata?.annotations?.[KEY_ID_ANNOTATION]);
  const { keyId, files } = buildKeyring(instance, key, run.child(kinds.Secret, metadata), idsInUse);
  await run.apply(kinds.Secret, { metadata, stringData: files });
  acceptKeys(instance, run, context);
  return keyId;
}

async function reconcile(
  instance: Instance,
  run: Run<Instance>,
  context: Context,
  locatePrimary: LocatePrimary,
): Promise<Outcome> {
  if (!/^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/.test(instance.metadata.name)) {
    throw invalidSpec('The name is also a Service\'s: use up to 63 letters, digits and "-", starting with a letter');
  }
  // Zones come first, so that running pods keep getting them whatever is wrong with the rest of the spec.
  acceptKeys(instance, run, context);
  await publishCatalog(instance, run, context);
  const pods = context.caches.podsOf(instance.metadata);
  Object.assign(run.status, { replicas: instance.spec.replicas, readyReplicas: pods.filter(isServing).length });

  const cluster = clusterOf(instance, run, context);
  const settings = resolveSettings(instance, cluster);
  const primary = locatePrimary(run);
  const files = renderConfig(settings, primary);
  const key = await ensureRndcKey(settings, run);
  const keyId = await applyKeyring(instance, settings, key, run, context);
  const manifest = renderDeployment(settings, { files, keyId, isOpenShift: context.settings.OPENSHIFT });
  const claim = renderClaim(settings);
  const serviceManifest = renderService(settings);
  await retireBindyDeployment(instance, run, manifest);
  await run.apply(kinds.ConfigMap, { metadata: childMetadata(settings, CONFIG_SUFFIX), data: files });
  if (claim) await run.apply(kinds.PersistentVolumeClaim, claim);
  await resumeRollouts(instance, run);
  const deployment = await run.apply(kinds.Deployment, manifest);
  await dropStrayPorts(instance, run, serviceManifest);
  const service = await run.apply(kinds.Service, serviceManifest);

  const [balancer] = service.status?.loadBalancer?.ingress ?? [];
  run.status.serviceAddress = balancer?.ip ?? balancer?.hostname ?? service.spec?.clusterIP;
  const findings = podFindings(pods, primary);
  setFindings(run, [
    ...findings,
    ...noteIfAny('FieldsIgnored', 'NoEffect', ignoredFields(instance, cluster, settings)),
    ...noteIfAny('AtRisk', 'RiskySettings', settings.rndcKey.autoRotate && usesClaim(settings) ? [ROTATION_GAP] : []),
  ]);
  return judgeRollout(deployment, findings, key.recheckAfterMs);
}

export function controlInstances(context: Context, locatePrimary: LocatePrimary): void {
  const { manager, caches, placement, primary, fleet } = context;
  const controller = manager
    .control({
      kind: Bind9Instance,
      obsoleteFinalizers: [bindyFinalizer('Bind9Instance')],
      owns: [kinds.Secret, kinds.ConfigMap, kinds.PersistentVolumeClaim, kinds.Deployment, kinds.Service],
      reconcile: (instance, run) => reconcile(instance, run, context, locatePrimary),
    })
    .watch(caches.pods, (pod) => [instanceOf(pod)]);
  placement.on('catalogChanged', (instance) => controller.wake(instance));
  fleet.on('reading', (pod, zone) => {
    if (zone === CATALOG_NAME) controller.wake(instanceOf(pod));
  });
  caches.instances.onChange(({ type, object }) => {
    if (type === 'deleted') primary.removeInstance(transferKeyName(object.metadata));
  });
}
