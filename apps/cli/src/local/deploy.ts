import * as local from '@trimtab/local-cluster';
import { secret } from '../demo/demo.ts';
import { announce } from '../terminal.ts';
import { paths } from './state.ts';

export const ingressDomain = 'supabase.test';

/** Only images that can be made from the toolchain run here. */
const absentComponents = ['auth', 'rest', 'realtime', 'storage', 'studio', 'functions'];

/** Not the standard variable, which a shell may hold for a collector that pods cannot reach. */
const collector = process.env.TRIMTAB_OTLP_ENDPOINT;

const values = {
  global: { env: collector ? [{ name: 'OTEL_EXPORTER_OTLP_ENDPOINT', value: collector }] : [] },
  'supabase-operator': {
    settings: {
      DEFAULT_INGRESS_CLASS: 'traefik',
      DEFAULT_INGRESS_DOMAIN: ingressDomain,
      CERT_MANAGER_ISSUER: 'none',
      INGRESS_TLS: false,
      COMPONENT_DEFAULTS: Object.fromEntries(absentComponents.map((name) => [name, { enabled: false }])),
    },
  },
  'dns-zone-controller': { replicas: 1 },
};

/** Brings the node up to date with the checkout. What has not changed is left running. */
export async function deploy(node: local.LocalNode, vaultToken: string): Promise<void> {
  announce("Making images from the toolchain's programs");
  await node.loadImages(Object.values(local.images), paths.imageCache);

  announce('Starting Traefik, Vault, Prometheus and the artifact server');
  await node.apply(...secret('vault', 'root-token', { token: vaultToken }));
  for (const addOn of local.addOns) await local.applyAddOn(node, addOn);
  await local.installCrds(node, [local.gitRepositoryCrd]);

  announce('Building the controllers, and installing the chart with Helm');
  await local.installChart(node, { controllers: local.controllers(), values, imageCache: paths.imageCache });
  for (const namespace of [...local.addOns, local.chartNamespace]) await local.waitForDeployments(node, namespace);
}
