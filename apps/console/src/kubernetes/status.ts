import { ConnectionError, DeadlineError, KubeError } from '@trimtab/reconcile-kit';
import { messageWithoutRequest, type FailureStatus } from '@trimtab/reconcile-kit/objects';
import type { Session } from '../sessions/sessions.ts';

/**
 * What to tell the page of a failed call to Kubernetes. Unset for any other error. A token that the API server rejects
 * will not come back, so that ends the session.
 */
export function statusOf(
  error: unknown,
  session: Session | undefined,
): (FailureStatus & { code: number; message: string }) | undefined {
  if (error instanceof ConnectionError || error instanceof DeadlineError)
    return { code: 502, message: `The cluster cannot be reached: ${messageWithoutRequest(error)}` };
  if (!(error instanceof KubeError)) return undefined;
  const { code, reason, details } = error;
  if (code === 401 && session?.isLocal)
    return { code: 502, message: 'The cluster no longer takes the credentials of your kubeconfig. Renew them.' };
  if (code === 401) session?.end();
  return { code, reason, message: messageWithoutRequest(error), details };
}
