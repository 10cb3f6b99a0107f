import {
  admissionRules,
  celRules,
  defineResource,
  textMatching,
  type ObjectOf,
  type Run,
  type StatusOf,
} from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { decryption } from './decryption.ts';
import { fileRule, quotes } from './files.ts';
import { provider } from './provider.ts';
import { httpUrl, reference } from './references.ts';
import { status } from './status.ts';

export const group = 'secret-management.octopilot.io';

const duration = textMatching(/^[0-9]{1,9}[smhdSMHD]$/, 'must be a whole number with s, m, h or d, such as 5m').max(63);

const folder = z
  .string()
  .max(4096)
  .refine((path) => !/\p{Cc}/u.test(path), 'must hold no control character')
  .refine((path) => !path.split('/').includes('..'), 'must stay inside the source, with no ".."');
const namePart = textMatching(/^[a-zA-Z0-9_-]*$/, 'must be letters, digits, "-" and "_"').max(255);

export const secretsSpec = z
  .object({
    environment: textMatching(
      /^[a-z0-9]([-a-z0-9_.]*[a-z0-9])?$/,
      'must be lower-case letters, digits, "-", "_" and ".", with a letter or digit at both ends',
    )
      .max(63)
      .optional()
      .describe('The profile folder to read. Needed unless `files` is set.'),
    files: z
      .array(fileRule)
      .min(1)
      .max(50)
      .optional()
      .describe('Reads the files that match, in place of profiles. The first match decides.'),
    quotes,
    basePath: folder.optional().describe('Where to look for files. Default: the root.'),
    kustomizePath: folder
      .optional()
      .describe('Builds this kustomization and syncs its Secrets, in place of the files.'),
    prefix: namePart.optional().describe("Starts every name. Default for a profile: the service's folder."),
    suffix: namePart.optional().describe('Ends every name.'),
  })
  .meta(celRules(['has(self.environment) || has(self.files)', 'set environment or files']));

export const configsSpec = z.object({
  enabled: z.boolean().default(false).describe('Syncs each property by itself, and not all as one JSON secret.'),
  store: z
    .enum(['secretManager', 'SecretManager', 'parameterManager', 'ParameterManager'])
    .optional()
    .describe('GCP only. Default: Secret Manager.'),
  parameterPath: textMatching(
    /^(\/[a-zA-Z0-9._-]+)+$/,
    'must be a path such as /shop/prod, of letters, digits, "-", "_" and ".", with no "/" at its end',
  )
    .max(2048)
    .optional()
    .describe('AWS only. Default: `/<prefix>/<environment>`.'),
  syntax: z
    .enum(['literal', 'java'])
    .optional()
    .describe('`java` reads escapes, `:` and continued lines as Java does.'),
  appConfigEndpoint: httpUrl.optional().describe("Azure only. Default: derived from the vault's name."),
});

