import {
  admissionRules,
  annotationsSchema,
  celAmount,
  celIsAtMost,
  celRules,
  celWith,
  dnsLabelSchema,
  dnsSubdomainSchema,
  labelsSchema,
  misspeltUnit,
  parseQuantity,
  quantityValue,
  sizeRule,
  textMatching,
  type Quantity,
} from '@trimtab/reconcile-kit';
import { z } from 'zod';

export const dnsLabel = dnsLabelSchema;
export const dnsName = dnsSubdomainSchema;

export const text = z.string().max(2048);
export const port = z.int().min(1).max(65535);

const quantityRequirement = 'must be a quantity that is not negative, such as 2, "0.5", 500m or 10Gi';

/** Any quantity parses, so that a stored instance keeps running. Rules on apply refuse those that cannot be meant. */
export const quantity = z.union([z.string(), z.int()], quantityRequirement).superRefine((given, context) => {
  const nanos = parseQuantity(given);
  if (nanos === undefined) context.addIssue(misspeltUnit(String(given)) ?? quantityRequirement);
  else if (nanos < 0n) context.addIssue(quantityRequirement);
});

export const localRef = z.object({ name: dnsName }).describe("An object in the instance's or the project's namespace.");

export const keyRef = z
  .object({
    name: dnsName,
    key: textMatching(/^[\w.-]+$/, 'must be letters, digits, "-", "_" and "."')
      .max(253)
      .describe('The entry that holds the value.'),
  })
  .describe("A key of an object in the instance's or the project's namespace.");

export type KeyRef = z.infer<typeof keyRef>;

export const addedMetadata = z.object({
  labels: labelsSchema.optional().describe('More labels.'),
  annotations: annotationsSchema.optional().describe('More annotations.'),
});

export type AddedMetadata = z.infer<typeof addedMetadata>;

export function bytesOf(size: Quantity): number {
  return quantityValue(size);
}

/** A stored size that is no quantity counts as -1, and so can be corrected. A new one is left to the other rule. */
const doesNotShrink = celWith(
  'bytes',
  celAmount('self'),
  `bytes < 0.0 || ${celIsAtMost(celAmount('oldSelf'), 'bytes')}`,
);

export const volume = z.object({
  size: quantity
    .meta({ ...admissionRules(sizeRule('volume')), ...celRules([doesNotShrink, 'a volume cannot shrink']) })
    .optional()
    .describe('It can be raised where the storage class allows expansion.'),
  storageClassName: dnsName.optional().describe('Used when the PersistentVolumeClaim is created.'),
});

export const s3Bucket = z.object({
  bucket: textMatching(/^[\w.-]+$/, 'must be the name alone, in letters, digits, "-", "_" and "."')
    .max(255)
    .describe("The bucket's name."),
  region: z.string().max(63).optional().describe('Default `us-east-1`.'),
  endpoint: textMatching(/^https?:\/\/\S+$/, 'must be an http:// or https:// URL')
    .max(2048)
    .optional()
    .describe("Default: Amazon's."),
  accessKeyIdSecretRef: keyRef,
  secretAccessKeySecretRef: keyRef,
});
