// How fast instances get their objects, on a control plane with no node. The method is in docs/benchmarks.md.
import { equal } from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import {
  findCondition,
  kinds,
  Manager,
  toCrd,
  type Kind,
  type KubeClient,
  type KubeObject,
  type ManifestMetadata,
} from '@trimtab/reconcile-kit';
import { startControlPlane, tempFolder } from '@trimtab/testbed';
import { benchOptions, inPool, interleave, Report, secondsOf } from '@trimtab/testbed/bench';
import { pino } from 'pino';
import { resources } from '../src/api/index.ts';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { stackKinds } from '../src/stack/objects.ts';
import { startOperator, until } from './operator-process.ts';

type Named = { metadata: ManifestMetadata };
type Plan = { namespace: Named; objects: [Kind, Named][] };

const { small, runs } = benchOptions();
const [instances, releases, concurrency] = small ? [40, 4, 32] : [300, 12, 32];

const projectKinds = [...stackKinds.map((kind) => kinds[kind]), kinds.ServiceAccount, kinds.RoleBinding] as Kind[];

/** Where a project has objects beside its own namespace: its archive's server and volume. */
const sharedNamespace = 'supabase-backups';

/** A project's objects, without what Kubernetes puts into every namespace. */
async function objectsOfProjects(client: KubeClient): Promise<[Kind, KubeObject][]> {
  const lists = projectKinds.map(async (kind) =>
    (await client.list(kind)).map((object): [Kind, KubeObject] => [kind, object]),
  );
  return (await Promise.all(lists))
    .flat()
    .filter(
      ([, { metadata }]) =>
        (metadata.namespace?.startsWith('supa-') || metadata.namespace === sharedNamespace) &&
        !/^(default|kube-root-ca.crt)$/.test(metadata.name),
    );
}

function manifestOf({ metadata: { name, namespace, labels }, ...object }: KubeObject & { spec?: object }): Named {
  const spec = object.spec && { ...object.spec, clusterIP: undefined, clusterIPs: undefined };
  return { ...object, metadata: { name, namespace, labels }, spec, status: undefined } as Named;
}

/** The baselines apply what the operator makes of one instance, under other names. */
async function recordPlans(): Promise<Plan[]> {
  let objects: [Kind, KubeObject][] = [];
  let uid = '';
  await onNewControlPlane(async (stage) => {
    const running = await startOperator(stage.kubeconfig);
    await provision(stage, 1).finally(() => running.stop());
    objects = await objectsOfProjects(stage.client);
    ({ uid } = (await stage.client.get(SupabaseInstance, { name: 'p0' })).metadata);
  });
  const renamed = (json: string, name: string): string => json.replaceAll(/\bp0\b/g, name).replaceAll(uid, name);
  return Array.from({ length: instances }, (_, index) => ({
    namespace: { metadata: { name: `supa-p${index}` } },
    objects: objects.map(([kind, object]) => [
      kind,
      JSON.parse(renamed(JSON.stringify(manifestOf(object)), `p${index}`)) as Named,
    ]),
  }));
}

interface Stage {
  client: KubeClient;
  kubeconfig: string;
  provisioned: Set<string>;
}

async function onNewControlPlane<T>(work: (stage: Stage) => Promise<T>): Promise<T> {
  const plane = await startControlPlane({ crds: resources.map(toCrd) });
  const { kubeconfig } = plane;
  const observer = new Manager({ name: 'bench', kubeconfig, log: pino({ level: 'silent' }) });
  const provisioned = new Set<string>();
  observer.informer(SupabaseInstance).onChange(({ object }) => {
    if (findCondition(object, 'GatewayReady')) provisioned.add(object.metadata.name);
  });
  observer.start();
  await observer.client.create(kinds.Namespace, { metadata: { name: sharedNamespace } });
  try {
    return await work({ client: observer.client, kubeconfig, provisioned });
  } finally {
    await observer.stop();
    await plane.stop();
  }
}

async function provision({ client, provisioned }: Stage, count: number): Promise<void> {
  await inPool(count, concurrency, (index) =>
    client.apply(SupabaseInstance, { metadata: { name: `p${index}` }, spec: { projectName: `p${index}` } }),
  );
  await until(() => provisioned.size === count);
  // An archive's server is made by another controller, whose Deployment comes last.
  const servers = async (): Promise<number> =>
    (await client.list(kinds.Deployment, { namespace: sharedNamespace })).length;
  await until(async () => (await servers()) === count, 250);
}

