// The protocol of a conversion webhook: a ConversionReview comes in, and goes back with its objects converted.
import type { Logger } from 'pino';
import { z } from 'zod';
import { messageOf } from '../client/errors.ts';
import { keyOf } from '../resources/objects.ts';
import { convert } from '../versions/convert.ts';
import type { AnyVersions } from '../versions/define-versions.ts';
import { parseExactly } from '../versions/exact-json.ts';
import { objectSchema, parseReview } from './review.ts';
import type { Route } from './server.ts';

/** A review can hold a whole list. */
const mostBytes = 64 * 1024 * 1024;
/** The API server's, which cannot be set. */
const timeoutSeconds = 30;

const reviewSchema = z.object({
  request: z.object({ uid: z.string(), desiredAPIVersion: z.string(), objects: z.array(objectSchema) }),
});

export function conversionRoute(path: string, versions: AnyVersions, log: Logger): Route {
  function outcomeOf({ objects, desiredAPIVersion }: z.infer<typeof reviewSchema>['request']): object {
    try {
      const convertedObjects = objects.map((object) =>
        convert(versions, object, desiredAPIVersion, (cause) =>
          log.warn({ webhook: path, key: keyOf(object.metadata), cause }, 'a conversion function failed'),
        ),
      );
      return { result: { status: 'Success' }, convertedObjects };
    } catch (error) {
      log.error({ webhook: path, cause: messageOf(error) }, 'a conversion failed');
      return { result: { status: 'Failure', message: messageOf(error) } };
    }
  }
  function answer(body: string): object {
    const { request } = parseReview(reviewSchema, body, parseExactly);
    const response = { uid: request.uid, ...outcomeOf(request) };
    return { apiVersion: 'apiextensions.k8s.io/v1', kind: 'ConversionReview', response };
  }
  return { path, mostBytes, timeoutSeconds, answer };
}
