import { isOutcome, kinds, mergeOutcomes, wait, type ObjectOf, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { bindyFinalizer, referenceTo } from '../api/group.ts';
import { Bind9Instance, type Cluster, type Instance } from '../api/servers.ts';
import { namespaceOf } from '../objects/caches.ts';
import { noteIfAny, setFindings } from '../objects/conditions.ts';
import type { Context, TermContext } from '../leader/context.ts';
import type { Wake } from '../leader/term.ts';
import type { LocatePrimary } from '../leader/primary-service.ts';
import { isServing, instanceOf, transferKeyName } from '../objects/pods.ts';
import { publishCatalog } from './instance-catalog.ts';
import {
  defaultVersionOf,
  ignoredFields,
  invalidSpec,
  rendered,
  resolveSettings,
  risksOf,
  type InstanceSettings,
} from './instance-settings.ts';
import { awaitBalancer, judgeRollout, podFindings } from './instance-status.ts';
import { buildKeyring, transferSecrets } from './keyring.ts';
import { renderConfig } from './named-conf.ts';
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

interface InstanceContext extends TermContext {
  readonly locatePrimary: LocatePrimary;
}

const ROTATION_GAP =
  'A pod with a claim stops before its successor starts, so each key rotation interrupts this instance';

function clusterOf(instance: Instance, run: Run<Instance>, { caches }: Context): Cluster | undefined | Outcome {
  const name = instance.spec.clusterRef;
  const cluster = name ? run.read(caches.clusters, { namespace: namespaceOf(instance), name }) : undefined;
  // Going on without it would roll out pods that lack the cluster's access lists.
  if (name && !cluster && run.status.clusterRef?.name === name) {
    return wait('ClusterNotFound', `Bind9Cluster ${name} is gone. Restore it, or remove spec.clusterRef`);
  }
  if (name && !cluster && run.read(caches.providers, { name })) {
    return wait('ClusterNotFound', `ClusterBind9Provider ${name} has yet to make its cluster here`);
  }
  run.status.clusterRef = cluster && referenceTo(cluster);
  run.status.observedParentGeneration = cluster?.metadata.generation;
  return cluster;
}

function acceptKeys({ metadata }: Instance, run: Run<Instance>, { term: { primary } }: TermContext): void {
  const keyring = run.child(kinds.Secret, { name: metadata.name + KEYRING_SUFFIX });
  if (keyring) primary.setKeys(transferKeyName(metadata), transferSecrets(keyring));
}

async function applyKeyring(
  instance: Instance,
  settings: InstanceSettings,
  key: Key,
  run: Run<Instance>,
  context: TermContext,
): Promise<string> {
  const metadata = childMetadata(settings, KEYRING_SUFFIX);
  const holders = [...context.caches.podsOf(settings), run.child(kinds.Deployment, settings)?.spec?.template];
  const idsInUse = holders.map((holder) => holder?.metadata?.annotations?.[KEY_ID_ANNOTATION]);
  const { keyId, files } = buildKeyring(instance, key, run.child(kinds.Secret, metadata), idsInUse);
  await run.apply(kinds.Secret, { metadata, stringData: files });
  acceptKeys(instance, run, context);
  return keyId;
}

/** Applies the configuration, the claim, the Deployment and the Service, once all of them have been rendered. */
async function applyWorkload(
  instance: Instance,
  settings: InstanceSettings,
  inputs: Parameters<typeof renderDeployment>[1],
  run: Run<Instance>,
): Promise<{ deployment: ObjectOf<typeof kinds.Deployment>; service: ObjectOf<typeof kinds.Service> } | Outcome> {
  const manifests = rendered(() => ({
    deployment: renderDeployment(settings, inputs),
    claim: renderClaim(settings),
    service: renderService(settings),
  }));
  if (isOutcome(manifests)) return manifests;
  const takingOver = await retireBindyDeployment(instance, run, manifests.deployment);
  if (takingOver) return takingOver;

  await run.apply(kinds.ConfigMap, { metadata: childMetadata(settings, CONFIG_SUFFIX), data: inputs.files });
  if (manifests.claim) await run.apply(kinds.PersistentVolumeClaim, manifests.claim);
  await resumeRollouts(instance, run);
  const deployment = await run.apply(kinds.Deployment, manifests.deployment);
  await dropStrayPorts(instance, run, manifests.service);
  const service = await run.apply(kinds.Service, manifests.service);
  const [balancer] = service.status?.loadBalancer?.ingress ?? [];
  run.status.serviceAddress =
    balancer?.ip ?? balancer?.hostname ?? (service.spec?.type === 'LoadBalancer' ? undefined : service.spec?.clusterIP);
  return { deployment, service };
}

async function reconcile(instance: Instance, run: Run<Instance>, context: InstanceContext): Promise<Outcome> {
  if (!/^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/.test(instance.metadata.name)) {
    return invalidSpec('The name is also a Service\'s: use up to 63 letters, digits and "-", starting with a letter');
  }
  const running =
    run.child(kinds.Deployment, instance.metadata) ??
    (run.status.defaultVersion ? undefined : await run.client.find(kinds.Deployment, instance.metadata));
  const defaultVersion = defaultVersionOf(instance, running?.spec?.template.spec?.containers[0]?.image);
  if (run.status.defaultVersion === undefined) await run.checkpoint('ChooseVersion', { defaultVersion });
  // Zones come first, so that running pods keep getting them whatever is wrong with the rest of the spec.
  acceptKeys(instance, run, context);
  await publishCatalog(instance, run, context.term);
  const pods = context.caches.podsOf(instance.metadata);
  Object.assign(run.status, { replicas: instance.spec.replicas, readyReplicas: pods.filter(isServing).length });

  const cluster = clusterOf(instance, run, context);
  if (isOutcome(cluster)) return cluster;
  const settings = resolveSettings(instance, cluster, defaultVersion);
  const primary = context.locatePrimary(run);
  if (isOutcome(primary)) return primary;
  const files = rendered(() => renderConfig(settings, primary));
  if (isOutcome(files)) return files;
  const key = await ensureRndcKey(settings, run, context.secrets);
  if (isOutcome(key)) return key;
  const keyId = await applyKeyring(instance, settings, key, run, context);
  const applied = await applyWorkload(
    instance,
    settings,
    { files, keyId, isOpenShift: context.settings.OPENSHIFT },
    run,
  );
  if (isOutcome(applied)) return applied;

  const findings = podFindings(pods, primary);
  setFindings(run, [
    ...findings,
    ...noteIfAny('FieldsIgnored', 'NoEffect', ignoredFields(instance, cluster, settings)),
    ...noteIfAny('AtRisk', 'RiskySettings', [
      ...(settings.rndcKey.autoRotate && usesClaim(settings) ? [ROTATION_GAP] : []),
      ...risksOf(settings),
    ]),
  ]);
  return mergeOutcomes(judgeRollout(applied.deployment, findings, key.recheckAfterMs), awaitBalancer(applied.service));
}

export function controlInstances(context: Context, locatePrimary: LocatePrimary): Wake['instance'] {
  const { manager, caches, leadership } = context;
  const controller = manager
    .control({
      kind: Bind9Instance,
      obsoleteFinalizers: [bindyFinalizer('Bind9Instance')],
      owns: [kinds.Secret, kinds.ConfigMap, kinds.PersistentVolumeClaim, kinds.Deployment, kinds.Service],
      tenantOf: namespaceOf,
      reconcile: (instance, run) =>
        leadership.inTerm((term) => reconcile(instance, run, { ...context, term, locatePrimary })),
    })
    .watch(caches.pods, (pod) => [instanceOf(pod)]);
  return (instance) => controller.wake(instance);
}
