import { RE2JS } from 're2js';
import type { Metadata } from './metadata.ts';
import { SopsError } from './sops-error.ts';

/** Whether the value under these keys must be encrypted; `undefined` when either is allowed. */
export type EncryptionRule = (path: readonly string[]) => boolean | undefined;

export function encryptionRule(metadata: Metadata): EncryptionRule {
  // Nothing authenticates comments, so a rule that depends on them can demand nothing: the value's form decides.
  if (metadata.encrypted_comment_regex !== '' || metadata.unencrypted_comment_regex !== '') return () => undefined;

  if (metadata.encrypted_regex !== '') {
    const matches = compile(metadata.encrypted_regex);
    return (path) => path.some(matches);
  }
  if (metadata.unencrypted_regex !== '') {
    const matches = compile(metadata.unencrypted_regex);
    return (path) => !path.some(matches);
  }
  if (metadata.encrypted_suffix !== '') return (path) => path.some((key) => key.endsWith(metadata.encrypted_suffix));
  const suffix = metadata.unencrypted_suffix === '' ? '_unencrypted' : metadata.unencrypted_suffix;
  return (path) => !path.some((key) => key.endsWith(suffix));
}

/** RE2 is the syntax that SOPS reads, and takes linear time whatever pattern a file brings. */
function compile(pattern: string): (key: string) => boolean {
  try {
    const compiled = RE2JS.compile(pattern);
    return (key) => compiled.matcher(key).find();
  } catch {
    throw new SopsError('corrupted_file', 'has an invalid regular expression in its SOPS metadata');
  }
}
