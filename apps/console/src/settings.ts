import { portSetting } from '@trimtab/controller-host';
import { z } from 'zod';

const list = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));
const httpsUrl = z.url({ protocol: /^https$/, error: 'must be an https:// URL' });

export const settingsSchema = z
  .object({
    /** With it, each user signs in with credentials of their own. Without it, there is one user: that of the kubeconfig. */
    KUBERNETES_URL: httpsUrl.optional(),
    KUBERNETES_CA_FILE: z.string().optional(),
    KUBECONFIG: z.string().optional(),
    HOST: z.string().optional(),
    PORT: portSetting.default(8081),
    /** Where browsers reach it. */
    PUBLIC_URL: z
      .url({ protocol: /^https?$/, error: 'must be a URL such as https://console.example.com' })
      .refine((url) => URL.parse(url)?.pathname === '/', 'must have no path, since the console needs a host of its own')
      .optional(),
    OIDC_ISSUER: httpsUrl.optional(),
    OIDC_CLIENT_ID: z.string().optional(),
    OIDC_CLIENT_SECRET: z.string().optional(),
    OIDC_SCOPES: list.default(['openid', 'email', 'profile', 'offline_access']),
    /** More parameters of the login, as in a URL. Some providers give no refresh token without one. */
    OIDC_PARAMETERS: z.string().default(''),
    OIDC_CLIENT_AUTH: z.enum(['basic', 'post']).default('basic'),
    TOKEN_LOGIN: z.stringbool().default(true),
    /** Offered to users who may not list namespaces, as far as they have rights there. */
    NAMESPACES: list.pipe(z.array(z.string()).max(200)).default([]),
    LOG_LEVEL: z.enum(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']).default('info'),
  })
  .superRefine((settings, context) => {
    const refuse = (name: string, message: string): void => context.addIssue({ code: 'custom', path: [name], message });
    const { KUBERNETES_URL, HOST = '127.0.0.1', OIDC_ISSUER, TOKEN_LOGIN } = settings;
    if (!KUBERNETES_URL && HOST !== '127.0.0.1')
      refuse('HOST', "without KUBERNETES_URL the console has a kubeconfig's rights, and serves only 127.0.0.1");
    if (!OIDC_ISSUER && !TOKEN_LOGIN)
      refuse('TOKEN_LOGIN', 'nobody could sign in, since OIDC_ISSUER is not set either');
    for (const name of ['KUBERNETES_URL', 'PUBLIC_URL', 'OIDC_CLIENT_ID'] as const)
      if (OIDC_ISSUER && !settings[name]) refuse(name, 'is needed with OIDC_ISSUER');
  });

export type Settings = z.infer<typeof settingsSchema>;
