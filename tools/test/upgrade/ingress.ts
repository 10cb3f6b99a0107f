// The cluster has no ingress controller, so the test does its part.
import { list, patch } from './cluster.ts';

export const projectHost = { name: 'shop-api.supabase.test', address: '192.0.2.10' };

export async function giveIngressesAddress(namespace: string) {
  const ingresses = `/apis/networking.k8s.io/v1/namespaces/${namespace}/ingresses`;
  const status = { loadBalancer: { ingress: [{ ip: projectHost.address }] } };
  for (const { metadata } of await list(ingresses)) await patch(`${ingresses}/${metadata.name}/status`, { status });
}
