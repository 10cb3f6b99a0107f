import { celRules, quantityValue, type Quantity } from '@trimtab/reconcile-kit';
import { z } from 'zod';

export const dnsLabel = z
  .string()
  .max(63)
  .regex(/^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/);

export const dnsName = z
  .string()
  .max(253)
  .regex(/^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$/);

export const text = z.string().max(2048);
export const port = z.int().min(1).max(65535);

export const quantity = z.union([z.string().regex(/^[0-9]+(\.[0-9]+)?([mkMGTP]|[KMGTP]i)?$/), z.int().min(0)]);

export const localRef = z.object({ name: dnsName }).describe("An object in the instance's namespace.");

export const keyRef = z
  .object({
    name: dnsName,
    key: z
      .string()
      .regex(/^[\w.-]+$/)
      .describe('The entry that holds the value.'),
  })
  .describe("A key of an object in the instance's namespace.");

export type KeyRef = z.infer<typeof keyRef>;

export function bytesOf(size: Quantity): number {
  return quantityValue(size);
}

export const volume = z.object({
  size: quantity
    .meta(celRules(['quantity(string(self)).compareTo(quantity(string(oldSelf))) >= 0', 'a volume cannot shrink']))
    .optional()
    .describe('It can be raised where the storage class allows expansion.'),
  storageClassName: dnsName.optional().describe('Used when the claim is made.'),
});

export const s3Bucket = z.object({
  bucket: z
    .string()
    .max(255)
    .regex(/^[\w.-]+$/)
    .describe("The bucket's name."),
  region: z.string().max(63).optional().describe('Default `us-east-1`.'),
  endpoint: text
    .regex(/^https?:\/\/\S+$/)
    .optional()
    .describe("Default: Amazon's."),
  accessKeyIdSecretRef: keyRef,
  secretAccessKeySecretRef: keyRef,
});
