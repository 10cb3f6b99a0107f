import { membersOf, podNameOf, primaryOf } from '@trimtab/console-core';
import { kinds } from '@trimtab/reconcile-kit';
import { handOver } from '../hand-over.ts';
import { UserError } from '../terminal.ts';
import { findProject, type TargetOptions } from './target.ts';

interface LogOptions extends TargetOptions {
  follow?: boolean;
  previous?: boolean;
  tail: number;
}

const componentLabel = 'app.kubernetes.io/component';

export async function logs(name: string, wanted: string | undefined, options: LogOptions): Promise<void> {
  const { client, kubeconfig, project } = await findProject(name, options);
  const namespace = project.status?.namespace;
  if (!namespace) throw new UserError(`${name} has no pods yet.`);
  const sources = new Map(
    membersOf(project).map((member) => [member.name, [podNameOf(member), '--container=database']]),
  );
  for (const { metadata } of await client.list(kinds.Deployment, { namespace, metadataOnly: true })) {
    const component = metadata.labels?.[componentLabel];
    if (component) sources.set(component, [`deployment/${metadata.name}`, '--all-pods']);
  }
  const source = sources.get((wanted === 'database' ? undefined : wanted) ?? primaryOf(project)?.name ?? '');
  if (!source) throw new UserError(`${name} has no ${wanted ?? 'primary'}. It has: ${[...sources.keys()].join(', ')}.`);
  const flags = (['follow', 'previous'] as const).filter((flag) => options[flag]).map((flag) => `--${flag}`);
  const args = ['logs', `--namespace=${namespace}`, `--tail=${options.tail}`, ...flags, ...source];
  await handOver({ program: 'kubectl', args, env: { KUBECONFIG: kubeconfig } });
}
