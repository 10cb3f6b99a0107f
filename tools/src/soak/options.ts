import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { z } from 'zod';

const schema = z.object({
  minutes: z.coerce.number().min(1).max(600).default(30),
  seed: z.coerce
    .number()
    .int()
    .default(() => randomInt(1_000_000)),
  /** Leaves the cluster running after a failure. */
  keep: z.boolean().default(false),
});

export function soakOptions(): z.infer<typeof schema> {
  try {
    const options = { minutes: { type: 'string' }, seed: { type: 'string' }, keep: { type: 'boolean' } } as const;
    return schema.parse(parseArgs({ options }).values);
  } catch (error) {
    console.error(error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message);
    console.error('Usage: npm run soak -- [--minutes 30] [--seed N] [--keep]');
    process.exit(2);
  }
}
