import type { ApiKey } from '../accounts/api-keys.ts';
import type { Phase, SupabaseInstance } from '../api/supabase-instance.ts';
import { namesOf } from '../stack/layout.ts';
import { noTime, type ApiKeyView, type InstanceView, type UserView } from './bodies.ts';
import type { Caller } from './callers.ts';

const statusByPhase: Record<Phase, InstanceView['status']> = {
  Pending: 'provisioning',
  Provisioning: 'provisioning',
  ProvisioningInProgress: 'provisioning',
  Running: 'running',
  Paused: 'stopped',
  Deleting: 'deleting',
  DeletingInProgress: 'deleting',
  Failed: 'failed',
};

export function instanceView({ metadata, spec, status = {} }: SupabaseInstance): InstanceView {
  const { phase = 'Pending' } = status;
  // A client that polls right after its request must not be told the state before it.
  const wasJustStarted = phase === 'Paused' && spec.paused !== true;
  return {
    project_name: spec.projectName,
    namespace: namesOf(spec).namespace,
    status: metadata.deletionTimestamp ? 'deleting' : wasJustStarted ? 'provisioning' : statusByPhase[phase],
    studio_url: status.studioUrl,
    api_url: status.apiUrl,
    created_at: metadata.creationTimestamp,
    updated_at: status.lastTransitionTime ?? noTime,
    error_message: status.errorMessage || undefined,
  };
}

export function userView(caller: Caller): UserView {
  const { id, username, role } =
    caller.type === 'account' ? caller.user : { id: 0, username: caller.user.username ?? '', role: 'kubernetes' };
  return { id, username, role, created_at: noTime };
}

export function apiKeyView({ created_at, expires_at, last_used, ...key }: ApiKey): ApiKeyView {
  return {
    ...key,
    created_at: created_at.toISOString(),
    expires_at: expires_at?.toISOString() ?? null,
    last_used: last_used?.toISOString() ?? null,
  };
}
