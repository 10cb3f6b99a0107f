import { celRules } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { restoreSource } from './backup-fields.ts';
import { externalDatabase } from './external-database.ts';
import {
  dnsLabel,
  dnsName,
  keyRef,
  localRef,
  port,
  quantity,
  s3Bucket,
  text,
  volume as volumeShape,
} from './fields.ts';

const quantities = z.record(z.string(), quantity).optional();
const asInPod = z.looseObject({});

const envVar = z.object({
  name: z.string().regex(/^[A-Za-z_][\w.-]*$/),
  value: z.string().optional().describe('The value itself.'),
  valueFrom: z
    .object({ secretKeyRef: keyRef.optional(), configMapKeyRef: keyRef.optional() })
    .optional()
    .describe('Where the value is, instead. Pods roll when it changes.'),
});

const podShape = {
  image: z.string().regex(/^\S+$/).optional().describe('Replaces the image of the set that `chartVersion` names.'),
  resources: z
    .object({
      requests: quantities.describe('What the scheduler sets aside.'),
      limits: quantities.describe('The most that it may use.'),
    })
    .optional()
    .describe('As in a container.'),
  placement: z
    .object({
      nodeSelector: z.record(z.string(), z.string()).optional().describe('Labels that a node must have.'),
      tolerations: z.array(asInPod).optional().describe('As in a pod.'),
      affinity: asInPod.optional().describe('As in a pod.'),
      topologySpreadConstraints: z.array(asInPod).optional().describe('As in a pod.'),
      priorityClassName: dnsName.optional().describe('As in a pod.'),
    })
    .optional()
    .describe('These fields of a pod.'),
  env: z.array(envVar).max(200).optional().describe("Added to the environment. It wins over the operator's values."),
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
  name: z
    .string()
    .regex(/^[a-z][a-z0-9_]*$/)
    .describe('As Auth knows it, such as `github` or `linkedin_oidc`.'),
  clientId: text.describe('Of your app at that provider.'),
  clientSecretRef: keyRef,
  url: text.optional().describe('For a provider that you host, such as GitLab or Keycloak.'),
});

const s3 = s3Bucket.extend({ forcePathStyle: z.boolean().optional().describe('Default: true with an `endpoint`.') });

const functionSource = z.object({
  name: z
    .string()
    .max(63)
    .regex(/^\w[\w-]*$/)
    .meta(celRules(["self != 'main'", 'the name main belongs to the router'])),
  configMapRef: localRef.describe('Each key is a file of the function, starting with `index.ts`.'),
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
  gateway: component.describe('The nginx in front of all services.'),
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
