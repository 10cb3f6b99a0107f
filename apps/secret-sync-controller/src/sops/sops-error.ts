import { FileError } from '../formats/findings.ts';

export type DecryptionFailure =
  'key_not_found' | 'wrong_key' | 'invalid_key_format' | 'unsupported_format' | 'corrupted_file';

export class SopsError extends FileError {
  readonly reason: DecryptionFailure;

  constructor(reason: DecryptionFailure, message: string, line?: number) {
    super(message, line);
    this.reason = reason;
  }
}
