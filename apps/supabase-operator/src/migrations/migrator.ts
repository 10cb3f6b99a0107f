import { hash } from 'node:crypto';
import type { ProxySettings } from '@trimtab/controller-host';
import { fluxKinds, sourcePending, WatchedSources, type Artifact } from '@trimtab/flux-sources';
import {
  findCondition,
  isOutcome,
  keyOf,
  kinds,
  messageOf,
  reconcileNowAnnotation,
  sameJson,
  wait,
  type Finding,
  type Manager,
  type ObjectRef,
  type Outcome,
} from '@trimtab/reconcile-kit';
import type { Migrations, MigrationsStatus } from '../api/migrations.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { InstanceContext } from '../operator/context.ts';
import { functionsPartKey } from '../services/functions.ts';
import { databaseCa } from '../stack/database-tls.ts';
import { namesOf } from '../stack/layout.ts';
import { metadata } from '../stack/network.ts';
import type { Project } from '../stack/project.ts';
import type { Request } from './attempt.ts';
import { Attempts } from './attempts.ts';

/** A seed must never be added to rows that are someone's real data. */
function isNew({ spec, status }: SupabaseInstance): boolean {
  const { restoreFrom, external } = spec.database ?? {};
  return !(
    status?.firstRunningTime ??
    status?.database?.hasServed ??
    status?.helmReleaseName ??
    restoreFrom ??
    external ??
    spec.adopt
  );
}

function observe(
  { instance }: InstanceContext,
  { state }: Project,
  known: MigrationsStatus,
  artifact: Artifact,
): Request['observed'] {
  const request = instance.metadata.annotations?.[reconcileNowAnnotation]?.slice(0, 200);
  const restore = state.lastRestore?.phase === 'Completed' ? state.lastRestore.id : known.observed?.restore;
  const { path, includeAll } = instance.spec.migrations ?? {};
  const inputs = JSON.stringify([artifact.digest, artifact.revision, path, includeAll, request, restore]);
  return { inputs: hash('sha256', inputs).slice(0, 16), request, restore };
}

function findingOf({ phase, reason = '', message = '', warnings = [] }: MigrationsStatus): Omit<Finding, 'type'> {
  const others = warnings.filter((warning) => warning.reason !== reason).map((warning) => warning.message);
  return { status: phase === 'Applied', reason, message: [message, ...others].join(' ') };
}

/** Keeps an instance's database and functions up with its `migrations`. */
export class Migrator {
  readonly #attempts: Attempts;
  readonly #sources: WatchedSources;
  readonly #proxy: ProxySettings;

  constructor(manager: Manager, proxy: ProxySettings, wake: (instance: ObjectRef) => void) {
    this.#attempts = new Attempts(manager, wake);
    this.#sources = new WatchedSources(manager);
    this.#proxy = proxy;
  }

  /** Cuts off what is running, which rolls its file back. */
  cancel({ metadata: { uid } }: SupabaseInstance): void {
    this.#attempts.cancel(uid);
  }

  /** Puts the last attempt on record. It comes before rendering, since it may bring other functions. */
  async record(context: InstanceContext): Promise<void> {
    const { instance, run } = context;
    if (!instance.spec.migrations) {
      this.cancel(instance);
      run.status.migrations = undefined;
      run.dropConditions('Migrated', 'HistoryMatches');
      return;
    }
    if (!run.status.migrations)
      await run.checkpoint('BeginMigrations', { migrations: { seed: isNew(instance) ? 'Pending' : 'None' } });
    await this.#takeResult(context);
    // A child that a run does not apply is pruned.
    for (const name of run.status.migrations?.functionSecrets ?? []) {
      const own = metadata(namesOf(instance.spec), name);
      const { data } = run.child(kinds.Secret, own) ?? {};
      if (data) await run.applyOnce(kinds.Secret, { metadata: own, data });
    }
  }

