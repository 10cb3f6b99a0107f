import type { Spec } from '../api/config.ts';
import type { StoreKind } from '../stores/rules.ts';
import type { Naming } from './names.ts';

export const providerNames = ['vault', 'aws', 'gcp', 'azure'] as const;
export type ProviderName = (typeof providerNames)[number];

export interface Target extends Naming {
  readonly secretStore: StoreKind;
  /** Unset: each prefix's properties become one JSON secret. */
  readonly propertyStore?: StoreKind;
}

const storesOf: Record<ProviderName, [secrets: StoreKind, properties: StoreKind]> = {
  vault: ['vault', 'vault'],
  aws: ['aws-secrets-manager', 'aws-parameter-store'],
  gcp: ['gcp-secret-manager', 'gcp-secret-manager'],
  azure: ['azure-key-vault', 'azure-app-configuration'],
};

export function providerOf({ provider }: Spec): ProviderName {
  return providerNames.find((name) => provider[name]) ?? 'vault';
}

export function targetOf(provider: ProviderName, { secrets, configs }: Pick<Spec, 'secrets' | 'configs'>): Target {
  const [secretStore, usual] = storesOf[provider];
  const usesParameterManager = provider === 'gcp' && configs?.store?.toLowerCase() === 'parametermanager';
  const propertyStore = usesParameterManager ? 'gcp-parameter-manager' : usual;
  return {
    secretStore,
    propertyStore: configs?.enabled ? propertyStore : undefined,
    environment: secrets.environment,
    suffix: secrets.suffix,
    parameterPath: configs?.parameterPath,
  };
}
