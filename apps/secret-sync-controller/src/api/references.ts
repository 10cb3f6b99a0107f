import { z } from 'zod';

const objectName = z
  .string()
  .max(253)
  .regex(/^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/);

export const namespaceName = z
  .string()
  .max(63)
  .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/);

export const reference = z.object({ name: objectName, namespace: namespaceName.optional() });

export const serviceAccountRef = z
  .object({ name: objectName })
  .describe("A ServiceAccount in the config's namespace, whose token is exchanged for access.");

export const httpUrl = z
  .string()
  .max(2048)
  .regex(/^https?:\/\/[^\s/?#@]+(\/[^\s?#]*)?$/);
