import { KeyedLimit, type AppContext } from '@trimtab/controller-host';
import { kinds, sameJson, type KubeObject, type Manager, type ObjectRef } from '@trimtab/reconcile-kit';
import { projectBackupName, projectRefOf } from '../api/project-labels.ts';
import { SupabaseClass } from '../api/supabase-class.ts';
import { SupabaseInstance } from '../api/supabase-instance.ts';
import { SupabaseProjectBackup } from '../api/supabase-project-backup.ts';
import { SupabaseProject } from '../api/supabase-project.ts';
import type { OperatorContext } from '../operator/context.ts';
import { checkClass, shipDefaultClass } from './classes.ts';
import { namespaceOf, type Teams } from './context.ts';
import { deleteProject } from './delete-project.ts';
import { deleteListing, listBackups, reconcileListing } from './project-backups.ts';
import { reconcileProject } from './reconcile-project.ts';
import { summarize } from './report.ts';
import { Roles } from './roles.ts';

/** One replica has all of a namespace, which is what lets it count the projects and backups there. */
const byNamespace = { shardKey: namespaceOf, tenantOf: namespaceOf };

function controlProjects({ manager, events }: AppContext<unknown>, operator: OperatorContext, teams: Teams): void {
  const controller = manager.control({
    kind: SupabaseProject,
    owns: [SupabaseInstance, kinds.Secret, kinds.ConfigMap, kinds.RoleBinding],
    ...byNamespace,
    reconcile: (project, run) => reconcileProject({ project, run, operator, teams }),
    finalizer: {
      name: 'supacontrol.qubitquilt.com/instance',
      cleanUp: (project, run) => deleteProject({ project, run, operator, teams }),
      cleanUpInvalid: (project, run) => deleteProject({ project: project as SupabaseProject, run, operator, teams }),
    },
    summarize,
    onStatusWritten(after, before) {
      if (after.status?.credentialsVersion !== before.status?.credentialsVersion)
        events.publish('credentials.changed', after);
    },
  });
  const projects = controller.informer;
  const inNamespace = projects.index((project) => [namespaceOf(project)]);
  const refsOf = (all: SupabaseProject[]): ObjectRef[] => all.map(({ metadata }) => metadata);
  const { bindings, roles, clusterRoles } = teams.roles;
  controller
    // An instance that comes, goes or changes hands may be the source or the free place that a project waits for.
    .watch(operator.instances, (instance, { type, object, previous }) => {
      const isNews = type === 'deleted' || !sameJson(previous?.metadata.labels, object.metadata.labels);
      const neighbours = isNews ? inNamespace(projectRefOf(instance)?.namespace ?? '') : [];
      return refsOf(neighbours.filter(({ status }) => status?.instanceName === undefined || type === 'deleted'));
    })
    .watch(teams.classes, () => refsOf(projects.list().filter(({ status }) => status?.limits === undefined)))
    .watch(bindings, (binding) => refsOf(inNamespace(namespaceOf(binding))))
    .watch(roles, (role) => (role.rules?.length ? refsOf(inNamespace(namespaceOf(role))) : []))
    .watch(clusterRoles, (role) => (role.rules?.length ? refsOf(projects.list()) : []));
}

function controlProjectBackups(manager: Manager, operator: OperatorContext, teams: Teams): void {
  const listings = manager
    .control({
      kind: SupabaseProjectBackup,
      namedInMetrics: false,
      ...byNamespace,
      reconcile: (listing, run) => reconcileListing({ listing, run, operator, teams }),
      finalizer: {
        name: 'supacontrol.qubitquilt.com/backup',
        cleanUp: (listing, run) => deleteListing({ listing, run, operator, teams }),
      },
    })
    .watch(operator.backups, (backup) => [
      { namespace: projectRefOf(backup)?.namespace, name: projectBackupName(backup) },
    ]);
  manager
    .control<KubeObject>({
      kind: kinds.Namespace,
      name: 'backup-listings',
      reconcile: (namespace, run) => listBackups(namespace, run, operator, listings.informer),
    })
    .watch(operator.backups, (backup) => [{ name: projectRefOf(backup)?.namespace ?? '' }]);
}

export function controlTeams(context: AppContext<unknown>, operator: OperatorContext): void {
  const { manager } = context;
  const classes = manager.control({ kind: SupabaseClass, reconcile: (offer, run) => checkClass(offer, run, operator) });
  const teams = {
    classes: classes.informer,
    namespaces: manager.informer<KubeObject>(kinds.Namespace),
    roles: new Roles(manager),
    admissions: new KeyedLimit(1),
  };
  controlProjects(context, operator, teams);
  controlProjectBackups(manager, operator, teams);
  manager.whileLeading('default class', (signal) => shipDefaultClass(manager, operator.settings.DEFAULT_CLASS, signal));
}
