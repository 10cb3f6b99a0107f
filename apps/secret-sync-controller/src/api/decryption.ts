import { z } from 'zod';
import { aws, azure, gcp, vault, vaultPath } from './provider.ts';
import { objectName } from './references.ts';

export const decryption = z.object({
  secretRef: z
    .object({ name: objectName })
    .optional()
    .describe("A Secret with age, SSH or PGP private keys under any names, such as Flux's `sops-age`."),
  aws: aws.pick({ auth: true }).optional().describe('Opens files with AWS KMS.'),
  gcp: gcp.pick({ auth: true }).optional().describe('Opens files with GCP KMS.'),
  azure: azure
    .pick({ vaultName: true, auth: true })
    .optional()
    .describe('Opens files with the keys of this Key Vault.'),
  vault: vault
    .omit({ mount: true })
    .extend({
      mounts: z
        .array(vaultPath.max(256))
        .max(20)
        .default(['transit', 'sops'])
        .describe('The transit engines that a file may name.'),
    })
    .optional()
    .describe("Opens files with this Vault's transit engine, whichever address they name."),
});

export type Decryption = z.output<typeof decryption>;
