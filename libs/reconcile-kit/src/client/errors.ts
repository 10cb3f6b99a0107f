import { isRecord } from '../resources/json.ts';
import { withoutPatterns } from '../resources/without-patterns.ts';

/** The body of a failed call, and of a watch's `ERROR` event. */
export interface FailureStatus {
  code?: number;
  reason?: string;
  message?: string;
  details?: { kind?: string; name?: string; causes?: { reason?: string; message?: string; field?: string }[] };
}

/** The API server answered, with a refusal. */
export class KubeError extends Error {
  override readonly name = 'KubeError';
  /** The HTTP status. */
  readonly code: number;
  /** Kubernetes' word for it, such as `NotFound`, `AlreadyExists`, `Conflict` or `Invalid`. */
  readonly reason: string;
  readonly details: FailureStatus['details'];

  constructor(request: string, { code = 500, reason = 'Unknown', message = reason, details }: FailureStatus) {
    super(`${request}: ${withoutPatterns(message)}`);
    this.code = code;
    this.reason = reason;
    this.details = details;
  }
}

/** No answer came. A write may or may not have been made. */
export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';

  constructor(request: string, cause: unknown) {
    super(`${request}: no answer from the API server: ${messageOf(cause)}`, { cause });
  }
}

export function hasCode(error: unknown, ...codes: number[]): error is KubeError {
  return error instanceof KubeError && codes.includes(error.code);
}

export function isNotFound(error: unknown): boolean {
  return hasCode(error, 404);
}

/** True both for a stale resource version and for a name that is taken. */
export function isConflict(error: unknown): boolean {
  return hasCode(error, 409);
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  if (!isRecord(error) || typeof error.message !== 'string') return String(error);
  // Node reports a refused connection to a host with several addresses by its code alone.
  return error.message || String(error.code ?? error.name);
}

/** For someone who filled in a form or typed a command: the client's errors begin with a request that they never saw. */
export function messageWithoutRequest(error: unknown): string {
  return messageOf(error).replace(/^[A-Z]+ \/\S*:? /, '');
}
