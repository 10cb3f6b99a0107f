import { celRules } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { passwordRoles } from '../database/roles.ts';
import { keyRef, port } from './fields.ts';

const serviceRoles = passwordRoles.filter((role) => role !== 'postgres');

export const externalDatabase = z.object({
  host: z
    .string()
    .regex(/^[\w.-]+$/)
    .describe("The server's name or address."),
  port: port.optional().describe('Default 5432.'),
  database: z
    .string()
    .regex(/^[\w-]+$/)
    .optional()
    .describe('Default `postgres`.'),
  sslMode: z
    .enum(['disable', 'require', 'verify-full'])
    .optional()
    .describe(
      '`require` encrypts, and `verify-full` also checks the certificate. Default: `verify-full` with a CA, else `require`.',
    ),
  caSecretRef: keyRef.optional().describe("The CA that signed the server's certificate, in PEM."),
  username: z
    .string()
    .min(1)
    .max(63)
    .meta(
      celRules([`!(self in ${JSON.stringify(serviceRoles)})`, 'use a superuser that no Supabase service logs in as']),
    )
    .describe('A superuser. Its password is never changed.'),
  passwordSecretRef: keyRef,
});

export type ExternalDatabase = z.infer<typeof externalDatabase>;
