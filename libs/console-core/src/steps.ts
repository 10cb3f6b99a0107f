import type { Project } from './projects.ts';
import { conditionOf, readinessOf, type Condition } from './readiness.ts';

export interface Step {
  title: string;
  isDone: boolean;
  /** What it waits for. Empty once it is done, and before it has begun. */
  message: string;
}

const services = ['Gateway', 'Auth', 'Rest', 'Realtime', 'Storage', 'Meta', 'Studio', 'Functions', 'Pooler'];

function stepOf(title: string, conditions: readonly (Condition | undefined)[]): Step {
  const known = conditions.filter((condition) => condition !== undefined);
  const waiting = known.find(({ status }) => status !== 'True');
  return { title, isDone: known.length > 0 && !waiting, message: waiting?.message ?? '' };
}

/** How far a project has come, in the order in which the operator builds it. A service that is off has no condition. */
export function stepsOf(project: Project): Step[] {
  const step = (title: string, ...types: string[]): Step =>
    stepOf(
      title,
      types.map((type) => conditionOf(project, type)),
    );
  const steps = [
    step('Namespace', 'NamespaceReady'),
    step('Keys', 'SecretsReady'),
    step('Database', 'DatabaseReady'),
    step('Services', ...services.map((service) => `${service}Ready`)),
    ...(project.spec.migrations ? [step('Migrations', 'Migrated')] : []),
  ];
  const { state, message } = readinessOf(project);
  const isSaid = state === 'Ready' || steps.some((each) => each.message !== '');
  return [...steps, { title: 'Ready', isDone: state === 'Ready', message: isSaid ? '' : message }];
}
