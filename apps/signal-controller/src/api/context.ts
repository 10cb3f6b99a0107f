import { z } from 'zod';

export const textMap = z.record(z.string(), z.string());
const metadata = { name: z.string(), labels: textMap.optional(), annotations: textMap.optional() };

const detectedLabels = z
  .object({
    gitOpsManaged: z.boolean(),
    gitOpsTool: z.string().describe('`argocd` or `flux`.'),
    helmManaged: z.boolean(),
    pdbProtected: z.boolean(),
    hpaEnabled: z.boolean(),
    stateful: z.boolean(),
    networkIsolated: z.boolean(),
    serviceMesh: z.string().describe('`istio`, `linkerd`, or empty for none.'),
    resourceQuotaConstrained: z.boolean(),
    failedDetections: z.array(z.string()).describe('What could not be found out. Those fields are left out.'),
  })
  .partial();

const owner = z.object({
  namespace: z.string().optional(),
  kind: z.string(),
  name: z.string(),
  api_version: z.string().optional(),
});

export const kubernetesContext = z
  .object({
    namespace: z.object(metadata),
    workload: z.object({ kind: z.string(), ...metadata }),
    ownerChain: z.array(owner).describe("The target's controllers, nearest first."),
    detectedLabels,
    customLabels: z.record(z.string(), z.array(z.string())),
    degradedMode: z.boolean().describe('The target was not found.'),
    clusterID: z.string(),
    cluster: z.object({ labels: textMap.optional() }),
  })
  .partial();

export type KubernetesContext = z.infer<typeof kubernetesContext>;
export type DetectedLabels = z.infer<typeof detectedLabels>;
export type Owner = z.infer<typeof owner>;
