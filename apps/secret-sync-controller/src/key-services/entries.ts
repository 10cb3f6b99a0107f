import { z } from 'zod';
import { SopsError } from '../sops/sops-error.ts';

/** Whoever can commit writes a file's metadata, so every part that goes into a request has a pattern. */
export const matching = (pattern: RegExp): z.ZodString => z.string().regex(pattern, 'is not as sops writes it');

export function parseEntry<Entry>(schema: z.ZodType<Entry>, entry: unknown, service: string): Entry {
  const parsed = schema.safeParse(entry);
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path.join('.') ?? '';
  throw new SopsError('corrupted_file', `has a damaged entry for ${service} in its SOPS metadata (${field})`);
}
