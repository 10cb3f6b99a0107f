import { celRules, textMatching } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { httpUrl, objectName, reference, serviceAccountRef } from './references.ts';

const oneIdentity = celRules([
  '!(has(self.serviceAccountRef) && has(self.secretRef))',
  'set serviceAccountRef or secretRef, not both',
]);
const ownIdentity = "With neither reference, the controller's own identity is used, if the namespace is trusted.";
const workloadIdentity = z.enum(['workloadIdentity', 'WorkloadIdentity']).optional();
const gcpLocation = textMatching(/^[a-z]+-[a-z]+[0-9]+$/, 'must be a Google Cloud region, such as europe-west1').max(
  63,
);
export const vaultPath = textMatching(
  /^\/?[\w-][\w.-]*(\/[\w-][\w.-]*)*\/?$/,
  'must be a path of letters, digits, "-", "_" and ".", with no part that is empty or starts with a dot',
).max(4096);
const entraId = textMatching(/^[A-Za-z0-9][A-Za-z0-9.-]*$/, 'must be a GUID or a domain name').max(253);

export const gcp = z.object({
  projectId: textMatching(
    /^[a-z][a-z0-9-]{4,28}[a-z0-9]$/,
    'must be a project ID: 6 to 30 lower-case letters, digits and "-", starting with a letter',
  )
    .max(63)
    .describe('The project that holds the secrets.'),
  location: gcpLocation.optional().describe('Only a label. `replicaLocations` decides where values are kept.'),
  replicaLocations: z
    .array(gcpLocation)
    .min(1)
    .max(20)
    .optional()
    .describe('Where new secrets are replicated. Default: automatic replication.'),
  auth: z
    .object({
      authType: workloadIdentity.describe('Optional, since there is only one type.'),
      serviceAccountEmail: textMatching(
        /^[\w.-]+@[\w.-]+$/,
        'must be an email address, such as sync@shop.iam.gserviceaccount.com',
      )
        .max(320)
        .optional()
        .describe('The Google service account to act as.'),
      serviceAccountRef: serviceAccountRef.optional(),
      audience: textMatching(
        /^(\/\/iam\.googleapis\.com\/projects\/\S+|identitynamespace:[a-z0-9-]+\.svc\.id\.goog:https:\S+)$/,
        'must start with //iam.googleapis.com/projects/, or be identitynamespace:PROJECT.svc.id.goog:https://...',
      )
        .max(2048)
        .optional()
        .describe('The workload identity provider that trusts this cluster. Needed with `serviceAccountRef`.'),
      secretRef: reference.optional().describe('A Secret with a service account key in `credentials.json`.'),
    })
    .meta(oneIdentity)
    .refine((auth) => !auth.serviceAccountRef || auth.audience, 'serviceAccountRef needs audience')
    .optional()
    .describe(ownIdentity),
});

export const aws = z.object({
  region: textMatching(/^([a-z]{2,4}(-[a-z]+){1,2}-[0-9]+|local)$/, 'must be an AWS region, such as eu-west-1')
    .max(63)
    .describe('The region that holds the secrets.'),
  auth: z
    .object({
      authType: z.enum(['irsa', 'Irsa', 'IRSA']).optional().describe('Optional, since there is only one type.'),
      roleArn: textMatching(
        /^arn:[a-z-]+:iam::[0-9]{12}:role\/\S+$/,
        'must be the ARN of a role, such as arn:aws:iam::123456789012:role/shop',
      )
        .max(2048)
        .optional()
        .describe('The role to assume. Needed with `serviceAccountRef`.'),
      serviceAccountRef: serviceAccountRef.optional(),
      secretRef: reference
        .optional()
        .describe('A Secret with `access-key-id`, `secret-access-key` and perhaps `session-token`.'),
    })
    .meta(oneIdentity)
    .refine((auth) => !auth.serviceAccountRef || auth.roleArn, 'serviceAccountRef needs roleArn')
    .optional()
    .describe(ownIdentity),
});

