import { kinds, type Kind, type KubeClient, type ObjectOf } from '@trimtab/reconcile-kit';
import type { InstanceSpec, InstanceStatus } from '../api/supabase-instance.ts';
import { decodeSecret } from '../operator/references.ts';
import type { Container, PodSpec } from '../stack/project.ts';

export const releaseLabel = 'app.kubernetes.io/instance';

export type Workload = ObjectOf<typeof kinds.Deployment | typeof kinds.StatefulSet>;

export interface Release {
  name: string;
  namespace: string;
}

/** A container of a release, with the environment that the kubelet gives it. */
export interface LiveContainer {
  pod: PodSpec;
  container: Container;
  env: Record<string, string | undefined>;
}

/** The Helm release that the spec names, or the one that SupaControl installed for this project. */
export function releaseToAdopt(spec: InstanceSpec, status: InstanceStatus | undefined): string | undefined {
  return spec.adopt?.release ?? (status?.helmReleaseName || undefined);
}

export function workloadKind({ kind }: Workload): Kind {
  return kind === 'StatefulSet' ? kinds.StatefulSet : kinds.Deployment;
}

const tellingVariable = /^(GOTRUE_|PGRST_|PG_META_|KONG_|IMGPROXY_|STUDIO_|API_JWT_SECRET$|POSTGRES_HOST$)/;

/** Any name can be overridden, and a release may also hold its owner's app, or the MinIO that has Storage's files. */
function isReplacedByUs({ spec }: Workload): boolean {
  const variables = (spec?.template.spec?.containers ?? []).flatMap(({ env = [] }) => env);
  const chartName = spec?.selector.matchLabels?.['app.kubernetes.io/name'] ?? '';
  return /^supabase-(?!minio)/.test(chartName) || variables.some(({ name }) => tellingVariable.test(name));
}

/** The workloads of a release that run a part of Supabase. */
export async function workloadsOf(client: KubeClient, { name, namespace }: Release): Promise<Workload[]> {
  const lists = await Promise.all([
    client.list(kinds.StatefulSet, { namespace }),
    client.list(kinds.Deployment, { namespace }),
  ]);
  return lists.flat().filter((one) => one.spec?.selector.matchLabels?.[releaseLabel] === name && isReplacedByUs(one));
}

async function environmentOf(
  client: KubeClient,
  namespace: string,
  container: Container,
): Promise<LiveContainer['env']> {
  type Source = { name?: string; optional?: boolean };
  const secret = async ({ name = '', optional }: Source): Promise<LiveContainer['env']> =>
    decodeSecret((await client[optional ? 'find' : 'get'](kinds.Secret, { namespace, name })) ?? {});
  const map = async ({ name = '', optional }: Source): Promise<LiveContainer['env']> =>
    (await client[optional ? 'find' : 'get'](kinds.ConfigMap, { namespace, name }))?.data ?? {};
  const env: LiveContainer['env'] = {};
  for (const { secretRef, configMapRef } of container.envFrom ?? []) {
    if (secretRef) Object.assign(env, await secret(secretRef));
    if (configMapRef) Object.assign(env, await map(configMapRef));
  }
  for (const { name, value, valueFrom: { secretKeyRef, configMapKeyRef } = {} } of container.env ?? []) {
    const from = secretKeyRef ?? configMapKeyRef;
    env[name] = from ? (await (secretKeyRef ? secret : map)(from))[from.key] : value;
  }
  return env;
}

/** What runs is the truth: a chart's values and SupaControl's Secret may say something else. */
export function containersOf(client: KubeClient, namespace: string, workloads: Workload[]): Promise<LiveContainer[]> {
  const pods = workloads.flatMap(({ spec }) => spec?.template.spec ?? []);
  return Promise.all(
    pods.flatMap((pod) =>
      pod.containers.map(async (container) => ({
        pod,
        container,
        env: await environmentOf(client, namespace, container),
      })),
    ),
  );
}
