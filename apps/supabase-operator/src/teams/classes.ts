import { hash } from 'node:crypto';
import {
  done,
  mergeOutcomes,
  parseQuantity,
  sizeProblem,
  stalled,
  wait,
  type Manager,
  type Outcome,
  type Quantity,
  type Run,
} from '@trimtab/reconcile-kit';
import { SupabaseClass, type ClassSpec } from '../api/supabase-class.ts';
import type { OperatorContext } from '../operator/context.ts';
import { referencesIn } from './references.ts';

/** On the class that comes from the setting: a digest of that setting. */
const shippedAnnotation = 'supacontrol.io/from-setting';

/** A limit of `512m` is half a byte, and every project would get it. */
export function limitProblem({ limits: { memory, volumeSize, cpu } = {} }: ClassSpec): string | undefined {
  const zero = (amount: Quantity | undefined): string | undefined =>
    parseQuantity(amount) === 0n ? 'must be more than 0' : undefined;
  const problems = {
    memory: memory !== undefined && (zero(memory) ?? sizeProblem('memory', memory)),
    volumeSize: volumeSize !== undefined && sizeProblem('volume', volumeSize),
    cpu: zero(cpu),
  };
  return Object.entries(problems).flatMap(([field, problem]) => (problem ? `spec.limits.${field}: ${problem}` : []))[0];
}

/** Tells the administrator of a mistake before a team meets it. */
export async function checkClass(
  { spec }: SupabaseClass,
  run: Run<SupabaseClass>,
  operator: OperatorContext,
): Promise<Outcome> {
  const problem = limitProblem(spec);
  if (problem !== undefined) return stalled('InvalidSpec', problem);
  const lacks: Outcome[] = [];
  for (const { kind, name, key } of referencesIn(spec.instance)) {
    const content = await operator.references.read(run, operator.namespace, { kind, name });
    if (content && (key === undefined || Object.hasOwn(content, key))) continue;
    const detail = key === undefined ? '' : ` with the key ${key}`;
    lacks.push(wait('ReferenceNotFound', `It needs the ${kind} ${operator.namespace}/${name}${detail}.`));
  }
  const message = spec.namespaceSelector ? '' : 'It has no namespaceSelector, so no namespace may use it.';
  return mergeOutcomes(...lacks, done({ message }));
}

/**
 * Keeps the class `default` as the setting gives it. Helm cannot make it, because a release cannot hold both a CRD and an
 * object of that kind. A class of that name that someone else made is left alone.
 */
export async function shipDefaultClass(
  { client }: Manager,
  spec: ClassSpec | undefined,
  signal: AbortSignal,
): Promise<void> {
  const [kube, ref] = [client.with({ signal }), { name: 'default' }];
  const live = await kube.find(SupabaseClass, ref);
  const shipped = live?.metadata.annotations?.[shippedAnnotation];
  if (live && shipped === undefined) return;
  if (!spec) {
    if (live) await kube.delete(SupabaseClass, ref, { uid: live.metadata.uid });
    return;
  }
  const digest = hash('sha256', JSON.stringify(spec)).slice(0, 16);
  if (shipped !== digest)
    await kube.apply(SupabaseClass, { metadata: { ...ref, annotations: { [shippedAnnotation]: digest } }, spec });
}
