import { admissionRules, celMatches, celRules, textMatching } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { keyRef, port } from './fields.ts';
import { passwordRoles } from './roles.ts';

const serviceRoles = passwordRoles.filter((role) => role !== 'postgres');

/** CEL's own `isIP` needs Kubernetes 1.31. */
const isAddress = (text: string): string =>
  `(${celMatches(text, z.regexes.ipv4)} || ${celMatches(text, z.regexes.ipv6)})`;

const host = textMatching(/^[\w.:-]+$/, 'must be a DNS name or an IP address, with no scheme, path or brackets')
  .max(253)
  .meta(
    admissionRules(
      {
        rule: `!self.contains(':') || ${isAddress('self')}`,
        message: 'must have no port, which goes in the field port, and an IPv6 address must be complete',
      },
      {
        rule: `!${celMatches('self', /^[0-9.]+$/)} || ${isAddress('self')}`,
        message: 'an IPv4 address must be four numbers from 0 to 255',
      },
      {
        rule: `!${celMatches('self', /^[.]|[.][.]|[^.]{64}/)}`,
        message: 'each part between the dots of a DNS name must have 1 to 63 characters',
      },
    ),
  );

export const externalDatabase = z
  .object({
    host: host.describe("The server's DNS name, or its IPv4 or IPv6 address."),
    port: port.optional().describe('Default 5432.'),
    database: textMatching(/^[\w-]+$/, 'must be letters, digits, "-" and "_"')
      .max(253)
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
        celRules([
          `!(self in ${JSON.stringify(serviceRoles)})`,
          'use an administrator that no Supabase service logs in as',
        ]),
      )
      .describe(
        'A superuser, or a role with CREATEROLE and CREATEDB that owns the database. Its password is never changed.',
      ),
    passwordSecretRef: keyRef,
  })
  .meta(
    celRules(
      [
        "has(self.caSecretRef) || !has(self.sslMode) || self.sslMode != 'verify-full'",
        "sslMode verify-full needs caSecretRef, the CA that signed the server's certificate",
      ],
      [
        "!has(self.caSecretRef) || !has(self.sslMode) || self.sslMode == 'verify-full'",
        'caSecretRef is used by sslMode verify-full only, so leave out one of the two',
      ],
      // Given an address, the driver of postgres-meta looks for the name `localhost` in the certificate.
      [
        `!has(self.caSecretRef) || !${isAddress('self.host')}`,
        "with caSecretRef, host must be the DNS name in the server's certificate, and not an IP address",
      ],
    ),
  );

export type ExternalDatabase = z.infer<typeof externalDatabase>;
