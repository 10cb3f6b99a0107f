import { backupKindOf, isAbout, needsAttention, readinessOf, type Project } from '@trimtab/console-core';
import type { KubeClient } from '@trimtab/reconcile-kit';
import { announce, printable, table } from '../terminal.ts';
import { kindFor, targetOf, type TargetOptions } from './target.ts';

export async function list(options: TargetOptions & { allNamespaces?: boolean }): Promise<void> {
  const { client, namespace } = await targetOf(options);
  const projects = await client.list(kindFor(options), options.allNamespaces ? {} : { namespace });
  if (options.json) {
    console.log(JSON.stringify(projects));
    return;
  }
  if (projects.length === 0) {
    const place = options.allNamespaces ? 'any namespace' : namespace;
    announce(options.instance ? 'There is no instance.' : `There is no project in ${place}.`);
    return;
  }
  const rows = projects.map((project) => {
    const { state, message } = readinessOf(project);
    const { name, namespace: own = '-' } = project.metadata;
    return [own, name, state, project.status?.apiUrl ?? '', needsAttention(project) ? message : ''].map(printable);
  });
  console.log(table([['NAMESPACE', 'NAME', 'STATE', 'URL', 'CAUSE'], ...rows]));
}

export async function listBackups(client: KubeClient, project: Project, { json }: TargetOptions): Promise<void> {
  const all = await client.list(backupKindOf(project), { namespace: project.metadata.namespace });
  const backups = all.filter((backup) => isAbout(project, backup));
  const recoverableFrom = project.status?.database?.recoverableFrom;
  if (json) {
    console.log(JSON.stringify({ recoverableFrom, backups }));
    return;
  }
  const rows = backups.map(({ metadata, status }) => [
    status?.startTime ?? '',
    metadata.name,
    status?.phase ?? 'Pending',
  ]);
  if (rows.length > 0) console.log(table([['STARTED', 'NAME', 'PHASE'], ...rows.sort()]));
  console.log(
    recoverableFrom ? `It can be restored to any moment since ${recoverableFrom}.` : 'It has no base backup yet.',
  );
}
