// Whether a project may have what it asks for.
import { isOutcome, matchesSelector, parseSpec, stalled, wait, type Outcome } from '@trimtab/reconcile-kit';
import { classLabel, projectNamespaceLabel } from '../api/project-labels.ts';
import { SupabaseClass, type ClassSpec } from '../api/supabase-class.ts';
import { SupabaseInstance, type InstanceSpec } from '../api/supabase-instance.ts';
import type { SupabaseProject } from '../api/supabase-project.ts';
import { triggerLabel } from '../backups/schedule.ts';
import type { OperatorContext } from '../operator/context.ts';
import { administratorsFields } from './administrators-fields.ts';
import { limitProblem } from './classes.ts';
import { namespaceOf, type ProjectContext, type Teams } from './context.ts';
import { refusalsOf } from './limits.ts';
import { isHandedOver, planInstance, type RestoreFrom } from './plan-instance.ts';

export const classNameOf = ({ spec }: SupabaseProject): string => spec.className ?? 'default';

const isOpenTo = ({ namespaceSelector }: ClassSpec, labels: Record<string, string> | undefined): boolean =>
  namespaceSelector !== undefined && matchesSelector(namespaceSelector, labels);

/** A team may not list the classes, so a refusal names those that it could use. */
function alternatives({ classes }: Teams, labels: Record<string, string> | undefined): string {
  const open = classes.list().flatMap(({ metadata, spec }) => (isOpenTo(spec, labels) ? metadata.name : []));
  return open.length > 0
    ? `Set spec.className to one of: ${open.sort().slice(0, 20).join(', ')}.`
    : 'Ask an administrator to offer a class to this namespace.';
}

export function findOffer({ project, run, teams }: ProjectContext): ClassSpec | Outcome {
  const [name, namespace] = [classNameOf(project), namespaceOf(project)];
  const found = run.read(teams.classes, { name });
  const home = run.read(teams.namespaces, { name: namespace });
  // With no labels, a selector that keeps this namespace out could match.
  if (!home) return wait('Progressing', `The namespace ${namespace} has not been seen yet.`);
  const { labels } = home.metadata;
  if (!found) return stalled('ClassNotFound', `There is no SupabaseClass ${name}. ${alternatives(teams, labels)}`);
  if (!isOpenTo(found.spec, labels))
    return stalled(
      'ClassNotAllowed',
      `The class ${name} is not offered to ${namespace}. ${alternatives(teams, labels)}`,
    );
  const { object, problem } = parseSpec(SupabaseClass, found);
  const mistake = object ? limitProblem(object.spec) : problem;
  if (object && mistake === undefined) return object.spec;
  return stalled('InvalidClass', `An administrator must correct the class ${name}: ${mistake ?? ''}`);
}

/** The backups that no schedule removes. The scheduled ones that a deleted project has left count as one. */
export function keptBackups(operator: OperatorContext, namespace: string): number {
  const kept = operator.backupsOfTeam(namespace).flatMap(({ metadata, spec: { instanceRef } }) => {
    if (metadata.deletionTimestamp) return [];
    if (!['schedule', 'update'].includes(metadata.labels?.[triggerLabel] ?? '')) return metadata.uid;
    return operator.instances.get(instanceRef)?.metadata.uid === instanceRef.uid ? [] : (instanceRef.uid ?? []);
  });
  return new Set(kept).size;
}

/** It counts instances, since a team could take the finalizer off a project and leave its instance running. */
export async function refuseAnother(
  { project, run, operator }: ProjectContext,
  { limits }: ClassSpec,
): Promise<Outcome | undefined> {
  const { projectsPerNamespace, backupsPerNamespace = Infinity } = limits ?? {};
  const [name, namespace] = [classNameOf(project), namespaceOf(project)];
  const backups = keptBackups(operator, namespace);
  // Not at the limit itself, or what a project leaves at its deletion could keep it from being restored.
  if (backups > backupsPerNamespace + 2) {
    const problem = `The namespace keeps ${backups} backups, and the class ${name} allows ${backupsPerNamespace}`;
    return stalled('LimitExceeded', `${problem}. Delete some SupabaseProjectBackups.`, { recheckAfterMs: 30_000 });
  }
  if (projectsPerNamespace === undefined) return undefined;
  const labelSelector = { matchLabels: { [projectNamespaceLabel]: namespace, [classLabel]: name } };
  const others = await run.client.list(SupabaseInstance, { labelSelector, metadataOnly: true });
  if (others.length < projectsPerNamespace) return undefined;
  const problem = `The class ${name} allows at most ${projectsPerNamespace} projects in a namespace`;
  return stalled('LimitExceeded', `${problem}. This one starts when another has been deleted.`);
}

/** Each name is looked up among the team's own, so no spec can lead to another team's data. */
function findRestoreFrom(
  { project, operator }: ProjectContext,
  live: SupabaseInstance | undefined,
): RestoreFrom | Outcome {
  // From then on it says what the project was made from, which no edit changes.
  if (live?.status?.database || isHandedOver(project, live)) return live.spec.database?.restoreFrom;
  const { cloneFrom, database } = project.spec;
  const namespace = namespaceOf(project);
  if (database?.restoreFrom) {
    const { backup: name } = database.restoreFrom;
    const backup = operator.teamBackup({ namespace, name })?.metadata.name;
    if (backup !== undefined) return { backup };
    return wait('BackupNotFound', `There is no SupabaseProjectBackup ${name} in this namespace.`, {
      recheckAfterMs: 5000,
    });
  }
  if (!cloneFrom) return undefined;
  const { project: name, time, schemaOnly } = cloneFrom;
  if (name === project.metadata.name) return stalled('InvalidSpec', 'cloneFrom.project must name another project.');
  const instance = operator.instanceOfProject({ namespace, name })?.metadata.name;
  if (instance !== undefined) return { instance, time, schemaOnly };
  return wait('SourceNotFound', `There is no SupabaseProject ${name} to clone in this namespace.`, {
    recheckAfterMs: 5000,
  });
}

/** The spec that the project's instance is to have. */
export function admit(
  context: ProjectContext,
  offer: ClassSpec,
  live: SupabaseInstance | undefined,
): InstanceSpec | Outcome {
  const { project, operator } = context;
  const refusals = refusalsOf(project, classNameOf(project), offer.limits ?? {});
  if (refusals.length > 0) return stalled('LimitExceeded', refusals.join(' '));
  const taken = administratorsFields({ project, offer, settings: operator.settings, live });
  if (taken.length > 0)
    return stalled(
      'FieldNotAllowed',
      `An administrator has given credentials for ${taken.join(' and ')}, and must remove those first.`,
    );
  const restoreFrom = findRestoreFrom(context, live);
  return isOutcome(restoreFrom)
    ? restoreFrom
    : planInstance({ project, offer, settings: operator.settings, live, restoreFrom });
}
