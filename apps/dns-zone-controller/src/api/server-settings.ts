import { z } from 'zod';
import { stringMap } from './group.ts';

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

export const rndcKey = z.object({
  autoRotate: z.boolean().optional().describe('Replaces a generated key every `rotateAfter`.'),
  rotateAfter: z
    .string()
    .regex(/^[0-9]+[hdw]$/)
    .optional()
    .describe('From `1h` to `8760h`. Default `720h`.'),
  algorithm: keyAlgorithm.optional().describe('Default `hmac-sha256`.'),
  secretRef: rndcSecretRef.optional().describe('A key of your own.'),
  secret: z
    .object({
      metadata: z.object({ name: z.string(), labels: stringMap.optional(), annotations: stringMap.optional() }),
      type: z.string().optional(),
      stringData: stringMap.optional(),
      data: stringMap.optional(),
    })
    .optional()
    .describe('The Secret to create. If it gives no `secret` entry, one is generated.'),
});

export const bind9Config = z.object({
  recursion: z.boolean().optional(),
  allowQuery: addressList.optional(),
  allowTransfer: addressList.optional(),
  forwarders: addressList.optional(),
  listenOn: addressList.optional(),
  listenOnV6: addressList.optional(),
  dnssec: z.object({ validation: z.boolean().optional(), signing: ignored.optional() }).optional(),
  rndcSecretRef: rndcSecretRef.optional(),
  bindcarConfig: ignored.optional(),
});

export const service = z.object({
  annotations: stringMap.optional(),
  spec: z
    .looseObject({})
    .optional()
    .describe('Merged over the ServiceSpec. Ports merge by name; the selector is fixed.'),
});

export const storage = z.object({
  storageType: z.enum(['emptyDir', 'persistentVolumeClaim']).optional(),
  emptyDir: z
    .object({ medium: z.string().optional(), sizeLimit: z.union([z.string(), z.int()]).optional() })
    .optional(),
  persistentVolumeClaim: z
    .object({
      claimName: z.string().optional().describe('An existing claim. Without it, one is created.'),
      storageClassName: z.string().optional(),
      size: z.string().optional().describe('Default `1Gi`.'),
      accessModes: z.array(z.string()).optional(),
    })
    .optional(),
});

/** What a cluster sets for all its instances, and an instance may set for itself. */
export const inheritable = {
  version: z
    .string()
    .regex(/^\w[\w.-]{0,127}$/)
    .optional()
    .describe('The tag of the BIND image. Default `9.18`.'),
  image: z
    .object({
      image: z.string().optional(),
      imagePullPolicy: z.enum(['Always', 'IfNotPresent', 'Never']).optional(),
      imagePullSecrets: z.array(z.string()).optional(),
    })
    .optional(),
  configMapRefs: z
    .object({
      namedConf: z.string().optional(),
      namedConfOptions: z.string().optional(),
      namedConfZones: z.string().optional(),
    })
    .optional()
    .describe('ConfigMaps that supply `named.conf`, `named.conf.options` and `named.conf.zones`.'),
  volumes: z
    .array(z.looseObject({ name: z.string() }))
    .max(100)
    .optional(),
  volumeMounts: z
    .array(z.looseObject({ name: z.string(), mountPath: z.string() }))
    .max(100)
    .optional(),
};

export const acls = z.record(z.string(), addressList).describe('Named address lists, for use in the other lists.');
export const roleSettings = z.object({
  replicas: z.int().min(0).max(100).optional().describe('How many instances, each of one pod. Default 0.'),
  labels: stringMap.optional(),
  allowTransfer: addressList.optional(),
  service: service.optional(),
  rndcKey: rndcKey.optional(),
  rndcSecretRef: rndcSecretRef.optional().describe('Deprecated: use `rndcKey.secretRef`.'),
});

export type Bind9Config = z.infer<typeof bind9Config>;
export type RndcKey = z.infer<typeof rndcKey>;
