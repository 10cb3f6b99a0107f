import type { Components } from '../api/components.ts';
import { clientAddressHeader } from '../gateway/routes.ts';
import {
  asymmetricKey,
  databaseUrl,
  httpCheck,
  key,
  mainContainer,
  probes,
  unprivileged,
  type Env,
} from '../stack/containers.ts';
import { databaseCaMounts, libpqTlsEnv } from '../stack/database-tls.ts';
import { ports, type Part, type Project } from '../stack/project.ts';

type Auth = Components['auth'];

export function jwtExpirySeconds({ components }: Project): number {
  return components.auth.jwtExpirySeconds ?? 3600;
}

function mailEnv({ smtp, autoConfirm = false }: Auth): Env {
  const links = ['INVITE', 'CONFIRMATION', 'RECOVERY', 'EMAIL_CHANGE'];
  return {
    GOTRUE_EXTERNAL_EMAIL_ENABLED: true,
    GOTRUE_MAILER_AUTOCONFIRM: autoConfirm,
    ...Object.fromEntries(links.map((link) => [`GOTRUE_MAILER_URLPATHS_${link}`, '/auth/v1/verify'])),
    GOTRUE_SMTP_HOST: smtp?.host,
    GOTRUE_SMTP_PORT: smtp && (smtp.port ?? 587),
    GOTRUE_SMTP_USER: smtp?.username,
    GOTRUE_SMTP_PASS: smtp?.passwordSecretRef,
    GOTRUE_SMTP_ADMIN_EMAIL: smtp?.senderEmail,
    GOTRUE_SMTP_SENDER_NAME: smtp?.senderName,
  };
}

function providerEnv({ providers = [] }: Auth, authUrl: string): Env {
  return Object.fromEntries(
    providers.flatMap(({ name, clientId, clientSecretRef, url }) => {
      const env = {
        ENABLED: true,
        CLIENT_ID: clientId,
        SECRET: clientSecretRef,
        REDIRECT_URI: `${authUrl}/callback`,
        URL: url,
      };
      return Object.entries(env).map(([field, value]) => [`GOTRUE_EXTERNAL_${name.toUpperCase()}_${field}`, value]);
    }),
  );
}

export function auth(project: Project): Part {
  const spec = project.components.auth;
  const authUrl = `${project.apiUrl}/auth/v1`;
  const container = mainContainer(project, 'auth', {
    memory: '64Mi',
    securityContext: unprivileged(1000),
    ...probes(httpCheck(ports.auth, '/health')),
    volumeMounts: databaseCaMounts(project),
    env: {
      // With no GOTRUE_API_HOST, Auth listens in every IP family that the kernel has.
      GOTRUE_API_PORT: ports.auth,
      API_EXTERNAL_URL: authUrl,
      GOTRUE_DB_DRIVER: 'postgres',
      GOTRUE_DB_DATABASE_URL: databaseUrl(project, 'supabase_auth_admin'),
      ...libpqTlsEnv(project),
      // Without it, Auth's limits for each client address are off.
      GOTRUE_RATE_LIMIT_HEADER: clientAddressHeader,
      GOTRUE_SITE_URL: spec.siteUrl ?? project.apiUrl,
      GOTRUE_URI_ALLOW_LIST: spec.redirectUrls?.join(','),
      GOTRUE_DISABLE_SIGNUP: spec.disableSignup ?? false,
      GOTRUE_EXTERNAL_ANONYMOUS_USERS_ENABLED: false,
      GOTRUE_JWT_ISSUER: authUrl,
      GOTRUE_JWT_ADMIN_ROLES: 'service_role',
      GOTRUE_JWT_AUD: 'authenticated',
      GOTRUE_JWT_DEFAULT_GROUP_NAME: 'authenticated',
      GOTRUE_JWT_EXP: jwtExpirySeconds(project),
      GOTRUE_JWT_SECRET: key(project, 'jwt-secret'),
      GOTRUE_JWT_KEYS: asymmetricKey(project, 'jwt-keys'),
      ...mailEnv(spec),
      ...providerEnv(spec, authUrl),
    },
  });
  return { containers: [container], ports: { http: ports.auth } };
}

/** With no way to send a mail, Auth accepts a sign-up and drops its mail. The owner's `env` can give it one, too. */
export function canConfirmSignUps(project: Project): boolean {
  const variables = auth(project).containers.flatMap(({ env = [] }) => env);
  const isOn = (name: string): boolean => {
    const { value = '', valueFrom } = variables.find((variable) => variable.name === name) ?? {};
    return valueFrom !== undefined || !['', 'false', 'f', '0'].includes(value.toLowerCase());
  };
  const takesSignUps = isOn('GOTRUE_EXTERNAL_EMAIL_ENABLED') && !isOn('GOTRUE_DISABLE_SIGNUP');
  return (
    !takesSignUps || ['GOTRUE_MAILER_AUTOCONFIRM', 'GOTRUE_SMTP_HOST', 'GOTRUE_HOOK_SEND_EMAIL_ENABLED'].some(isOn)
  );
}
