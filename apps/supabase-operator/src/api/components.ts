import { admissionRules, annotationsSchema, celRules, textMatching } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { restoreSource } from './backup-fields.ts';
import { externalDatabase } from './external-database.ts';
import { dnsLabel, dnsName, keyRef, localRef, port, s3Bucket, text, volume as volumeShape } from './fields.ts';
import { placement } from './placement.ts';
import { resources } from './resources.ts';

const envVar = z.object({
  name: textMatching(
    /^[A-Za-z_][\w.-]*$/,
    'must be letters, digits, "_", "-" and ".", starting with a letter or "_"',
  ).max(1024),
  value: z.string().optional().describe('The value itself.'),
  valueFrom: z
    .object({ secretKeyRef: keyRef.optional(), configMapKeyRef: keyRef.optional() })
    .optional()
    .describe('Where the value is, instead. Pods roll when it changes.'),
});

/** As in a pod, a variable with neither is empty, and an empty `value` counts as none. */
const hasOneSource =
  "!has(each.valueFrom) || (!has(each.value) || each.value == '') && has(each.valueFrom.secretKeyRef) != has(each.valueFrom.configMapKeyRef)";
const oneSource = 'either a value, or a valueFrom with one of secretKeyRef and configMapKeyRef';

const env = z
  .array(envVar)
  .max(200)
  .meta(
    admissionRules({
      rule: `self.all(each, ${hasOneSource})`,
      message: `a variable takes ${oneSource}`,
      messageExpression: `'%s takes ${oneSource}'.format([self.filter(each, !(${hasOneSource}))[0].name])`,
    }),
  );

const podShape = {
  image: textMatching(/^\S+$/, 'must be an image reference, with no spaces')
    .max(1024)
    .optional()
    .describe('Replaces the image of the set that `chartVersion` names.'),
  resources: resources.optional().describe('As in a container.'),
  placement: placement.optional().describe('These fields of a pod.'),
  env: env.optional().describe("Added to the environment. It wins over the operator's values."),
};

const component = z.object({
  enabled: z.boolean().optional().describe('Default: true for all but the pooler, or as `COMPONENT_DEFAULTS` says.'),
  replicas: z.int().min(1).max(100).optional().describe('How many pods. Default 1.'),
  ...podShape,
});

const volume = volumeShape.optional();

const smtp = z.object({
  host: text.describe('The mail server.'),
  port: port.optional().describe('Default 587.'),
  username: text.optional().describe('The login at that server.'),
  passwordSecretRef: keyRef.optional(),
  senderEmail: text.describe('The address that mails come from.'),
  senderName: text.optional().describe('The name shown beside it.'),
});

const oauthProvider = z.object({
  name: textMatching(/^[a-z][a-z0-9_]*$/, 'must be lower-case letters, digits and "_", starting with a letter')
    .max(253)
    .describe('As Auth knows it, such as `github` or `linkedin_oidc`.'),
  clientId: text.describe('Of your app at that provider.'),
  clientSecretRef: keyRef,
  url: text.optional().describe('For a provider that you host, such as GitLab or Keycloak.'),
});

const s3 = s3Bucket.extend({ forcePathStyle: z.boolean().optional().describe('Default: true with an `endpoint`.') });

const functionSource = z.object({
  name: textMatching(/^\w[\w-]*$/, 'must be letters, digits, "_" and "-", and not start with "-"')
    .max(63)
    .meta(celRules(["self != 'main'", 'the name main belongs to the router'])),
  configMapRef: localRef.describe('Each key is a file of the function, starting with `index.ts`.'),
});

const notARange = 'must be an address range, such as 10.0.0.0/8 or fd00::/8';

/** Kubernetes 1.30 has no `isCIDR`, so the API server checks only the outline. */
const addressRange = textMatching(
  /^(([0-9]{1,3}[.]){3}[0-9]{1,3}|[0-9a-fA-F]*:[0-9a-fA-F:.]+)[/][0-9]{1,3}$/,
  notARange,
)
  .max(49)
  .refine((range) => z.union([z.cidrv4(), z.cidrv6()]).safeParse(range).success, {
    error: notARange,
    when: ({ issues }) => issues.length === 0,
  });

const keyedByName = { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] };