  /**
   * Begins an attempt if one is due, and reports. A failure is no failure of the instance, which goes on serving. So this
   * returns only a wait, and only for a new instance: whoever waits for that expects to find its tables.
   */
  async follow(context: InstanceContext, project: Project, canRun: boolean): Promise<Outcome | undefined> {
    const { instance, run } = context;
    const [spec, known] = [instance.spec.migrations, run.status.migrations];
    if (!spec || !known) return undefined;
    const finding = await this.#advance(context, project, { spec, known, canRun });
    run.condition({ type: 'Migrated', ...finding });
    const [warning] = known.warnings ?? [];
    if (warning) run.condition({ type: 'HistoryMatches', status: false, ...warning });
    else run.dropConditions('HistoryMatches');
    const isUnderWay = finding.reason === 'Migrating' || finding.reason === 'Retrying';
    return isUnderWay && run.status.firstRunningTime === undefined
      ? wait(finding.reason, finding.message ?? '')
      : undefined;
  }

  async #takeResult({ instance, run }: InstanceContext): Promise<void> {
    const { request, result } = this.#attempts.last(instance.metadata.uid) ?? {};
    if (!result) return;
    // Another replica may have had the instance meanwhile, and got further.
    if (sameJson(request?.known, run.status.migrations)) {
      try {
        for (const { name, bytes } of result.parts) {
          const data = { [functionsPartKey]: bytes.toString('base64') };
          await run.apply(kinds.Secret, { metadata: metadata(namesOf(instance.spec), name), data });
        }
      } catch (error) {
        this.#attempts.settle(instance, error);
        return;
      }
      const { phase, reason = '', message = '', latest } = result.status;
      const isNews = message !== request?.known.message || latest !== request.known.latest;
      if (!sameJson(result.status, run.status.migrations))
        await run.checkpoint('RecordMigrations', { migrations: result.status });
      if (isNews) run.event({ type: phase === 'Applied' ? 'Normal' : 'Warning', reason, message });
    }
    this.#attempts.settle(instance);
  }

  async #findArtifact({ instance, run }: InstanceContext, { sourceRef }: Migrations): Promise<Artifact | Outcome> {
    const { kind, name, namespace = namesOf(instance.spec).namespace } = sourceRef;
    const source = await this.#sources.read(run, fluxKinds[kind], { namespace, name });
    if (isOutcome(source)) return source;
    const cause = findCondition(source, 'Ready')?.message ?? '';
    return (
      source.status?.artifact ??
      sourcePending(`the ${kind} ${keyOf(source.metadata)} has no artifact yet. ${cause}`.trim())
    );
  }

  async #advance(
    context: InstanceContext,
    project: Project,
    { spec, known, canRun }: { spec: Migrations; known: MigrationsStatus; canRun: boolean },
  ): Promise<Omit<Finding, 'type'>> {
    const { instance, run } = context;
    const { names, database, keys } = project;
    const artifact = await this.#findArtifact(context, spec).catch((error: unknown) => sourcePending(messageOf(error)));
    if (isOutcome(artifact)) return { status: false, reason: artifact.reason, message: artifact.message };

    const observed = observe(context, project, known, artifact);
    const isCurrent = known.observed?.inputs === observed.inputs;
    const hasFunctions = (known.functionSecrets ?? []).every((name) => run.child(kinds.Secret, metadata(names, name)));
    const isSettled = isCurrent && known.phase === 'Applied' && !known.warnings && hasFunctions;
    if (canRun && !isSettled) {
      const login = { ...database, password: keys['postgres-password'], ca: databaseCa(project) };
      this.#attempts.begin(instance, { spec, artifact, known, observed, names, login, proxy: this.#proxy });
    }
    if (isCurrent) return findingOf(known);
    if (!canRun)
      return {
        status: false,
        reason: 'AwaitingDatabase',
        message: 'Migrations wait for the database, Auth and Storage.',
      };
    const last = this.#attempts.last(instance.metadata.uid);
    const error = last?.request.observed.inputs === observed.inputs ? last.error : undefined;
    return { status: false, ...(error ?? { reason: 'Migrating', message: `Applying ${artifact.revision}.` }) };
  }
}
