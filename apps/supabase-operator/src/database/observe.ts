import { messageOf, type Run } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import type { DatabaseState } from '../api/database-state.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { readLog } from '../health/pod-log.ts';
import { componentLabel } from '../stack/layout.ts';
import { memberImage, memberLabel, roleLabel } from '../stack/member-names.ts';
import type { Pod } from '../stack/objects.ts';
import { dataLostExitCode, sidecarName } from './member-scripts.ts';
import { imageAnnotation, roleOf } from './members.ts';

const reportSchema = z
  .object({
    systemIdentifier: z.string().regex(/^-?\d+$/, 'must be a whole number'),
    version: z.string().max(32),
    streaming: z.boolean(),
    ahead: z.boolean(),
    /** In the WAL: how far a replica has received it, or where a fenced member's last checkpoint starts. */
    position: z.string().nullable(),
    sizeBytes: z.number().nullable(),
    walBytes: z.number().nullable(),
    lagBytes: z.record(z.string(), z.number().nullable()).nullable(),
    ended: z.enum(['clean', 'unclean', 'lost']),
  })
  .partial();

type Report = z.infer<typeof reportSchema>;

export interface MemberView {
  /** Its pod has the role and image that the state gives it. Every earlier one has then ended. */
  isCurrent: boolean;
  ready: boolean;
  readyForMs: number;
  dataLost: boolean;
  report: Report | undefined;
}

export type MemberViews = ReadonlyMap<number, MemberView>;

/** A report that cannot be read is no report, on which no step is ever taken. */
async function lastReport(run: Run<SupabaseInstance>, pod: Pod, container: string): Promise<Report | undefined> {
  try {
    return reportSchema.parse(JSON.parse(await readLog(run, pod, container, 1)));
  } catch (error) {
    run.log.debug({ pod: pod.metadata.name, cause: messageOf(error) }, 'a member gave no report');
    return undefined;
  }
}

function refusedItsData({ status }: Pod): boolean {
  const { started, state, lastState } = status?.containerStatuses?.find(({ name }) => name === 'database') ?? {};
  return !started && (state?.terminated ?? lastState?.terminated)?.exitCode === dataLostExitCode;
}

function podsOfMember(pods: Pod[], member: number): Pod[] {
  return pods.filter(
    ({ metadata: { labels = {} } }) => labels[componentLabel] === 'database' && labels[memberLabel] === String(member),
  );
}

export async function observeMembers(
  run: Run<SupabaseInstance>,
  state: DatabaseState,
  { pods, isClaimLost }: { pods: Pod[]; isClaimLost: boolean },
): Promise<MemberViews> {
  const view = async (member: number): Promise<[number, MemberView]> => {
    const [role, own] = [roleOf(state, member), podsOfMember(pods, member)];
    const pod = own.find(
      ({ metadata: { labels, annotations, deletionTimestamp } }) =>
        !deletionTimestamp &&
        labels?.[roleLabel] === role &&
        annotations?.[imageAnnotation] === memberImage(state, member),
    );
    const since = pod?.status?.conditions?.find(
      ({ type, status }) => type === 'Ready' && status === 'True',
    )?.lastTransitionTime;
    const reports = pod && since !== undefined && role !== 'restoring';
    const report = reports ? await lastReport(run, pod, role === 'fenced' ? 'database' : sidecarName) : undefined;
    const { systemIdentifier: ours } = state;
    const signs = [pod && refusedItsData(pod), report?.ended === 'lost', (report?.systemIdentifier ?? ours) !== ours];
    const dataLost = member === state.primary && (isClaimLost || (ours !== undefined && signs.some(Boolean)));
    const readyForMs = since === undefined ? 0 : Date.now() - Date.parse(since);
    return [
      member,
      { isCurrent: pod !== undefined, ready: since !== undefined && !dataLost, readyForMs, dataLost, report },
    ];
  };
  return new Map(await Promise.all(state.memberNumbers.map(view)));
}
