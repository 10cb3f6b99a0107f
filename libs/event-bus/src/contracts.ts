import type { CommonStatus, KubeObject } from '@trimtab/reconcile-kit';
import { z } from 'zod';

/** Each event, and the category that a kind lists in its CRD to say that it keeps that event's contract. */
export const sourceCategories = {
  'endpoints.changed': 'endpoint-sources',
  'credentials.changed': 'credential-sources',
  'readiness.changed': 'readiness-sources',
} as const;

export type EventType = keyof typeof sourceCategories;

export const eventTypes = Object.keys(sourceCategories) as EventType[];

/** An event names an object and says nothing about it. So it holds no secret, and a late or forged one is harmless. */
export const eventSchema = z.object({
  apiVersion: z.string().max(320),
  kind: z.string().max(63),
  namespace: z.string().min(1).max(63).optional(),
  name: z.string().min(1).max(253),
  uid: z.string().max(128),
  traceparent: z.string().max(128).optional(),
});

export type BusEvent = z.infer<typeof eventSchema>;

/** What the source of `endpoints.changed` keeps in its status. */
export const endpointsStatusShape = {
  endpoints: z
    .array(
      z.object({
        hostname: z.string().describe('The name that clients use.'),
        targets: z.array(z.string()).describe('Where it should point.'),
      }),
    )
    .optional()
    .describe('Each host name, with its addresses, or with one host name for a CNAME.'),
};

/** What the source of `credentials.changed` has in its spec. */
export const credentialsSpecShape = {
  exportCredentialsTo: z
    .array(z.string())
    .optional()
    .describe('The namespaces whose SecretManagerConfigs may copy the exported keys.'),
};

/** What the source of `credentials.changed` keeps in its status. */
export const credentialsStatusShape = {
  credentialsSecretRef: z
    .object({ namespace: z.string(), name: z.string() })
    .optional()
    .describe('The Secret that holds the keys.'),
  exportedKeys: z.array(z.string()).optional().describe('The keys of that Secret that may be exported.'),
  credentialsVersion: z.string().optional().describe('Changes whenever an exported value does.'),
};

type Fields<Shape extends z.ZodRawShape> = z.infer<z.ZodObject<Shape>>;

interface Contracts {
  'endpoints.changed': { status?: Fields<typeof endpointsStatusShape> };
  'credentials.changed': { spec?: Fields<typeof credentialsSpecShape>; status?: Fields<typeof credentialsStatusShape> };
  'readiness.changed': { status?: CommonStatus };
}

/** All that a subscriber may know of an object that sends the event. */
export type SourceOf<Event extends EventType> = KubeObject & Contracts[Event];
