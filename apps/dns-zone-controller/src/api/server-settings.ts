import {
  admissionRules,
  annotationsSchema,
  celIsDnsSubdomain,
  celMatches,
  dnsSubdomainSchema,
  labelsSchema,
  sizeRule,
  stricterOnApply,
  textMatching,
} from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { stringMap } from './group.ts';
import { service } from './service.ts';

/** Checked on apply only: a run that refused the spec would also stop sending zones to the running pods. */
const objectName = stricterOnApply(z.string(), dnsSubdomainSchema);

const addressList = z.array(z.string()).max(1000);
const keyAlgorithm = z.enum(['hmac-md5', 'hmac-sha1', 'hmac-sha224', 'hmac-sha256', 'hmac-sha384', 'hmac-sha512']);
export const ignored = z.looseObject({}).describe('Accepted, and has no effect.');

export const keyAlgorithms: readonly string[] = keyAlgorithm.options;

export const rndcSecretRef = z.object({
  name: z.string().describe("A Secret in the instance's namespace."),
  algorithm: keyAlgorithm.optional().describe('Default `hmac-sha256`.'),
  keyNameKey: z.string().optional().describe('Has no effect: rndc does not send the name of its key.'),
  secretKey: z.string().optional().describe('The entry that holds the key, in base64. Default `secret`.'),
});

const secretEntries = stringMap.meta({
  maxProperties: 1000,
  ...admissionRules({
    rule: `self.all(key, ${celMatches('key', /^[\w.-]{1,253}$/)})`,
    message: 'a key must be up to 253 letters, digits, "-", "_" and "."',
  }),
});

export const rndcKey = z.object({
  autoRotate: z.boolean().optional().describe('Replaces a generated key every `rotateAfter`.'),
  rotateAfter: textMatching(/^[0-9]+[hdw]$/, 'must be a whole number with h, d or w, such as 720h')
    .max(63)
    .optional()
    .describe('From `1h` to `8760h`. Default `720h`.'),
  algorithm: keyAlgorithm.optional().describe('Default `hmac-sha256`.'),
  secretRef: rndcSecretRef.optional().describe('A key of your own.'),
  secret: z
    .object({
      metadata: z
        .object({ name: objectName, labels: labelsSchema.optional(), annotations: annotationsSchema.optional() })
        .describe('Of the Secret.'),
      type: z.string().optional().describe("The Secret's type."),
      stringData: secretEntries.optional().describe('Entries, as text.'),
      data: secretEntries.optional().describe('Entries, in base64.'),
    })
    .optional()
    .describe('The Secret to create. If it gives no `secret` entry, one is generated.'),
});

export const bind9Config = z.object({
  recursion: z.boolean().optional().describe('Lets whoever `allowQuery` names resolve other domains. Default false.'),
  allowQuery: addressList
    .optional()
    .describe('Who may query: addresses, networks or names from `acls`. Default: anyone.'),
  allowTransfer: addressList.optional().describe('Who may copy the zones, in the same form. Default: nobody.'),
  forwarders: addressList.optional().describe('The servers that recursive queries go to.'),
  listenOn: addressList
    .optional()
    .describe("IPv4 addresses to listen on, which must include the pod's. Default `any`."),
  listenOnV6: addressList.optional().describe('The same for IPv6.'),
  dnssec: z
    .object({
      validation: z.boolean().optional().describe('Checks the signatures of recursive answers. Default false.'),
      signing: ignored.optional(),
    })
    .optional()
    .describe('Zones are never signed.'),
  rndcSecretRef: rndcSecretRef.optional().describe('Deprecated: use `rndcKey.secretRef`.'),
  bindcarConfig: ignored.optional(),
});

/** An empty class asks for a PersistentVolume that has none. */
const storageClassName = z.string().meta({
  maxLength: 253,
  ...admissionRules({
    rule: `self == '' || ${celIsDnsSubdomain('self')}`,
    message: 'must be empty, or the name of a StorageClass in lower-case letters, digits, "-" and "."',
  }),
});

const accessModes = stricterOnApply(
  z.array(z.string()),
  z.array(z.enum(['ReadWriteOnce', 'ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOncePod'])).min(1),
);