const plans = await recordPlans();
const objectsEach = plans[0]?.objects.length ?? 0;

/** Each run must leave every object there. Returns instances per second. */
function rateOf(count: number, work: (stage: Stage) => Promise<number>): Promise<number> {
  return onNewControlPlane(async (stage) => {
    const seconds = await work(stage);
    // Helm adds a Secret for each release.
    const found = (await objectsOfProjects(stage.client)).filter(
      ([, { metadata }]) => !metadata.name.startsWith('sh.helm.'),
    );
    equal(found.length, count * objectsEach);
    return count / seconds;
  });
}

/** A review of one's own rights is sent as a POST, and stores nothing. */
async function writesSoFar(client: KubeClient): Promise<number> {
  const lines = (await client.text({ method: 'GET', path: '/metrics' })).split('\n');
  return lines
    .filter(
      (line) =>
        /^apiserver_request_total.*verb="(POST|PUT|PATCH|APPLY|DELETE)"/.test(line) &&
        !/"(leases|selfsubjectrulesreviews)"/.test(line),
    )
    .reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(' '))), 0);
}

const idleWrites: number[] = [];

function operator(count: number): Promise<number> {
  return rateOf(count, async ({ client, kubeconfig, provisioned }) => {
    let running = await startOperator(kubeconfig);
    try {
      const seconds = await secondsOf(() => provision({ client, kubeconfig, provisioned }, count));
      if (count < instances) return seconds;
      const isIdle = async (): Promise<boolean> =>
        (await running.metric('workqueue_depth')) + (await running.metric('controller_runtime_active_workers')) === 0;
      await until(isIdle);
      const before = await writesSoFar(client);
      await running.stop();
      running = await startOperator(kubeconfig);
      await until(async () => (await running.metric('supacontrol_reconciliation_total')) >= count && isIdle());
      idleWrites.push((await writesSoFar(client)) - before);
      return seconds;
    } finally {
      await running.stop();
    }
  });
}

function bareLoop(): Promise<number> {
  const all = [
    ...plans.map(({ namespace }): [Kind, Named] => [kinds.Namespace, namespace]),
    ...plans.flatMap(({ objects }) => objects),
  ];
  return rateOf(instances, ({ client }) =>
    secondsOf(() =>
      inPool(all.length, concurrency, (index) => client.apply(...(all[index] as [Kind<never, Named>, Named]))),
    ),
  );
}

async function helm(): Promise<number> {
  const charts = tempFolder('charts');
  for (const [index, { objects }] of plans.slice(0, releases).entries()) {
    const documents = objects.map(([{ apiVersion, kind }, manifest]) =>
      JSON.stringify({ apiVersion, kind, ...manifest }),
    );
    charts.write({
      [`${index}/Chart.yaml`]: 'apiVersion: v2\nname: stack\nversion: 1.0.0\n',
      [`${index}/objects.yaml`]: documents.join('\n---\n'),
      [`${index}/templates/objects.yaml`]: '{{ .Files.Get "objects.yaml" }}',
    });
  }
  const install = (kubeconfig: string, index: number): Promise<unknown> =>
    promisify(execFile)('helm', [
      'install',
      'stack',
      join(charts.path, String(index)),
      `--namespace=supa-p${index}`,
      '--create-namespace',
      `--kubeconfig=${kubeconfig}`,
    ]);
  return rateOf(releases, ({ kubeconfig }) =>
    secondsOf(() => inPool(releases, availableParallelism(), (index) => install(kubeconfig, index))),
  ).finally(charts.remove);
}

const rates = await interleave(
  { operator: () => operator(instances), bareLoop, helm, tenth: () => operator(instances / 10) },
  runs,
);
const report = new Report();
const title = `${instances} instances of ${objectsEach + 1} objects`;
report.ratio(`${title}, against a bare loop`, 'instances/s', rates.operator, rates.bareLoop, { atLeast: 0.9 });
report.ratio(`${title}, against \`helm install\``, 'instances/s', rates.operator, rates.helm);
const [all, tenth] = [rates.operator.map((rate) => instances / rate), rates.tenth.map((rate) => instances / 10 / rate)];
report.ratio(`Time for ${instances} instances, against ${instances / 10}`, 's', all, tenth, { atMost: 11 });
report.value('Writes by a restart over the converged fleet', 'writes', idleWrites, { atMost: 0 });
report.print();
