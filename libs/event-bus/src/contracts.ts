import { defineKind, type KubeObject } from '@trimtab/reconcile-kit';
import { z } from 'zod';

/** Each event, and the app that receives it. BullMQ does not fan out, so each receiver has a queue of its own. */
export const receivers = {
  'endpoints.changed': ['dns-zone-controller'],
  'credentials.changed': ['secret-sync-controller'],
  'readiness.changed': ['signal-controller'],
} as const satisfies Record<string, readonly string[]>;

export type EventType = keyof typeof receivers;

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

interface SharedFields {
  spec: Fields<typeof credentialsSpecShape>;
  status?: Fields<typeof endpointsStatusShape & typeof credentialsStatusShape>;
}

/** A `SupabaseInstance` as other domains may know it. */
export type SupabaseSource = KubeObject & SharedFields;

export const SupabaseSource = defineKind<SharedFields>({
  apiVersion: 'supacontrol.qubitquilt.com/v1alpha1',
  kind: 'SupabaseInstance',
  plural: 'supabaseinstances',
  namespaced: false,
});