const medium = stricterOnApply(
  z.string(),
  textMatching(/^(Memory|HugePages(-.+)?)?$/, "must be Memory, or empty for the node's disk").max(63),
);

export const storage = z.object({
  storageType: z
    .enum(['emptyDir', 'persistentVolumeClaim'])
    .optional()
    .describe('Default `emptyDir`. With a claim there is one pod, which each rollout interrupts.'),
  emptyDir: z
    .object({
      medium: medium.optional().describe("`Memory`, or by default the node's disk."),
      sizeLimit: z
        .union([z.string(), z.int()])
        .meta(admissionRules(sizeRule('memory')))
        .optional()
        .describe('Such as `256Mi`.'),
    })
    .optional()
    .describe("As in a pod's volume."),
  persistentVolumeClaim: z
    .object({
      claimName: objectName.optional().describe('An existing claim. Without it, one is created.'),
      storageClassName: storageClassName.optional().describe("Default: the cluster's default class."),
      size: z
        .string()
        .meta(admissionRules(sizeRule('volume')))
        .optional()
        .describe('Default `1Gi`.'),
      accessModes: accessModes.optional().describe('Of the claim that is created.'),
    })
    .optional()
    .describe('For the storage type of that name.'),
});

/** What a cluster sets for all its instances, and an instance may set for itself. */
export const inheritable = {
  version: textMatching(/^\w[\w.-]{0,127}$/, 'must be an image tag, such as 9.18')
    .max(128)
    .optional()
    .describe('The tag of the BIND image. Default `9.20`, or for an instance from before that default `9.18`.'),
  image: z
    .object({
      image: stricterOnApply(z.string(), textMatching(/^\S+$/, 'must be an image reference, with no spaces').max(1024))
        .optional()
        .describe('A whole image reference, which beats `version`.'),
      imagePullPolicy: z.enum(['Always', 'IfNotPresent', 'Never']).optional().describe('As in a container.'),
      imagePullSecrets: z.array(z.string()).optional().describe('Names of Secrets with registry logins.'),
    })
    .optional()
    .describe('Where the BIND image comes from.'),
  configMapRefs: z
    .object({
      namedConf: objectName
        .optional()
        .describe('Must include `/etc/bind/catalog.conf` and `/etc/bind/named.conf.options`.'),
      namedConfOptions: objectName
        .optional()
        .describe('Must include `/etc/bind/catalog.options`, and listen on port 5353.'),
      namedConfZones: objectName.optional().describe('Adds zones of your own.'),
    })
    .optional()
    .describe('ConfigMaps that supply `named.conf`, `named.conf.options` and `named.conf.zones`.'),
  volumes: z
    .array(z.looseObject({ name: z.string().meta({ maxLength: 63 }) }))
    .max(100)
    .meta(
      admissionRules({
        rule: `self.all(each, ${celMatches('each.name', /^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/)} && self.exists_one(other, other.name == each.name))`,
        message: 'each volume needs a name of its own, in lower-case letters, digits and "-"',
      }),
    )
    .optional()
    .describe('As in a pod: an emptyDir, or a ConfigMap, Secret or claim named `bindy-...`.'),
  volumeMounts: z
    .array(z.looseObject({ name: z.string(), mountPath: z.string().describe('Under `/data/` or `/var/log/bind/`.') }))
    .max(100)
    .optional()
    .describe('As in a container.'),
};

export const acls = z.record(z.string(), addressList).describe('Named address lists, for use in the other lists.');
export const roleSettings = z.object({
  replicas: z.int().min(0).max(100).optional().describe('How many instances, each of one pod. Default 0.'),
  labels: labelsSchema.optional(),
  allowTransfer: addressList.optional().describe('Replaces `global.allowTransfer` for this role.'),
  service: service.optional().describe("Changes to each instance's Service."),
  rndcKey: rndcKey.optional().describe('How each instance gets its key.'),
  rndcSecretRef: rndcSecretRef.optional().describe('Deprecated: use `rndcKey.secretRef`.'),
});

export type Bind9Config = z.infer<typeof bind9Config>;
export type RndcKey = z.infer<typeof rndcKey>;
