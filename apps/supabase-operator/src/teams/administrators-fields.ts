// The fields by which a team could send an administrator's credentials to a server of its own.
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { ProjectSpec } from '../api/supabase-project.ts';
import { copyPrefix } from '../operator/teams-terms.ts';
import { layOut } from '../stack/layout.ts';
import { isHandedOver, type Facts } from './plan-instance.ts';
import { referencesIn } from './references.ts';

/** Server-side apply would put the team's values beside the administrator's Secrets, or drop those. */
function besideReferences(spec: ProjectSpec, { spec: live }: SupabaseInstance): string[] {
  const shared = {
    'auth.smtp': spec.auth?.smtp && live.auth?.smtp,
    'storage.s3': spec.storage?.s3 && live.storage?.s3,
    'functions.env': spec.functions?.env && live.functions?.env,
  };
  const isAdministrators = ({ name }: { name: string }): boolean =>
    !name.startsWith(copyPrefix(live.projectName, 'team'));
  return Object.entries(shared).flatMap(([field, value]) => (referencesIn(value).some(isAdministrators) ? field : []));
}

/** A variable in `env` wins over the one that a field gives, and leaves the field's address as it is. */
function besideVariables({ auth, storage }: ProjectSpec, given: string[]): string[] {
  const credentials = [
    ['auth.smtp', auth?.smtp && 'GOTRUE_SMTP_PASS'],
    ['storage.s3', storage?.s3 && 'AWS_SECRET_ACCESS_KEY'],
    ...(auth?.providers ?? []).map(
      ({ name }) => [`the provider ${name}`, `GOTRUE_EXTERNAL_${name.toUpperCase()}_SECRET`] as const,
    ),
  ] as const;
  return credentials.flatMap(([field, variable]) => (variable !== undefined && given.includes(variable) ? field : []));
}

export function administratorsFields({ project, offer, settings, live }: Omit<Facts, 'restoreFrom'>): string[] {
  const handedOver = isHandedOver(project, live) ? live : undefined;
  const { auth, storage } = layOut(handedOver?.spec ?? { ...offer.instance, projectName: 'any' }, settings).components;
  const variables = [auth, storage].flatMap(({ env = [] }) => env.map(({ name }) => name));
  return [
    ...(handedOver ? besideReferences(project.spec, handedOver) : []),
    ...besideVariables(project.spec, variables),
  ];
}
