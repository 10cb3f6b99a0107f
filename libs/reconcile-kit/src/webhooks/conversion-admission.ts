// The admission webhooks that come with a resource's versions. The API server validates an object only in the version
// in which it is written, and knows nothing of the annotations that carry the other versions' fields.
import { messageOf } from '../client/errors.ts';
import { sameJson } from '../resources/json.ts';
import { parseSpec } from '../resources/parse-spec.ts';
import { holdsLoss, parseLoss } from '../versions/annotations.ts';
import { convertOrThrow } from '../versions/convert.ts';
import { resourcesOf, type AnyVersions } from '../versions/define-versions.ts';
import type { AdmissionWebhook, Submitted } from './admission-review.ts';
import type { AdmissionRequest } from './hooks.ts';

function statusAnnotations(object: Submitted | undefined, isWanted: boolean): Record<string, string> {
  const annotations = Object.entries(object?.metadata.annotations ?? {});
  return Object.fromEntries(annotations.filter(([key]) => holdsLoss(key, 'status') === isWanted));
}

/** A write to the object cannot change its status, so it must not change the part that travels in annotations either. */
function keepStatus(object: Submitted, { old }: AdmissionRequest<Submitted>): void {
  if (sameJson(statusAnnotations(object, true), statusAnnotations(old, true))) return;
  object.metadata.annotations = { ...statusAnnotations(object, false), ...statusAnnotations(old, true) };
}

function problemOf(versions: AnyVersions, submitted: Submitted): string | undefined {
  const { hub } = versions;
  const object = { ...submitted, status: undefined };
  const annotations = Object.entries(object.metadata.annotations ?? {});
  const [damaged] = annotations.find(([key, text]) => holdsLoss(key, 'spec') && !parseLoss(text)) ?? [];
  if (damaged) return `the annotation ${damaged} holds a field of another version, and must not be edited`;
  try {
    for (const { apiVersion } of resourcesOf(versions)) convertOrThrow(versions, object, apiVersion);
  } catch (error) {
    return messageOf(error);
  }
  if (object.apiVersion === hub.apiVersion) return undefined;
  const { problem } = parseSpec(hub, convertOrThrow(versions, object, hub.apiVersion));
  return problem && `in ${hub.version}, which the operator reads, this is not valid: ${problem}`;
}

/** Both are passed over while no replica answers, so that the storage version can be written without the operator. */
export function conversionAdmission(versions: AnyVersions): AdmissionWebhook[] {
  const { hub, spokes } = versions;
  const common = {
    kinds: [hub, ...spokes.map(({ resource }) => resource)],
    operations: ['CREATE', 'UPDATE'],
    failurePolicy: 'Ignore',
  } satisfies Partial<AdmissionWebhook>;
  const refuseUnconvertible: AdmissionWebhook['review'] = (object, { old, refuse }) => {
    const problem = problemOf(versions, object);
    // An object that has the problem already can still be labelled, or corrected in steps.
    if (problem !== undefined && (old === undefined || problem !== problemOf(versions, old))) refuse(problem, 'spec');
  };
  return [
    { ...common, type: 'mutating', purpose: 'keep-status', review: keepStatus },
    { ...common, type: 'validating', purpose: 'check-conversion', review: refuseUnconvertible },
  ];
}
