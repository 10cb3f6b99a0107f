import { conditionOf, readinessOf, type Resource } from './readiness.ts';

const askForRoom = 'Ask for less CPU or memory, or ask an administrator for room on a node.';
const readLogs = "Read the service's logs. Its last lines usually name the cause.";

/** For the reasons whose message quotes Kubernetes or a server. The controllers' own messages say what to do. */
const byReason = new Map(
  Object.entries({
    ClaimUnbound: 'Ask an administrator whether the storage class can provision a volume of this size.',
    ContainerCannotStart: readLogs,
    CrashLoop: readLogs,
    DataLost: 'Switch over to a replica, or restore the project.',
    ImagePullFailed: "Ask an administrator to check the image's name and the cluster's access to its registry.",
    LimitExceeded: 'Stay within the limit that the message names, or ask an administrator to raise it.',
    MigrationFailed: 'Push a correction of the file. The project goes on serving meanwhile.',
    PodsRefused: "Ask an administrator to check the namespace's quota and its Pod Security level.",
    ReconciliationFailed: 'Correct the files and keys that are listed as failures, or the access to the store.',
    ReferenceNotFound: 'Create the Secret or ConfigMap that the message names.',
    Unschedulable: askForRoom,
  }),
);

/** What to do about an object that is not ready. */
export function nextStepFor(object: Resource): string {
  const { state, reason } = readinessOf(object);
  const known = byReason.get(reason ?? '');
  if (known) return known;
  if (state === 'Deleting') return 'Wait. Its controller cleans up first.';
  if (reason === undefined) return "Wait a moment. If this stays, ask an administrator to check the controller's pods.";
  if (state !== 'Failing') return 'Wait. This goes on by itself.';
  if (/(Backup|Restore|SignalProcessing)$/.test(object.kind) && object.status?.phase === 'Failed')
    return 'It does not run again. Mend the cause, start another, and delete this one.';
  return conditionOf(object, 'Stalled')
    ? 'Change what the message names. Trying again cannot help.'
    : 'Mend what the message names. It is tried again by itself.';
}
