// The protocol of an admission webhook: an AdmissionReview comes in, and goes back with a verdict.
import { z } from 'zod';
import type { Manager } from '../manager.ts';
import { isRecord } from '../resources/json.ts';
import type { KindNames } from '../resources/kind.ts';
import { keyOf, type KubeObject } from '../resources/objects.ts';
import type { AdmissionRequest, CallingOptions } from './hooks.ts';
import { jsonPatch } from './json-patch.ts';
import { objectSchema, parseReview } from './review.ts';
import type { Route } from './server.ts';

type Operation = 'CREATE' | 'UPDATE' | 'DELETE';

/** An object as the API server sent it. */
export type Submitted = KubeObject & { spec?: unknown };

export interface AdmissionWebhook extends CallingOptions {
  type: 'mutating' | 'validating';
  /** Tells it from the kind's other webhooks, in its name and its path. */
  purpose: string;
  /** The versions of one kind that it takes. The API server converts any other to one of these. */
  kinds: [KindNames, ...KindNames[]];
  operations: Operation[];
  /** A mutating one changes `object` in place. For a deletion, that is the stored object. */
  review: (object: Submitted, request: AdmissionRequest<Submitted>) => void | Promise<void>;
}

interface Refusal {
  message: string;
  field: string | undefined;
}

/** An object and its old state, each at the API server's own limit of 3 MiB, and room for the rest. */
const mostBytes = 7 * 1024 * 1024;
export const defaultTimeoutSeconds = 10;

const requestSchema = z.object({
  uid: z.string(),
  operation: z.enum(['CREATE', 'UPDATE', 'DELETE']),
  kind: z.object({ group: z.string(), kind: z.string() }),
  object: objectSchema.nullish(),
  oldObject: objectSchema.nullish(),
  userInfo: z.custom<AdmissionRequest<unknown>['user']>(isRecord),
  dryRun: z.boolean().default(false),
});

const reviewSchema = z.object({
  request: requestSchema.refine(({ object, oldObject }) => object ?? oldObject, 'must have an object'),
});

/** Has kubectl print each refusal on a line of its own, as it does those of the CRD's rules. */
function refusalStatus({ operation, kind }: z.infer<typeof requestSchema>, name: string, refusals: Refusal[]): object {
  const message = refusals.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join('; ');
  if (operation === 'DELETE' || refusals.some(({ field }) => !field))
    return { code: 403, reason: 'Forbidden', message };
  const causes = refusals.map((refusal) => ({ reason: 'FieldValueInvalid', ...refusal }));
  return { code: 422, reason: 'Invalid', message, details: { ...kind, name, causes } };
}

function patchFields(before: Submitted, after: unknown): object {
  // Through JSON, as the API server will see it: a field that was set to `undefined` is absent.
  const patch = jsonPatch(before, JSON.parse(JSON.stringify(after)));
  return patch.length > 0
    ? { patchType: 'JSONPatch', patch: Buffer.from(JSON.stringify(patch)).toString('base64') }
    : {};
}

export function admissionRoute(
  path: string,
  webhook: AdmissionWebhook,
  manager: Pick<Manager, 'client' | 'log'>,
): Route {
  async function answer(body: string, signal: AbortSignal): Promise<object> {
    const { request } = parseReview(reviewSchema, body, JSON.parse);
    const submitted = (request.object ?? request.oldObject) as Submitted;
    const object = structuredClone(submitted);
    const refusals: Refusal[] = [];
    const warnings: string[] = [];
    await webhook.review(object, {
      refuse: (message, field) => void refusals.push({ message, field }),
      // A warning travels in a header, and the API server drops one that has a control character.
      warn: (message) => void warnings.push(message.replace(/\p{Cc}+/gu, ' ')),
      old: request.oldObject ?? undefined,
      user: request.userInfo,
      dryRun: request.dryRun,
      signal,
      client: manager.client.with({ signal }),
      log: manager.log.child({ webhook: path, key: keyOf(submitted.metadata), requestID: request.uid }),
    });
    const verdict =
      refusals.length > 0
        ? { allowed: false, status: refusalStatus(request, submitted.metadata.name, refusals) }
        : { allowed: true, ...(webhook.type === 'mutating' && patchFields(submitted, object)) };
    const response = { uid: request.uid, warnings, ...verdict };
    return { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', response };
  }
  return { path, mostBytes, timeoutSeconds: webhook.timeoutSeconds ?? defaultTimeoutSeconds, answer };
}
