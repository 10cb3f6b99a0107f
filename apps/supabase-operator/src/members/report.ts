// What a member says of itself, in its pod's annotations. A project's superuser can write anything there.
import { z } from 'zod';
import type { Pod } from '../stack/objects.ts';

const orAbsent = <T extends z.ZodType>(schema: T): z.ZodType<z.output<T> | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);
const words = (most: number): z.ZodType<string> => z.string().transform((text) => text.slice(0, most));

export const systemIdentifierSchema = z.string().regex(/^\d{10,20}$/, 'must be a system identifier');

const reportSchema = z.object({
  /** Only of a pod that is ready. */
  role: orAbsent(z.enum(['primary', 'replica'])),
  state: z.enum(['running', 'streaming', 'starting', 'stopped']),
  systemIdentifier: orAbsent(systemIdentifierSchema),
  version: orAbsent(z.string().regex(/^\d[\w.]{0,19}$/, 'must be a version')),
  /** It has rows that the primary lacks, and is neither rewound nor cloned. */
  isAhead: z.boolean(),
  /** Its volume holds another database, or it was the primary and is empty, with no other to clone. */
  refusesData: z.boolean(),
  problem: orAbsent(words(400)),
  parameters: z.object({
    revision: orAbsent(words(20)),
    refused: z.record(z.string().max(130), words(300)),
    pending: z.array(words(130)).max(200),
  }),
});

export type MemberReport = z.infer<typeof reportSchema>;

export function parseUntrusted<T>(schema: z.ZodType<T>, text: string | undefined): T | undefined {
  try {
    return schema.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}

export function isPodReady({ status }: Pod): boolean {
  return status?.conditions?.some((condition) => condition.type === 'Ready' && condition.status === 'True') ?? false;
}

/** An annotation outlives the agent that wrote it, so only a pod that is ready is believed to be well. */
export function reportOf(pod: Pod): MemberReport | undefined {
  const report = parseUntrusted(reportSchema, pod.metadata.annotations?.['supacontrol.io/report']);
  if (!report || isPodReady(pod)) return report;
  return { ...report, role: undefined, state: report.state === 'stopped' ? 'stopped' : 'starting' };
}

/** How much WAL the member had when its Patroni last looked. It moves with every write. */
export function positionOf(pod: Pod): bigint | undefined {
  const status = parseUntrusted(z.object({ xlog_location: z.int().positive() }), pod.metadata.annotations?.status);
  return status && BigInt(status.xlog_location);
}
