import { SupabaseInstance, SupabaseProject, type Project } from '@trimtab/console-core';
import { KubeClient, type Kind } from '@trimtab/reconcile-kit';
import { chosenCluster, namespaceOfContext } from '../contexts.ts';
import { UserError } from '../terminal.ts';

export interface TargetOptions {
  context?: string;
  namespace?: string;
  instance?: boolean;
  json?: boolean;
}

export interface Target {
  client: KubeClient;
  kubeconfig: string;
  namespace: string;
}

export async function targetOf({ context, namespace }: TargetOptions): Promise<Target> {
  const { kubeconfig } = await chosenCluster(context);
  const client = KubeClient.connect({ name: 'trimtab', kubeconfig });
  return { client, kubeconfig, namespace: namespace ?? (await namespaceOfContext(kubeconfig)) };
}

export const kindFor = ({ instance }: TargetOptions): Kind<Project> => (instance ? SupabaseInstance : SupabaseProject);

export async function namesIn(options: TargetOptions): Promise<string[]> {
  const { client, namespace } = await targetOf(options);
  const projects = await client.with({ timeoutMs: 3000 }).list(kindFor(options), { namespace, metadataOnly: true });
  return projects.map(({ metadata }) => metadata.name);
}

export async function findProject(name: string, options: TargetOptions): Promise<Target & { project: Project }> {
  const target = await targetOf(options);
  const { client, namespace } = target;
  const project = await client.find(kindFor(options), { namespace, name });
  if (project) return { ...target, project };
  const names = (await namesIn(options).catch(() => [])).slice(0, 20);
  const missing = options.instance
    ? `There is no instance ${name}.`
    : `The namespace ${namespace} has no project ${name}.`;
  throw new UserError(`${missing} ${names.length > 0 ? `There are: ${names.join(', ')}.` : 'Is --namespace right?'}`);
}