/** The parts of the stack. No field has a default here: those come from the operator's settings. */
export const componentShapes = {
  database: z
    .object({
      ...podShape,
      volume: volume.describe("Each member's volume."),
      allowFrom: z
        .array(dnsLabel)
        .max(200)
        .optional()
        .describe('Namespaces whose pods may reach Postgres and the pooler.'),
      replicas: z.int().min(1).max(9).optional().describe('The primary and its streaming replicas. Default 1.'),
      synchronous: z
        .boolean()
        .optional()
        .describe('A commit waits for a replica, while one is there, so that a failover loses no row. Default true.'),
      parameters: z
        .record(z.string(), z.union([z.string(), z.int()]))
        .meta({ maxProperties: 200 })
        .optional()
        .describe("Postgres' settings. Quote a value that is not a whole number, such as 'on' or '1.1'."),
      tls: z
        .object({
          secretRef: localRef
            .optional()
            .describe('A Secret with `tls.crt` and `tls.key`. Default: the operator issues one.'),
          extraNames: z
            .array(dnsName)
            .max(20)
            .optional()
            .describe('More host names for the certificate that is issued.'),
        })
        .optional()
        .describe("Postgres' certificate."),
      expose: z
        .object({
          sourceRanges: z.array(addressRange).min(1).max(100).describe('The address ranges that may connect.'),
          annotations: annotationsSchema.optional().describe('For the Service, to configure its load balancer.'),
        })
        .optional()
        .describe('Gives the primary a LoadBalancer, which requires TLS.'),
      promote: z
        .object({
          member: z.int().min(0).max(8).describe('Its number, as in `db-1`.'),
          force: z.boolean().optional().describe('Go on although the member may lack the last rows.'),
        })
        .optional()
        .describe('The member that is to be the primary.'),
      restoreFrom: restoreSource.optional().describe('Fills a new instance from a backup.'),
      external: externalDatabase.optional().describe('Use this server instead of running one.'),
    })
    .describe('Postgres.'),
  gateway: component
    .extend({
      trustedProxies: z
        .array(addressRange)
        .max(100)
        .optional()
        .describe(
          'Address ranges of the proxies in front of the gateway, whose X-Forwarded-For is believed. Default: the private ranges.',
        ),
    })
    .describe('The nginx in front of all services.'),
  auth: component
    .extend({
      siteUrl: text.optional().describe("Your app's address, where links in mails lead. Default: the API's URL."),
      redirectUrls: z.array(text).max(200).optional().describe('More addresses that a sign-in may lead back to.'),
      disableSignup: z.boolean().optional().describe('Refuses new users.'),
      autoConfirm: z.boolean().optional().describe('Accept new users without a mail. Default false.'),
      jwtExpirySeconds: z.int().min(1).optional().describe("The life of a user's token. Default 3600."),
      smtp: smtp.optional().describe('How Auth sends mails.'),
      providers: z
        .array(oauthProvider)
        .max(50)
        .meta(keyedByName)
        .optional()
        .describe('OAuth providers that users may sign in with.'),
    })
    .describe('Auth: sign-up, sign-in and tokens.'),
  rest: component
    .extend({
      schemas: z
        .array(z.string().min(1).max(63))
        .min(1)
        .max(100)
        .optional()
        .describe('The schemas that are served. Default: `public` and `graphql_public`.'),
      maxRows: z.int().min(1).optional().describe('The most rows in one answer. Default 1000.'),
    })
    .describe('PostgREST, which serves tables over HTTP.'),
  realtime: component.describe('Realtime: broadcasts, presence and changes to rows, over WebSockets.'),
  storage: component
    .extend({
      volume: volume.describe('For files, unless `s3` is set.'),
      fileSizeLimitBytes: z.int().min(1).optional().describe('The largest upload. Default 50 MiB.'),
      s3: s3.optional().describe('Keep files in this bucket instead of a volume.'),
    })
    .describe('Storage: uploads and downloads.'),
  imgproxy: component.omit({ replicas: true, placement: true }).describe("It runs in Storage's pods."),
  meta: component.describe('postgres-meta, through which Studio manages the database.'),
  studio: component.extend({ volume: volume.describe('For what Studio saves.') }).describe('Studio, the dashboard.'),
  functions: component
    .extend({
      verifyJwt: z.boolean().optional().describe('Refuse calls that have no valid token. Default true.'),
      sources: z.array(functionSource).max(200).meta(keyedByName).optional().describe('The functions.'),
    })
    .describe('The runtime of Edge Functions.'),
  pooler: component.describe('Supavisor, a pool of connections to Postgres.'),
};

export type ComponentName = keyof typeof componentShapes;
export type Components = { [Name in ComponentName]: z.infer<(typeof componentShapes)[Name]> };
export type Component = z.infer<typeof component>;

export const componentNames = Object.keys(componentShapes) as ComponentName[];
