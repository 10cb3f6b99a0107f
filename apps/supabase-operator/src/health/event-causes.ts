import { kinds, messageOf, type KubeObject, type ObjectOf, type Run } from '@trimtab/reconcile-kit';

type Event = ObjectOf<typeof kinds.Event>;

/** What an object's Events give as the reason that it does not start. */
export type CauseOf = (object: KubeObject) => string | undefined;

/** The Events that are quoted. Those of probes and hooks are not among them, because they hold a container's output. */
const failures = [
  'ProvisioningFailed',
  'FailedBinding',
  'VolumeMismatch',
  'FailedCreate',
  'FailedAttachVolume',
  'FailedMount',
  'FailedCreatePodSandBox',
  'NetworkNotReady',
];

/** A provisioner that is not installed causes no failure, and only this Event names it. */
const awaitingProvisioner = 'ExternalProvisioning';

/** Most objects start within this time, and their Events are then never read. */
const patienceMs = 3000;
const youngMs = 60_000;

/** What differs between two attempts that fail alike. Left in, it would have status written after each attempt. */
const passingDetails = [
  /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{32,}/gi,
  /\d{4}-\d\d-\d\dT[\d:.]+Z?/g,
  /(?<=:)\d+(?=->)/g,
  /(?<=\w\?)[^\s"]+/g,
];

const isFailure = ({ reason = '', message = '' }: Event): boolean =>
  failures.includes(reason) || (reason === 'Failed' && message.startsWith('Failed to pull image'));

/** The failure that began last. The one that was repeated last would alternate between two that go on. */
export function causeIn(events: Event[]): string | undefined {
  const beginning = ({ metadata }: Event): string => `${metadata.creationTimestamp} ${metadata.name}`;
  const inOrder = events.toSorted((one, other) => beginning(one).localeCompare(beginning(other)));
  const telling = inOrder.findLast(isFailure) ?? inOrder.findLast(({ reason }) => reason === awaitingProvisioner);
  const message = telling?.message?.replace('(combined from similar events): ', '');
  return message && passingDetails.reduce((text, detail) => text.replace(detail, '…'), message).slice(0, 500);
}

/**
 * Makes an assessment that may ask for causes, all in one namespace. Events are many and are not cached, so they are
 * listed only if it does ask. They wake no one either, so `recheckAfterMs` says when new ones are likely to be there.
 */
export async function withEventCauses<T>(
  run: Pick<Run<KubeObject>, 'client' | 'log' | 'now'>,
  assess: (causeOf: CauseOf) => T,
): Promise<{ assessment: T; recheckAfterMs: number }> {
  const suspects: KubeObject[] = [];
  const unexplained = assess((object) => void suspects.push(object));
  const ageOf = ({ metadata }: KubeObject): number => run.now().getTime() - Date.parse(metadata.creationTimestamp);
  const recheckAfterMs = suspects.some((object) => ageOf(object) < youngMs) ? patienceMs : Infinity;
  const overdue = suspects.find((object) => ageOf(object) >= patienceMs);
  if (!overdue) return { assessment: unexplained, recheckAfterMs };

  const events = await run.client
    .list(kinds.Event, { namespace: overdue.metadata.namespace })
    .catch((error: unknown) => {
      // They only explain. RBAC permissions that were written for version 0.1.0 do not allow listing them.
      run.log.warn({ cause: messageOf(error) }, 'cannot list Events');
      return [];
    });
  const eventsOf = Map.groupBy(events, ({ involvedObject }) => involvedObject.uid);
  return { assessment: assess(({ metadata }) => causeIn(eventsOf.get(metadata.uid) ?? [])), recheckAfterMs };
}
