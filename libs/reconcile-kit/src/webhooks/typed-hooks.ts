// Puts a resource's zod schema between the API server and a user's hooks.
import { z } from 'zod';
import { conversionFailure } from '../resources/conversion-failure.ts';
import { isResourceDefinition } from '../resources/define-resource.ts';
import { sameJson } from '../resources/json.ts';
import type { Kind } from '../resources/kind.ts';
import type { KubeObject } from '../resources/objects.ts';
import { parseSpec } from '../resources/parse-spec.ts';
import type { LabelSelector } from '../resources/selectors.ts';
import type { AdmissionWebhook, Submitted } from './admission-review.ts';
import { isExemptUpdate } from './exemption.ts';
import type { AdmissionHooks, AdmissionRequest, Draft } from './hooks.ts';

type Review = AdmissionWebhook['review'];

/** An object that is stored already has to be dealt with, even if its spec no longer parses. */
function parsedIfPossible<T extends KubeObject>(kind: Kind<T>, object: Submitted): T {
  return parseSpec(kind, object as T).object ?? (object as T);
}

function typed<T extends KubeObject>(kind: Kind<T>, request: AdmissionRequest<Submitted>): AdmissionRequest<T> {
  return { ...request, old: request.old && parsedIfPossible(kind, request.old) };
}

function issuesOf(kind: Kind, { spec }: Submitted): z.core.$ZodIssue[] {
  return isResourceDefinition(kind) ? (kind.spec.safeParse(spec, { reportInput: true }).error?.issues ?? []) : [];
}

function conversionProblem(kind: Kind, object: Submitted): string | undefined {
  return isResourceDefinition(kind) ? conversionFailure(kind, object)?.message : undefined;
}

function unlessExempt(kind: Kind, review: Review): Review {
  return (object, request) =>
    request.old && isExemptUpdate(parsedIfPossible(kind, object), parsedIfPossible(kind, request.old))
      ? undefined
      : review(object, request);
}

function defaulting<T extends KubeObject>(kind: Kind<T>, hook: NonNullable<AdmissionHooks<T>['setDefaults']>): Review {
  return async (object, request) => {
    // The API server validates only after this, and names a value of the wrong type better than a hook that trips on it.
    if (issuesOf(kind, object).some(({ code, input }) => code === 'invalid_type' && input !== undefined)) return;
    // A spec made of defaults would replace the one that could not be converted.
    if (conversionProblem(kind, object) !== undefined) return;
    const lacksSpec = isResourceDefinition(kind) && object.spec === undefined;
    if (lacksSpec) object.spec = {};
    await hook(object as unknown as Draft<T>, typed(kind, request));
    if (lacksSpec && sameJson(object.spec, {})) object.spec = undefined;
  };
}

function validating<T extends KubeObject>(kind: Kind<T>, hook: NonNullable<AdmissionHooks<T>['validate']>): Review {
  return async (object, request) => {
    const problem = conversionProblem(kind, object);
    if (problem !== undefined) {
      request.refuse(problem, 'spec');
      return;
    }
    const issues = request.old && sameJson(object.spec, request.old.spec) ? [] : issuesOf(kind, object);
    for (const { message, path } of issues) request.refuse(message, z.core.toDotPath(['spec', ...path]));
    if (issues.length === 0) await hook(parsedIfPossible(kind, object), typed(kind, request));
  };
}

function outside(namespaces: string[]): LabelSelector {
  return { matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: namespaces }] };
}

/** One webhook for each hook that is given. */
export function toWebhooks<T extends KubeObject>(
  kind: Kind<T>,
  { setDefaults, validate, validateDeletion, ...options }: AdmissionHooks<T>,
  ownNamespace: string,
): AdmissionWebhook[] {
  const { timeoutSeconds = 1 } = options;
  if (!Number.isInteger(timeoutSeconds) || timeoutSeconds < 1 || timeoutSeconds > 30) {
    throw new Error(`timeoutSeconds must be a whole number from 1 to 30, not ${timeoutSeconds}`);
  }
  const { namespaceSelector = isResourceDefinition(kind) ? {} : outside(['kube-system', ownNamespace]) } = options;
  const webhooks: AdmissionWebhook[] = [];
  const add = (webhook: Pick<AdmissionWebhook, 'type' | 'purpose' | 'operations' | 'review'>): void =>
    void webhooks.push({ ...options, namespaceSelector, kinds: [kind], ...webhook });
  if (setDefaults) {
    const review = unlessExempt(kind, defaulting(kind, setDefaults));
    add({ type: 'mutating', purpose: 'default', operations: ['CREATE', 'UPDATE'], review });
  }
  if (validate) {
    const review = unlessExempt(kind, validating(kind, validate));
    add({ type: 'validating', purpose: 'validate', operations: ['CREATE', 'UPDATE'], review });
  }
  if (validateDeletion) {
    const review: Review = (object, request) => validateDeletion(parsedIfPossible(kind, object), typed(kind, request));
    add({ type: 'validating', purpose: 'validate-deletion', operations: ['DELETE'], review });
  }
  if (webhooks.length === 0) throw new Error(`${kind.kind} needs one of setDefaults, validate and validateDeletion`);
  return webhooks;
}
