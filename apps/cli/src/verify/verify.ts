import { defineKind, kinds, KubeClient, type ObjectRef } from '@trimtab/reconcile-kit';
import { chosenCluster } from '../contexts.ts';
import { forward } from '../port-forward.ts';
import { table, UserError } from '../terminal.ts';
import { tryProject } from './trials.ts';

interface Instance {
  spec: { projectName: string };
  status?: { phase?: string; credentialsSecretRef?: Required<ObjectRef> };
}

const SupabaseInstance = defineKind<Instance>({
  apiVersion: 'supacontrol.qubitquilt.com/v1alpha1',
  kind: 'SupabaseInstance',
  plural: 'supabaseinstances',
  namespaced: false,
});
const componentLabel = 'app.kubernetes.io/component';

export async function verify(name: string, { context }: { context?: string }): Promise<void> {
  const { kubeconfig } = await chosenCluster(context);
  const client = KubeClient.connect({ name: 'trimtab', kubeconfig });
  const instance = await client.find(SupabaseInstance, { name });
  if (instance === undefined) throw new UserError(`There is no SupabaseInstance named ${name}.`);
  const { phase = 'Pending', credentialsSecretRef: keysRef } = instance.status ?? {};
  if (phase !== 'Running' || keysRef === undefined) throw new UserError(`${name} is ${phase}, not Running.`);

  const { namespace } = keysRef;
  const { data } = await client.get(kinds.Secret, keysRef);
  const key = (field: string): string => Buffer.from(data?.[field] ?? '', 'base64').toString();
  const labelSelector = { matchLabels: { 'supacontrol.io/instance': instance.spec.projectName } };
  const services = await client.list(kinds.Service, { namespace, labelSelector });
  const components = services.map(({ metadata }) => metadata.labels?.[componentLabel] ?? '');
  const gateway = services[components.indexOf('gateway')];
  if (gateway === undefined) throw new UserError(`${name} has no gateway.`);

  const finished = new AbortController();
  const reach = async (service: ObjectRef, port: string): Promise<string> =>
    (await forward(kubeconfig, { ...service, kind: 'service', port }, finished.signal)).address;
  try {
    const apiUrl = `http://${await reach(gateway.metadata, 'http')}`;
    const database = new URL(key('database-url'));
    // An external database has no Service, and is reached directly.
    const service = services.find(({ metadata }) => database.hostname === `${metadata.name}.${namespace}.svc`);
    if (service) database.host = await reach(service.metadata, database.port);
    database.searchParams.set('uselibpqcompat', 'true');

    const keys = { anonKey: key('anon-key'), serviceKey: key('service-role-key') };
    const project = { apiUrl, databaseUrl: database.href, ...keys, components: ['database', ...components] };
    const verdicts = await tryProject(project);
    console.log(table(verdicts.map(({ component, result, detail }) => [component, result, detail])));
    process.exitCode = verdicts.some(({ result }) => result === 'FAILED') ? 1 : 0;
  } finally {
    finished.abort();
  }
}
