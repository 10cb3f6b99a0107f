// What admission and conversion reviews share.
import { z } from 'zod';
import { isRecord } from '../resources/json.ts';
import type { KubeObject } from '../resources/objects.ts';
import { BadRequestError } from './server.ts';

/** Takes the object as it is, where `z.object` would make a copy without the fields that it does not know. */
export const objectSchema: z.ZodType<KubeObject> = z.custom<KubeObject>(
  (value) => isRecord(value) && typeof value.apiVersion === 'string' && isRecord(value.metadata),
  'must be an object with an apiVersion and metadata',
);

export function parseReview<T>(schema: z.ZodType<T>, body: string, parseJson: (text: string) => unknown): T {
  let json: unknown;
  try {
    json = parseJson(body);
  } catch {
    // The parser's message would quote the body, which may be a Secret.
    throw new BadRequestError('the body is not JSON');
  }
  const { success, data, error } = schema.safeParse(json);
  if (!success) throw new BadRequestError(`the body is no review of this webhook's type:\n${z.prettifyError(error)}`);
  return data;
}
