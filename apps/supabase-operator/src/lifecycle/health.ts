import type { ComponentName } from '../api/components.ts';
import type { Health } from '../api/health.ts';
import { noEvents, explained, workloadHealth, type Cause } from '../health/workloads.ts';
import { isMissing, referencesOf } from '../operator/references.ts';
import { componentLabel } from '../stack/layout.ts';
import type { LiveStack, Pod } from '../stack/objects.ts';
import type { Project } from '../stack/project.ts';
import type { AppliedProject } from './apply-project.ts';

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

/** The health of each part, the database first. */
export function assessHealth(
  project: Project,
  { live, database }: Pick<AppliedProject, 'live' | 'database'>,
  pods: Pod[],
  causeOf = noEvents,
): Health[] {
  const ofPart = <T extends Labelled>(all: T[], workload: Labelled): T[] =>
    all.filter((object) => componentOf(object) === componentOf(workload));
  const own = [
    ...live.Job.map((job) => ({
      ...explained(completion(job), job, { pods: ofPart(pods, job), claims: [], causeOf }),
      component: componentOf(job),
    })),
    ...live.Deployment.map((workload) => ({
      ...workloadHealth(workload, ofPart(pods, workload), ofPart(live.PersistentVolumeClaim, workload), causeOf),
      component: componentOf(workload),
    })),
  ];
  return [...database.health, ...own]
    .map((part) => ({
      ...part,
      ...missingReference(project, part.component === 'replicas' ? 'database' : part.component),
    }))
    .toSorted((one, other) => Number(other.component === 'database') - Number(one.component === 'database'));
}
