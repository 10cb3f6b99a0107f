import { durationSchema } from '@trimtab/reconcile-kit';
import { seconds } from '@trimtab/zone-data/specs';
import { z } from 'zod';

export const dnssecSpec = z.object({
  keySecretRef: z
    .object({
      name: z.string().min(1).describe("A Secret in the zone's namespace."),
      key: z.string().min(1).describe('Its entry.'),
    })
    .optional()
    .describe("A P-256 key of your own, in PEM or as BIND's `.private` file. A change of it starts a rollover."),
  rollover: z.int().min(0).optional().describe('Raise this number to have a generated key replaced.'),
  keyLifetime: durationSchema.optional().describe('Has a generated key replaced at this age. Default: never.'),
  parentalAgents: z
    .array(z.string())
    .max(10)
    .optional()
    .describe("Where to ask for the zone's DS, such as `192.0.2.1 port 5353`. Default: the parent's name servers."),
  parentDsTtl: seconds.optional().describe('The TTL of a DS that is gone before it was seen. Default: one day.'),
});

const phases = ['Introducing', 'AwaitingNewDs', 'Signed', 'AwaitingNoDs'] as const;

/** What the next leader needs to go on. */
export const signingState = z.object({
  phase: z.enum(phases).describe('The step that signing is at. The condition `Signed` says what it waits for.'),
  dnskeys: z.array(z.string()).describe('The public keys that sign the zone, the newest last.'),
  keyNumber: z.int().optional().describe("That of the newest key's entry in the Secret."),
  signaturesExpireAt: z.string().describe('When every signature expires.'),
  waitUntil: z.string().optional().describe("When the phase ends, as resolvers' caches have expired."),
  longestTtl: seconds.describe('Of any record in the zone.'),
  cachedUntil: z.string().optional().describe('Until when resolvers may hold records with an earlier, longer TTL.'),
  dsTtl: seconds.optional().describe("Of the parent's DS, as it was seen in this phase."),
  lastKeyRollover: z.string().optional().describe('When the last rollover ended.'),
});

export const dnssecStatus = z.object({
  signed: z.boolean().describe('Whether the zone is served with signatures.'),
  dsRecords: z.array(z.string()).optional().describe('The DS records to give the registrar.'),
  keyTag: z.int().optional().describe('Of the key that those name.'),
  algorithm: z.string().optional().describe('Always `ECDSAP256SHA256`.'),
  nextKeyRollover: z.string().optional().describe('When `dnssec.keyLifetime` is over.'),
  ...signingState.partial().shape,
});

export type SigningState = z.infer<typeof signingState>;
export type DnssecStatus = z.infer<typeof dnssecStatus>;
