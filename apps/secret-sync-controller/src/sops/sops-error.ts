import { FileError } from '../formats/findings.ts';

export type DecryptionFailure =
  'key_not_found' | 'wrong_key' | 'invalid_key_format' | 'unsupported_format' | 'corrupted_file' | 'key_service_error';

export class SopsError extends FileError {
  readonly reason: DecryptionFailure;

  constructor(reason: DecryptionFailure, message: string, line?: number) {
    super(message, line);
    this.reason = reason;
  }
}

/** A key service may come back, or be given the missing permission, with no change to the file. */
export function mayPass(error: unknown): boolean {
  return error instanceof SopsError && error.reason === 'key_service_error';
}
