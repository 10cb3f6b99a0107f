import * as local from '@trimtab/local-cluster';
import type { Progress, Step } from '@trimtab/step-list';
import { secret } from '../demo/demo.ts';
import type { Bundles } from './bundles.ts';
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
      DEFAULT_CLASS: { namespaceSelector: {}, limits: { databaseReplicas: 3, domains: [ingressDomain] } },
    },
  },
  'secret-sync-controller': { aggregateRoles: true },
  'dns-zone-controller': { replicas: 1 },
};

/** Needs no node, so it can run while one starts. */
export async function buildImages({ status }: Progress): Promise<void> {
  for (const recipe of Object.values(local.images)) {
    status(recipe.names[0] ?? '');
    await local.buildImage(recipe, paths.imageCache);
  }
}

async function startAddOns(node: local.LocalNode, vaultToken: string, { status }: Progress): Promise<void> {
  await node.apply(...secret('vault', 'root-token', { token: vaultToken }));
  for (const addOn of local.addOns) await local.applyAddOn(node, addOn);
  for (const addOn of local.addOns)
    await local.waitForDeployments(node, addOn, (late) => status(`waiting for ${late}`));
}

async function installChart(node: local.LocalNode, bundles: Bundles, { status }: Progress): Promise<void> {
  status("loading the controllers' images");
  await local.installCrds(node, [local.gitRepositoryCrd]);
  await local.installChart(node, { controllers: local.controllers(), values, imageCache: paths.imageCache, bundles });
  await local.waitForDeployments(node, local.chartNamespace, (late) =>
    status(`waiting for ${late.replaceAll('trimtab-', '')}`),
  );
}

/** Brings the node up to date with the checkout. What has not changed is left running. */
export async function deploy(
  node: local.LocalNode,
  vaultToken: string,
  bundles: Promise<Bundles>,
  step: Step,
): Promise<void> {
  await step('Load the images into the node', () => node.loadImages(Object.values(local.images), paths.imageCache));
  await Promise.all([
    step('Start Traefik, Vault and Prometheus', (progress) => startAddOns(node, vaultToken, progress)),
    bundles.then((built) => step("Install Trimtab's Helm chart", (progress) => installChart(node, built, progress))),
  ]);
}
