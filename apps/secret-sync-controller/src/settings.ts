import { z } from 'zod';
import { httpUrl, namespaceName } from './api/references.ts';

const url = z.string().refine((text) => httpUrl.safeParse(text).success, 'must be an http:// or https:// URL');

export const settings = z.object({
  /** Part of the mark on each secret. Clusters that share a store need different names. */
  CLUSTER_NAME: z
    .string()
    .regex(/^[\w.-]{1,63}$/, 'must be up to 63 letters, digits and "_.-"')
    .default('default'),
  /** Default: the controller's namespace. */
  TRUSTED_NAMESPACES: z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .refine(
      (names) => names.every((name) => name === '*' || namespaceName.safeParse(name).success),
      'must be names of namespaces with commas between them, or "*"',
    )
    .optional(),
  CROSS_NAMESPACE_SOURCES: z.stringbool().default(true),
  MIN_RECONCILE_INTERVAL_SECS: z.coerce.number().int().min(1).default(60),
  ARGOCD_NAMESPACE: namespaceName.default('argocd'),
  /** `host:port`, in place of the one in each artifact's URL. Flux's own controllers read it too. */
  SOURCE_CONTROLLER_LOCALHOST: z
    .string()
    .regex(/^[^\s/]+$/, 'must be host:port')
    .optional(),
  FLUX_EVENTS_URL: url.default('http://notification-controller.flux-system.svc.cluster.local./'),

  // Only the administrator may say where a cloud is, since the controller's own identity goes there.
  AWS_ENDPOINT_URL: url.optional(),
  GCP_ENDPOINT_URL: url.optional(),
  AZURE_AUTHORITY_HOST: url.optional(),
  /** `{name}` stands for the vault's name. */
  AZURE_KEY_VAULT_URL: url.optional(),
});

export type Settings = z.infer<typeof settings>;
