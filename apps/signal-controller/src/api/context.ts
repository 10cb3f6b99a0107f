import { z } from 'zod';

export const textMap = z.record(z.string(), z.string());
const metadata = { name: z.string(), labels: textMap.optional(), annotations: textMap.optional() };

const detectedLabels = z
  .object({
    gitOpsManaged: z.boolean().describe('The target, an owner or the namespace has a mark of Argo CD or Flux.'),
    gitOpsTool: z.string().describe('`argocd` or `flux`.'),
    helmManaged: z.boolean().describe("The target or an owner has Helm's labels."),
    pdbProtected: z.boolean().describe("A disruption budget selects the target's pods."),
    hpaEnabled: z.boolean().describe('An autoscaler names the target or an owner.'),
    stateful: z.boolean().describe('The target or an owner is a StatefulSet.'),
    networkIsolated: z.boolean().describe('The namespace has a NetworkPolicy.'),
    serviceMesh: z.string().describe('`istio`, `linkerd`, or empty for none.'),
    resourceQuotaConstrained: z.boolean().describe('The namespace has a ResourceQuota.'),
    failedDetections: z.array(z.string()).describe('What could not be found out. Those fields are left out.'),
  })
  .partial();

const owner = z.object({
  namespace: z.string().optional(),
  kind: z.string(),
  name: z.string(),
  api_version: z.string().optional().describe("The owner's API group and version."),
});

export const kubernetesContext = z
  .object({
    namespace: z.object(metadata).describe("The target's namespace."),
    workload: z.object({ kind: z.string(), ...metadata }).describe('The target itself.'),
    ownerChain: z.array(owner).describe("The target's controllers, nearest first."),
    detectedLabels: detectedLabels.describe('How the target is run. False always means that it was looked for.'),
    customLabels: z.record(z.string(), z.array(z.string())).describe('The labels that the policy gave.'),
    degradedMode: z.boolean().describe('The target was not found.'),
    clusterID: z.string().describe("The signal's `clusterID`."),
    cluster: z.object({ labels: textMap.optional() }).describe('Stays empty: only this cluster is read.'),
  })
  .partial();

export type KubernetesContext = z.infer<typeof kubernetesContext>;
export type DetectedLabels = z.infer<typeof detectedLabels>;
export type Owner = z.infer<typeof owner>;
