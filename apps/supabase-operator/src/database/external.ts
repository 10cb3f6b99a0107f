import { kinds, stalled, type Finding, type Run } from '@trimtab/reconcile-kit';
import type { ComponentName, Components } from '../api/components.ts';
import type { DatabaseState, Versions } from '../api/database-state.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { OperatorContext, InstanceContext } from '../operator/context.ts';
import { componentLabel, isEnabled } from '../stack/layout.ts';
import type { Project } from '../stack/project.ts';
import { wantedVersions } from './database-spec.ts';
import type { DatabaseReport } from './own-database.ts';
import { updateRefusal } from './versions.ts';

const noRowChanges = 'Realtime delivers no row changes';

/** What check-external-server.sql can find, with the component that it matters to. */
const limits = new Map<string, [ComponentName, string]>([
  [
    'bypass-rls',
    ['database', 'The service key is subject to row-level security, because service_role lacks BYPASSRLS.'],
  ],
  [
    'event-triggers',
    ['rest', "No event trigger could be made, so run `notify pgrst, 'reload schema'` after each change of the schema."],
  ],
  ['wal-level', ['realtime', `${noRowChanges} until the server has wal_level=logical and the wal2json plugin.`]],
  [
    'replication',
    ['realtime', `${noRowChanges} until supabase_admin has REPLICATION and the server has the wal2json plugin.`],
  ],
  ['wal2json', ['realtime', `${noRowChanges}, because the server lacks the wal2json plugin.`]],
  [
    'log-min-messages',
    ['realtime', "Realtime's migrations need `grant set on parameter log_min_messages to supabase_admin`."],
  ],
  ['password-hashes', ['pooler', 'The pooler cannot check passwords, because pg_authid may not be read.']],
  ['query-statistics', ['studio', "Studio's reports on queries need the extension pg_stat_statements."]],
  [
    'password-logged',
    ['database', "The server has log_statement=all, so its log has the project's database password."],
  ],
]);

/** The condition `DatabaseCompatible`, from the line that the bootstrap printed. */
export function compatibilityOf(printed: string, components: Components): Finding {
  const sentences = printed.split(/\s+/).flatMap((name) => {
    const [component, sentence] = limits.get(name) ?? [];
    return component && isEnabled(components, component) ? [sentence] : [];
  });
  const type = 'DatabaseCompatible';
  if (sentences.length === 0) return { type, status: true, reason: 'AllFeaturesAvailable' };
  const message = `${sentences.join(' ')} After changing the server, delete the bootstrap Job to have it checked again.`;
  return { type, status: false, reason: 'FeaturesUnavailable', message };
}

/** The finding stays as it is while no bootstrap's pod is there to be read. That of an older operator prints nothing. */
function reportExternalLimits(
  run: Run<SupabaseInstance>,
  { podsOwnedBy }: OperatorContext,
  components: Components,
): void {
  const printed = run
    .children(kinds.Job)
    .filter(({ metadata }) => metadata.labels?.[componentLabel] === 'database')
    .flatMap(({ metadata }) => podsOwnedBy(metadata.uid))
    .find(({ status }) => status?.phase === 'Succeeded')?.status?.containerStatuses?.[0]?.state?.terminated?.message;
  if (printed) run.condition(compatibilityOf(printed, components));
}

/** The image only runs the bootstrap, so it may change freely. The services' versions cannot go back once they have run. */
function refusalFor({ instance }: InstanceContext, state: DatabaseState, wanted: Versions): string | undefined {
  return instance.status?.firstRunningTime === undefined
    ? undefined
    : updateRefusal({ ...state, image: wanted.image }, wanted);
}

export function externalState(context: InstanceContext, state: DatabaseState, wanted: Versions): DatabaseState {
  return refusalFor(context, state, wanted) === undefined ? { ...state, ...wanted } : state;
}

/** Its health is that of the bootstrap's Job, which is part of the instance's stack. */
export function externalReport(context: InstanceContext, project: Project): DatabaseReport {
  const { instance, run, operator } = context;
  const { state, adopted, components } = project;
  reportExternalLimits(run, operator, components);
  const refusal = refusalFor(
    context,
    state,
    wantedVersions(instance.spec, project, { recorded: state.chartVersion, adopted }),
  );
  return { health: [], notices: [], outcome: refusal === undefined ? undefined : stalled('UpdateRefused', refusal) };
}
