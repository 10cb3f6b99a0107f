import type { ComponentName } from '../api/components.ts';
import { noEvents, refusedPod, rollout, whyNotReady, type Cause, type Health } from '../health/workloads.ts';
import { isMissing, referencesOf } from '../operator/references.ts';
import { componentLabel } from '../stack/layout.ts';
import { memberLabel } from '../stack/member-names.ts';
import type { LiveStack, Pod } from '../stack/objects.ts';
import type { Project } from '../stack/project.ts';

function completion({ metadata, status }: LiveStack['Job'][number]): Cause {
  return status?.succeeded
    ? { state: 'ready', reason: 'Bootstrapped', message: 'the external database was prepared' }
    : {
        state: 'starting',
        reason: 'Bootstrapping',
        message: `Job ${metadata.name} is preparing the external database`,
      };
}

function missingReference(project: Project, component: ComponentName): Cause | undefined {
  const needed = [component, ...(component === 'storage' ? (['imgproxy'] as const) : [])];
  const missing = needed
    .flatMap((name) => referencesOf(project.components, name))
    .find((reference) => isMissing(project.referenced, reference));
  if (!missing) return undefined;
  const key = missing.key === undefined ? '' : ` with the key ${missing.key}`;
  const message = `it needs ${missing.kind} ${project.names.namespace}/${missing.name}${key}`;
  return { state: 'starting', reason: 'ReferenceNotFound', message };
}

type Labelled = Pick<Pod, 'metadata'>;

const componentOf = ({ metadata }: Labelled): ComponentName => metadata.labels?.[componentLabel] as ComponentName;
const memberOf = ({ metadata }: Labelled): string | undefined => metadata.labels?.[memberLabel];

/** The health of each workload, the database first. */
export function assessHealth(project: Project, live: LiveStack, pods: Pod[], causeOf = noEvents): Health[] {
  const progress = [
    ...live.Job.map((job) => [job, completion(job)] as const),
    ...[...live.StatefulSet, ...live.Deployment].map((workload) => [workload, rollout(workload)] as const),
  ];
  const health = progress.map(([workload, cause]): Health => {
    const isPart = (object: Labelled): boolean =>
      componentOf(object) === componentOf(workload) &&
      memberOf(object) === memberOf(workload) &&
      !object.metadata.deletionTimestamp;
    const own = pods.filter(isPart);
    const obstacle =
      cause.state === 'starting'
        ? (refusedPod(workload, own, causeOf) ?? whyNotReady(own, live.PersistentVolumeClaim.filter(isPart), causeOf))
        : undefined;
    const found = missingReference(project, componentOf(workload)) ?? obstacle ?? cause;
    const member = memberOf(workload) === undefined ? undefined : Number(memberOf(workload));
    if (member === undefined || member === project.state.primary)
      return { ...found, component: componentOf(workload), member };
    return { ...found, component: 'replicas', member, message: `${workload.metadata.name}: ${found.message}` };
  });
  return health.toSorted((one, other) => Number(other.component === 'database') - Number(one.component === 'database'));
}
