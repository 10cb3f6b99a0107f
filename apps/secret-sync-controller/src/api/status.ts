import { z } from 'zod';

const text = z.string();
const synced = z.record(
  text,
  z.object({
    exists: z.boolean().describe('Whether the store has it.'),
    updateCount: z.int().optional().describe('How often it was written.'),
  }),
);
const finding = z.object({
  name: text.optional(),
  file: text.optional().describe('Its path in the source.'),
  line: z.int().optional().describe('The line in that file.'),
  message: text,
});
const attachment = z.object({ kind: text, namespace: text, name: text });

export const status = z.object({
  phase: text.describe('Pending, Updating, Ready, Retrying, PartialFailure, Failed or Suspended.'),
  description: text.describe("The `Ready` condition's message."),
  sourceRevision: text.describe('The revision that was read last.'),
  secretsSynced: z.int().describe('The enabled secrets and properties that are in sync.'),
  sync: z
    .object({
      secrets: synced.optional().describe('By name.'),
      properties: synced.optional().describe('By name.'),
      omitted: z.int().optional().describe('How many keys are not listed.'),
    })
    .describe('The first 500 keys by name, with how often each was written, and how many more there are.'),
  failures: z.array(finding).describe('The first 50 files and keys that are not in sync.'),
  failureCount: z.int().describe('How many failures there are in all.'),
  warnings: z.array(finding).describe('The first 50 things that were synced or passed over, but look like mistakes.'),
  warningCount: z.int().describe('How many warnings there are in all.'),
  drifted: z.array(text).describe('The first 50 names that differ from the source and are left so.'),
  attachments: z.array(attachment).describe('The Flux and Argo CD objects that were changed for this config.'),
  lastReconcileTime: text.describe('When this status last changed.'),
  nextReconcileTime: text.describe('Never set, since it would cost a write on every pass.'),
  decryptionStatus: text.describe('Success, TransientFailure, PermanentFailure or NotApplicable.'),
  lastDecryptionAttempt: text.describe('When the result of decrypting last changed.'),
  lastDecryptionError: text.describe('Why a file could not be decrypted.'),
  sopsKeyAvailable: z.boolean().describe('Whether a Secret with SOPS keys was found.'),
  sopsKeySecretName: text.describe("That Secret's name."),
  sopsKeyNamespace: text.describe("That Secret's namespace."),
  sopsKeyLastChecked: text.describe('When the key Secret was last found to have come, gone or been renamed.'),
});

export type AttachmentRef = z.output<typeof attachment>;
