// All that the members of one database share, which is everything but their StatefulSets and volumes.
import { isOutcome, kinds, KubeError, type Outcome } from '@trimtab/reconcile-kit';
import { memberNames } from '../stack/member-names.ts';
import { metadata } from '../stack/network.ts';
import { exposureFinding, parametersFinding } from './conditions.ts';
import { applyChild, type MembersContext } from './context.ts';
import { memberFiles } from './files.ts';
import { databaseLabels, scopeLabels, serviceAccountName } from './labels.ts';
import { clusterServices, externalService, memberPolicy } from './network.ts';
import { sortParameters } from './parameters.ts';
import { createPatroniState } from './patroni-state.ts';
import { reportOf } from './report.ts';
import { applySecrets } from './secrets.ts';
import { memberSettings, type Membership } from './settings.ts';

export const sharedKinds = [
  kinds.Secret,
  kinds.ConfigMap,
  kinds.Service,
  kinds.NetworkPolicy,
  kinds.ServiceAccount,
  kinds.RoleBinding,
];

/** The chart ships it. The operator may bind this one role, and has no right over any other. */
const memberRole = 'trimtab-database-member';

async function applyAccount(context: MembersContext): Promise<void> {
  const { run, spec } = context;
  const names = memberNames(spec);
  const name = serviceAccountName(names);
  const own = metadata(names, name, databaseLabels(names));
  // A project's other pods pull their images with these. OpenShift adds its own to each account.
  const usual = spec.cluster.openshift
    ? undefined
    : await run.client.find(kinds.ServiceAccount, { namespace: names.namespace, name: 'default' });
  await applyChild(context, kinds.ServiceAccount, { metadata: own, imagePullSecrets: usual?.imagePullSecrets });
  await applyChild(context, kinds.RoleBinding, {
    metadata: own,
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: memberRole },
    subjects: [{ kind: 'ServiceAccount', name, namespace: names.namespace }],
  });
}

/** Returns the addresses of the LoadBalancer. */
async function applyNetwork(context: MembersContext, membership: Membership): Promise<string[]> {
  const { run, operator, spec } = context;
  for (const service of clusterServices(memberNames(spec), membership)) {
    await applyChild(context, kinds.Service, service);
  }
  await applyChild(context, kinds.NetworkPolicy, memberPolicy(spec, operator.namespace));
  const external = externalService(spec);
  if (!external) {
    run.dropConditions('DatabaseExposed');
    return [];
  }
  try {
    const { status } = await applyChild(context, kinds.Service, external);
    const addresses = (status?.loadBalancer?.ingress ?? []).flatMap(({ ip, hostname }) => ip ?? hostname ?? []);
    run.condition(exposureFinding(external.metadata.name, addresses));
    return addresses;
  } catch (error) {
    // A quota or a policy may refuse a LoadBalancer, and the database must run all the same.
    // One that exists would be pruned then, and lose its address, so a refused change to it stays an error.
    const isRefusal = error instanceof KubeError && [400, 403, 422].includes(error.code);
    if (!isRefusal || run.child(kinds.Service, external.metadata)) throw error;
    run.condition({ type: 'DatabaseExposed', status: false, reason: 'ServiceRefused', message: error.message });
    return [];
  }
}

function reportParameters({ run, operator, spec }: MembersContext): void {
  const { parameters = {} } = spec.postgres;
  if (Object.keys(parameters).length === 0) {
    run.dropConditions('ParametersApplied');
    return;
  }
  const reports = operator.podsOf(memberNames(spec)).flatMap((pod) => reportOf(pod) ?? []);
  const running = reports.filter(({ role }) => role !== undefined);
  run.condition(parametersFinding(sortParameters(parameters), running));
}

/** An Outcome means that the members cannot start yet, and that not all was applied. */
export async function applyShared(context: MembersContext, membership: Membership): Promise<Outcome | undefined> {
  const { run, spec } = context;
  const names = memberNames(spec);
  const labels = databaseLabels(names);
  const secretsRevision = await applySecrets(context, await applyNetwork(context, membership));
  if (isOutcome(secretsRevision)) return secretsRevision;
  await applyAccount(context);
  await applyChild(context, kinds.ConfigMap, {
    metadata: metadata(names, names.of('db-member'), labels),
    data: memberFiles,
  });
  const config = await applyChild(context, kinds.ConfigMap, {
    metadata: metadata(names, names.of('db-config'), { ...labels, ...scopeLabels(names) }),
    data: { 'settings.json': memberSettings(spec, membership, secretsRevision) },
  });
  await createPatroniState(run.client, names, config);
  reportParameters(context);
  return undefined;
}
