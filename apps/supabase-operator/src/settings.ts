import { z } from 'zod';
import { refuseMistakes } from './api/component-mistakes.ts';
import { componentShapes } from './api/components.ts';
import { dnsLabel, dnsName } from './api/fields.ts';
import { classSpec } from './api/supabase-class.ts';
import { restApiSettings } from './rest-api/settings.ts';
import { imageSets, newestImageSet } from './stack/image-sets.ts';

const { database, ...services } = componentShapes;

/** Strict, because a misspelt default would otherwise go unseen. An external server is never a default. */
const componentDefaults = z
  .strictObject({
    database: database.omit({ external: true, restoreFrom: true, promote: true }).strict(),
    ...(Object.fromEntries(Object.entries(services).map(([name, shape]) => [name, shape.strict()])) as typeof services),
  })
  .partial()
  .superRefine(refuseMistakes);

const json = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue('must be JSON');
    return z.NEVER;
  }
});

/** The settings that rendering reads. */
const projectSettings = z.object({
  DEFAULT_INGRESS_CLASS: z.string().default('nginx'),
  DEFAULT_INGRESS_DOMAIN: dnsName.default('supabase.example.com'),
  CERT_MANAGER_ISSUER: z
    .string()
    .transform((issuer) => (issuer === 'none' ? '' : issuer))
    .default('letsencrypt-prod'),
  BACKUP_NAMESPACE: dnsLabel.default('supabase-backups'),
  INGRESS_TLS: z.stringbool().default(true),
  CLUSTER_DOMAIN: dnsName.default('cluster.local'),
  OPENSHIFT: z.stringbool().default(false),
  COMPONENT_DEFAULTS: json.pipe(componentDefaults).default({}),
});

export const settingsSchema = z.object({
  ...projectSettings.shape,
  SUPABASE_CHART_VERSION: z.enum([...imageSets.keys()]).default(newestImageSet),
  BACKUP_S3_IMAGE: z.string().default('rclone/rclone:1.73.3'),
  BACKUP_FILES_IMAGE: z.string().default('restic/restic:0.18.1'),
  DATABASE_TOOLS_REGISTRY: z.string().default('localhost'),
  DATABASE_TOOLS_IMAGE: z.string().min(1).optional(),
  WORKLOAD_UPDATES: z.enum(['manual', 'rolling']).default('manual'),
  SHARD_CACHE: z.stringbool().default(false),
  DEFAULT_CLASS: json.pipe(classSpec.strict()).optional(),
  ...restApiSettings,
});

export type Settings = z.infer<typeof settingsSchema>;
export type ProjectSettings = z.infer<typeof projectSettings>;

export function projectSettingsOf(settings: Settings): ProjectSettings {
  return Object.fromEntries(
    Object.entries(settings).filter(([name]) => name in projectSettings.shape),
  ) as ProjectSettings;
}
