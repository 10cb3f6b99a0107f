// From a pass's results to its status and outcome. Every list is capped, so that status fits etcd at any number of keys.
import { deferred, done, retry, sameJson, stalled, wait, type Outcome } from '@trimtab/reconcile-kit';
import type { Status } from '../api/config.ts';
import { counted, describeFailure } from '../plan/plan.ts';
import { type Failure, type Plan, type Wanted } from '../plan/wanted.ts';
import { listedName, type Results } from './results.ts';
import { msUntilCheck } from './drift-checks.ts';
import type { SyncPass } from './memory.ts';
import type { Progress } from './sync-plan.ts';

const maxFindings = 50;
const maxListedKeys = 500;
const maxListedBytes = 100_000;
const longestText = 500;

interface Tally {
  readonly synced: number;
  readonly unknown: number;
  readonly drifted: string[];
  readonly failures: Failure[];
  readonly mayPass: boolean;
}

function tally({ config: { spec }, memory: { results } }: SyncPass, plan: Plan, progress: Progress): Tally {
  const counts = { synced: 0, unknown: 0, mayPass: progress.pruneFailures.length > 0 };
  const drifted: string[] = [];
  const failures = [...plan.failures, ...progress.pruneFailures];
  for (const wanted of plan.wanted) {
    const { name, file, line } = wanted;
    const result = results.resultOf(wanted);
    if (result === undefined) {
      counts.unknown += 1;
    } else if (result.state === 'failed') {
      failures.push({ name, file, line, message: result.message });
      counts.mayPass ||= result.transient;
    } else if (result.state === 'different' && spec.diffDiscovery) {
      drifted.push(name);
      failures.push({ name, file, line, message: 'differs in the store, and spec.triggerUpdate is false' });
    } else if (!wanted.disabled) {
      counts.synced += 1;
    }
  }
  return { ...counts, drifted, failures };
}

function cut<Text extends string | undefined>(text: Text): Text {
  return text?.slice(0, longestText).toWellFormed() as Text;
}

function capped(findings: readonly Failure[]): Failure[] | undefined {
  if (findings.length === 0) return undefined;
  return findings
    .slice(0, maxFindings)
    .map(({ name, file, line, message }) => ({ name: cut(name), file: cut(file), line, message: cut(message) }));
}

function listKeys(keys: readonly Wanted[], results: Results): Status['sync'] {
  const listed = { secrets: new Map<string, object>(), properties: new Map<string, object>() };
  let [count, bytes] = [0, 0];
  for (const wanted of keys.toSorted((left, right) => (left.name < right.name ? -1 : 1))) {
    bytes += Buffer.byteLength(listedName(wanted));
    if (count === maxListedKeys || bytes > maxListedBytes) break;
    const state = results.resultOf(wanted)?.state;
    const updateCount = results.updateCountOf(wanted);
    const exists = state === 'different' || (!wanted.disabled && (state === 'in-sync' || updateCount > 0));
    listed[wanted.group].set(listedName(wanted), { exists, updateCount });
    count += 1;
  }
  const { secrets, properties } = listed;
  const omitted = keys.length > count ? keys.length - count : undefined;
  return {
    secrets: Object.fromEntries(secrets),
    properties: Object.fromEntries(properties),
    omitted,
  } as Status['sync'];
}

function andMore(findings: readonly Failure[]): string {
  const shown = findings.slice(0, 3).map(describeFailure).join('; ');
  return findings.length > 3 ? `${shown}; and ${findings.length - 3} more` : shown;
}

export function report(pass: SyncPass, plan: Plan, progress: Progress, mayFilesPass = false): Outcome {
  const { run } = pass;
  const { results } = pass.memory;
  const { synced, unknown, drifted, failures, mayPass } = tally(pass, plan, progress);
  const { status } = run;
  const soon = { recheckAfterMs: progress.pausedMs ?? 0 };
  const isOnlyConfirming = results.isUnchangedSinceReady && unknown > 0 && failures.length === 0;
  // After a restart, checking a large store anew is no news.
  if (isOnlyConfirming && progress.outage === undefined) return deferred(soon);

  const warnings = capped(plan.warnings);
  if (warnings && !sameJson(warnings, status.warnings)) {
    run.event({ type: 'Warning', reason: 'CheckTheSource', message: andMore(plan.warnings) });
  }
  status.sourceRevision = results.revision;
  status.secretsSynced = synced;
  status.sync = listKeys(plan.wanted, results);
  status.failures = capped(failures);
  status.failureCount = failures.length || undefined;
  status.warnings = warnings;
  status.warningCount = plan.warnings.length || undefined;
  status.drifted = drifted.length > 0 ? drifted.slice(0, maxFindings) : undefined;

  const recheckAfterMs = progress.pausedMs ?? msUntilCheck(pass);
  const summary = `${counted(synced, 'secret')} in sync`;
  if (progress.outage !== undefined) return retry('StoreUnavailable', progress.outage);
  if (unknown > 0) return wait('ReconciliationInProgress', `${summary}, ${unknown} to go`, soon);
  if (failures.length > 0) {
    const message = `${summary}, ${counted(failures.length, 'failure')}: ${andMore(failures)}`;
    return mayPass || mayFilesPass
      ? retry('ReconciliationFailed', message)
      : stalled('ReconciliationFailed', message, { recheckAfterMs });
  }
  const note =
    plan.wanted.length === 0 ? `: ${andMore(plan.warnings)}` : `, ${counted(plan.warnings.length, 'warning')}`;
  return done({ reason: 'ReconciliationSucceeded', message: warnings ? summary + note : summary, recheckAfterMs });
}

export function phaseOf({ type, reason }: Outcome, { secretsSynced = 0 }: Status): string {
  if (type === 'done') return 'Ready';
  if (type === 'suspended') return 'Suspended';
  if (type === 'wait') return reason === 'ReconciliationInProgress' ? 'Updating' : 'Pending';
  if (reason === 'ReconciliationFailed' && secretsSynced > 0) return 'PartialFailure';
  return type === 'retry' ? 'Retrying' : 'Failed';
}
