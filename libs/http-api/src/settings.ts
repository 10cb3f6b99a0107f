import { portSetting } from '@trimtab/controller-host';
import { z } from 'zod';

const network = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'must be addresses or CIDR ranges, with commas');

export const serverSettings = z.object({
  SERVER_PORT: z.union([z.literal('off'), portSetting], 'must be a port number, or "off"').default(8091),
  /** Default: `HOST`. */
  SERVER_HOST: z.string().optional(),
  /** Whose `X-Forwarded-For` is believed. */
  TRUSTED_PROXIES: z
    .string()
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(network))
    .default([]),
});

export type ServerSettings = z.infer<typeof serverSettings>;