export const azure = z.object({
  vaultName: textMatching(
    /^[a-zA-Z](-?[a-zA-Z0-9])+$/,
    'must be the name alone: letters, digits and single hyphens, starting with a letter and not ending in a hyphen',
  )
    .min(3)
    .max(24)
    .describe("The Key Vault's name."),
  location: textMatching(/^[a-z]+[0-9]*$/, 'must be an Azure region, such as westeurope')
    .max(256)
    .optional()
    .describe('Only a tag.'),
  auth: z
    .object({
      authType: workloadIdentity.describe('Optional, since there is only one type.'),
      clientId: entraId.optional().describe('The application or managed identity. Needed with either reference.'),
      tenantId: entraId.optional().describe('Needed with either reference.'),
      serviceAccountRef: serviceAccountRef.optional(),
      secretRef: reference.optional().describe('A Secret with `client-secret`.'),
    })
    .meta(oneIdentity)
    .refine(
      (auth) => !(auth.serviceAccountRef ?? auth.secretRef) || (auth.clientId && auth.tenantId),
      'serviceAccountRef and secretRef need clientId and tenantId',
    )
    .optional()
    .describe(ownIdentity),
});

export const vault = z.object({
  address: httpUrl.describe('The server, such as `https://vault.example.com:8200`.'),
  mount: vaultPath.default('secret').describe('Where the KV version 2 engine is mounted.'),
  namespace: vaultPath.optional().describe('The Vault namespace, such as `admin` on HCP Vault.'),
  caBundle: z
    .string()
    .max(65_536)
    .optional()
    .describe('The certificates to trust, as PEM. Default: those built into Node.js, and `NODE_EXTRA_CA_CERTS`.'),
  auth: z
    .object({
      tokenSecretRef: reference
        .extend({ key: z.string().default('token').describe('The entry that holds it.') })
        .optional()
        .describe('A Secret that holds a Vault token.'),
      kubernetes: z
        .object({
          role: z.string().min(1).describe('The Vault role to log in as.'),
          mount: vaultPath.default('kubernetes').describe('Where the Kubernetes auth method is mounted.'),
          serviceAccountRef,
        })
        .optional()
        .describe('Logs in with a token for the audience `vault`.'),
    })
    .meta(celRules(['has(self.tokenSecretRef) != has(self.kubernetes)', 'set one of tokenSecretRef and kubernetes']))
    .describe('How to log in: one of `tokenSecretRef` and `kubernetes`.'),
});

const kubernetes = z.object({
  secretName: objectName
    .optional()
    .describe("The Secret for keys that are in no manifest. Default: the config's name."),
  restartWorkloads: z
    .boolean()
    .optional()
    .describe('Rolls the Deployments, StatefulSets and DaemonSets that use a Secret whose values have changed.'),
});

export const provider = z
  .object({
    type: z.enum(['gcp', 'aws', 'azure', 'vault', 'kubernetes']).optional().describe('Has no effect.'),
    gcp: gcp.optional().describe('Google Secret Manager.'),
    aws: aws.optional().describe('AWS Secrets Manager.'),
    azure: azure.optional().describe('Azure Key Vault.'),
    vault: vault.optional().describe('HashiCorp Vault.'),
    kubernetes: kubernetes.optional().describe("Secrets in the config's own namespace."),
  })
  .meta(
    celRules([
      '[has(self.gcp), has(self.aws), has(self.azure), has(self.vault), has(self.kubernetes)].exists_one(given, given)',
      'set exactly one of gcp, aws, azure, vault and kubernetes',
    ]),
  );

export type GcpProvider = z.output<typeof gcp>;
export type AwsProvider = z.output<typeof aws>;
export type AzureProvider = z.output<typeof azure>;
export type VaultProvider = z.output<typeof vault>;
