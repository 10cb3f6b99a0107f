import type { Run } from '@trimtab/reconcile-kit';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { isEnabled } from '../stack/layout.ts';
import type { Project } from '../stack/project.ts';
import { canConfirmSignUps } from './auth.ts';
import { upstreamTls } from './pooler.ts';

/** Something that does not work as the owner would expect, although every pod is ready. */
interface Notice {
  reason: string;
  message: string;
}

function signUpNotice(project: Project): Notice | undefined {
  if (!isEnabled(project.components, 'auth') || canConfirmSignUps(project)) return undefined;
  return {
    reason: 'NoMailServer',
    message:
      'Nobody can confirm a sign-up, because Auth has no mail server. Set auth.smtp, or set auth.autoConfirm to accept new users without a mail.',
  };
}

function verificationNotice(project: Project): Notice | undefined {
  const { components, database } = project;
  const poolerSkips =
    upstreamTls(project) === 'verified'
      ? "the pooler's connections to its own tables"
      : "the pooler's connections, as it takes only a CA file with one certificate";
  const unverified = [
    ...(isEnabled(components, 'realtime') ? ["Realtime's connections for channels and row changes"] : []),
    ...(isEnabled(components, 'pooler') ? [poolerSkips] : []),
  ];
  if (database.sslMode !== 'verify-full' || unverified.length === 0) return undefined;
  return {
    reason: 'PartlyVerified',
    message: `These use TLS, but cannot verify the database's certificate: ${unverified.join('; ')}.`,
  };
}

/** By the type of the condition that is false while there is such a notice. */
export function serviceNotices(project: Project): Record<string, Notice | undefined> {
  return { SignUpReady: signUpNotice(project), DatabaseVerified: verificationNotice(project) };
}

export function reportServices(run: Run<SupabaseInstance>, project: Project): void {
  for (const [type, notice] of Object.entries(serviceNotices(project))) {
    if (notice) run.condition({ type, status: false, ...notice });
    else run.dropConditions(type);
  }
}
