import { labelSelectorSchema, type KubeObject } from '@trimtab/reconcile-kit';
import { GROUP, VERSION } from '@trimtab/zone-data/specs';
import { z } from 'zod';

/** What the definitions of all kinds share. */
export const groupVersion = { group: GROUP, version: VERSION, categories: ['readiness-sources'] };

/** On an instance: the other namespaces whose zones it may serve, separated by commas, or `*`. */
export const ALLOW_ZONE_NAMESPACES = `${GROUP}/allow-zone-namespaces`;

/** Lists in status hold at most this many entries. The counts beside them are exact. */
export const MAX_LISTED = 100;

export const stringMap = z.record(z.string(), z.string());

/** Selects an object if any entry matches it. */
export const selectors = z
  .array(z.object({ selector: labelSelectorSchema.describe('A label selector. An empty one matches everything.') }))
  .max(100);

export const reference = z.object({
  apiVersion: z.string().optional(),
  kind: z.string().optional(),
  name: z.string(),
  namespace: z.string().optional(),
});

export const zoneReference = reference.extend({ zoneName: z.string().optional().describe("The zone's domain.") });

export type Reference = z.infer<typeof reference>;
export type Selectors = z.infer<typeof selectors>;

export function referenceTo({ apiVersion, kind, metadata: { name, namespace } }: KubeObject): Reference {
  return { apiVersion, kind, name, namespace };
}

/** The finalizer that bindy puts on objects of a kind. Nothing here needs one. */
export function bindyFinalizer(kind: string): string {
  return `${GROUP}/${kind.toLowerCase()}-finalizer`;
}
