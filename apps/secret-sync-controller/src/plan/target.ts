import type { Config, Spec } from '../api/config.ts';
import type { StoreKind } from '../stores/rules.ts';
import type { Naming } from './names.ts';

export const providerNames = ['vault', 'aws', 'gcp', 'azure', 'kubernetes'] as const;
export type ProviderName = (typeof providerNames)[number];

export interface Target extends Naming {
  readonly secretStore: StoreKind;
  /** Unset: each prefix's properties become one JSON secret. */
  readonly propertyStore?: StoreKind;
  /** For Kubernetes: the Secrets' namespace, and the one for keys that name no other. */
  readonly namespace?: string;
  readonly secretName?: string;
  readonly prunes?: boolean;
}

const storesOf: Record<ProviderName, [secrets: StoreKind, properties: StoreKind]> = {
  vault: ['vault', 'vault'],
  aws: ['aws-secrets-manager', 'aws-parameter-store'],
  gcp: ['gcp-secret-manager', 'gcp-secret-manager'],
  azure: ['azure-key-vault', 'azure-app-configuration'],
  kubernetes: ['kubernetes', 'kubernetes'],
};

export function providerOf({ provider }: Spec): ProviderName {
  return providerNames.find((name) => provider[name]) ?? 'vault';
}

export function targetOfConfig({ metadata: { namespace, name }, spec }: Config): Target {
  const secretName = spec.provider.kubernetes?.secretName ?? name;
  return { ...targetOf(providerOf(spec), spec), namespace, secretName, prunes: spec.prune };
}

export function targetOf(provider: ProviderName, { secrets, configs }: Pick<Spec, 'secrets' | 'configs'>): Target {
  const [secretStore, usual] = storesOf[provider];
  const usesParameterManager = provider === 'gcp' && configs?.store?.toLowerCase() === 'parametermanager';
  const propertyStore = usesParameterManager ? 'gcp-parameter-manager' : usual;
  return {
    secretStore,
    propertyStore: configs?.enabled ? propertyStore : undefined,
    environment: secrets.environment ?? 'default',
    suffix: secrets.suffix,
    parameterPath: configs?.parameterPath,
  };
}
