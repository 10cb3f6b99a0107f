import { dnsLabelSchema, textMatching } from '@trimtab/reconcile-kit';
import { z } from 'zod';

export const objectName = textMatching(
  /^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/,
  'must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends',
).max(253);

export const namespaceName = dnsLabelSchema;

export const reference = z.object({ name: objectName, namespace: namespaceName.optional() });

export const serviceAccountRef = z
  .object({ name: objectName })
  .describe("A ServiceAccount in the config's namespace, whose token is exchanged for access.");

export const httpUrl = textMatching(
  /^https?:\/\/[^\s/?#@]+(\/[^\s?#]*)?$/,
  'must be an http:// or https:// URL, with no login, query or fragment',
).max(2048);
