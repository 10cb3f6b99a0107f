import { kinds, sameJson } from '@trimtab/reconcile-kit';
import { databaseStateSchema, type DatabaseState } from '../api/database-state.ts';
import { SupabaseDatabase } from '../api/supabase-database.ts';
import { memberConditions } from '../members/conditions.ts';
import type { InstanceContext } from '../operator/context.ts';
import { mayTakeData } from '../operator/ownership.ts';
import { namesOf, type Names } from '../stack/layout.ts';
import { metadata } from '../stack/network.ts';
import { eventsFor } from './events.ts';
import { replicationConditions } from './member-status.ts';

const copyOf = (names: Names): ReturnType<typeof metadata> => metadata(names, names.of('database-state'));

export function databaseOf({ instance, run }: InstanceContext): SupabaseDatabase | undefined {
  return run.child(SupabaseDatabase, { name: instance.metadata.name });
}

/** Puts the state in the instance's status, beside what only the instance knows, and sends the Events of the step. */
export async function noteState({ instance, run }: InstanceContext, state: DatabaseState): Promise<void> {
  const { database: shown } = run.status;
  const before = shown && databaseStateSchema.parse(shown);
  const own = Object.entries(shown ?? {}).filter(([field]) => !(field in databaseStateSchema.shape));
  const fields = { database: { ...Object.fromEntries(own), ...state }, chartVersion: state.chartVersion };
  const events = sameJson(before, state) ? [] : eventsFor(namesOf(instance.spec), before, state);
  // The write fails on an outdated instance, so no Event is sent twice.
  if (events.length > 0 || before?.engine !== state.engine) await run.checkpoint('NoteDatabaseState', fields);
  else Object.assign(run.status, fields);
  for (const event of events) run.event(event);
}

/**
 * Copies what the SupabaseDatabase says to the instance. It comes first in a run, so that an instance which gets no
 * further still shows a failover.
 */
export async function mirrorDatabase(context: InstanceContext): Promise<void> {
  const { run } = context;
  const { state: own, fallback, phase, members, conditions = [] } = databaseOf(context)?.status ?? {};
  const state = fallback?.state ?? own;
  if (!state || !phase) return;
  const { systemIdentifier, hasServed } = run.status.database ?? {};
  await noteState(context, {
    systemIdentifier,
    hasServed,
    ...state,
    promoting: phase.name === 'SwitchingOver' ? phase.to : undefined,
    closing: context.instance.metadata.deletionTimestamp ? true : undefined,
  });
  run.status.database &&= { ...run.status.database, phase: phase.name, members };
  for (const type of [...replicationConditions, ...memberConditions]) {
    const found = conditions.find((condition) => condition.type === type);
    if (!found) run.dropConditions(type);
    else
      run.condition({
        type,
        reason: found.reason ?? '',
        message: found.message,
        status: found.status === 'Unknown' ? 'Unknown' : found.status === 'True',
      });
  }
}

/**
 * The state is in status. A copy lies with the data, for when the instance is made again: after `Retain`, or by a tool
 * that restores objects without their status.
 */
export async function recallState({ instance: { spec }, run }: InstanceContext): Promise<DatabaseState | undefined> {
  if (run.status.database) return databaseStateSchema.parse(run.status.database);
  const ref = copyOf(namesOf(spec));
  const copy = run.child(kinds.ConfigMap, ref) ?? (spec.adopt && (await run.client.find(kinds.ConfigMap, ref)));
  return copy && databaseStateSchema.parse(JSON.parse(copy.data?.state ?? ''));
}

export async function copyState({ instance, run }: InstanceContext, state: DatabaseState): Promise<void> {
  const names = namesOf(instance.spec);
  const copy = { metadata: copyOf(names), data: { state: JSON.stringify(databaseStateSchema.parse(state)) } };
  await run.apply(kinds.ConfigMap, copy, { retain: true, adopt: mayTakeData(instance, names) });
}