const annotationPart = textMatching(
  /^[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$/,
  'must be letters, digits, "-", "_" and ".", with a letter or digit at both ends',
).max(253);
const subscription = z.object({
  trigger: annotationPart.describe('Such as `on-sync-failed`.'),
  service: annotationPart.describe('A notification service of Argo CD, such as `slack`.'),
  channel: z.string().describe('The recipient at that service.'),
});
/** After its domain, an annotation's key has at most 63 characters: here `subscribe.<trigger>.<service>`. */
const subscriptions = z
  .array(subscription)
  .max(50)
  .meta(
    admissionRules({
      rule: 'self.all(each, size(each.trigger) + size(each.service) <= 52)',
      message:
        'a trigger and its service go into the key of an annotation, so together they have at most 52 characters',
    }),
  );
const optionalTexts = (names: string[], schema: z.ZodType = z.string()): Record<string, z.ZodType> =>
  Object.fromEntries(names.map((name) => [name, schema.optional()]));
const logAreas = ['secrets', 'properties', 'reconciliation', 'git', 'kustomize', 'diffDiscovery', 'sops', 'provider'];

const spec = z.object({
  sourceRef: reference
    .extend({
      kind: z
        .string()
        .default('GitRepository')
        .describe(
          "Flux's `GitRepository`, `OCIRepository` or `Bucket`, Argo CD's `Application`, or a kind that exports credentials. `kubectl api-resources --categories credential-sources` lists those.",
        ),
      gitCredentials: reference
        .optional()
        .describe("For an Application: a Secret, by default in the Application's namespace. Default: Argo CD's own."),
    })
    .describe("Where the values come from. The namespace defaults to the config's."),
  provider: provider.describe('The secret store: exactly one of `gcp`, `aws`, `azure`, `vault` and `kubernetes`.'),
  decryption: decryption.optional().describe('The keys and key services that open the files.'),
  secrets: secretsSpec.describe('Which files are read, and how the secrets are named.'),
  configs: configsSpec.optional().describe('Where the values of `application.properties` go.'),
  reconcileInterval: duration.default('1m').describe('How often the store is checked for drift.'),
  diffDiscovery: z.boolean().default(true).describe('Reports values that were changed in the store.'),
  triggerUpdate: z.boolean().default(true).describe('False: creates missing secrets, and changes no value.'),
  overwriteUnmanaged: z.boolean().default(false).describe('Takes over an unmarked secret that has another value.'),
  prune: z.boolean().default(false).describe("Deletes this config's secrets when their keys leave the source."),
  pruneLimit: z.int().min(0).optional().describe('Pruning more than this many at once waits to be confirmed.'),
  deletionPolicy: z.enum(['Retain', 'Delete']).default('Retain').describe('What deleting the config does to them.'),
  suspend: z.boolean().default(false).describe('Nothing is read, written or deleted until it is unset.'),
  suspendGitPulls: z.boolean().default(false).describe('Suspends the Flux source, and goes on repairing drift.'),
  notifications: z
    .object({
      fluxcd: z
        .object({ providerRef: reference.describe('The Provider.') })
        .optional()
        .describe('Sends drift to a Flux Provider.'),
      argocd: z
        .object({
          subscriptions: subscriptions.describe('Each becomes an annotation on the Application.'),
        })
        .optional()
        .describe('Subscribes the Application to Argo CD notifications.'),
    })
    .optional()
    .describe('Who is told of trouble.'),
  gitRepositoryPullInterval: duration.optional().describe('Has no effect: sources are watched.'),
  otel: z
    .object({
      type: z.enum(['otlp', 'Otlp', 'datadog', 'Datadog']),
      ...optionalTexts(['endpoint', 'serviceName', 'serviceVersion', 'environment', 'site', 'apiKey']),
    })
    .optional()
    .describe("Has no effect: use the controller's `OTEL_*` settings."),
  logging: z
    .object(optionalTexts(logAreas, z.enum(['ERROR', 'WARN', 'INFO', 'DEBUG'])))
    .optional()
    .describe("Has no effect: use the controller's `LOG_LEVEL`."),
  hotReload: z
    .object({ enabled: z.boolean().optional(), ...optionalTexts(['configMapName', 'configMapNamespace']) })
    .optional()
    .describe('Has no effect: the controller reads its settings at start.'),
});

/** The fields that decide whether deleting a config touches its store. */
export const deletionSpec = spec.pick({ deletionPolicy: true, suspend: true });

export const SecretManagerConfig = defineResource({
  group,
  version: 'v1beta1',
  kind: 'SecretManagerConfig',
  categories: ['readiness-sources'],
  plural: 'secretmanagerconfigs',
  shortNames: ['smc'],
  description: 'Keeps the secrets of one source in one secret store.',
  spec,
  status,
  columns: [
    { name: 'Phase', jsonPath: '.status.phase' },
    { name: 'Description', jsonPath: '.status.description' },
  ],
});

export type Config = ObjectOf<typeof SecretManagerConfig>;
export type Spec = Config['spec'];
export type Status = StatusOf<Config>;
export type ConfigRun = Run<Config>;
