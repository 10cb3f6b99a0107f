// Each SDK is loaded when a config first needs it: together they would double an idle controller's memory.
import type { ProxySettings } from '@trimtab/controller-host';
import { systemClock, type Clock } from '@trimtab/reconcile-kit';
import type { Spec } from '../api/config.ts';
import type { Settings } from '../settings.ts';
import type { Identity } from './identity.ts';
import type { StoreKind } from './rules.ts';
import type { Connection } from './store.ts';
import { connectVault } from './vault/login.ts';

export async function connect(
  kind: StoreKind,
  { provider, configs }: Pick<Spec, 'provider' | 'configs'>,
  identity: Identity,
  settings: Partial<Settings> & ProxySettings,
  clock: Clock = systemClock,
): Promise<Connection> {
  const { vault, aws, gcp, azure } = provider;
  if (vault) return connectVault(vault, identity, settings, clock);
  if (aws) {
    const account = (await import('./aws/account.ts')).awsAccount(aws, identity, settings);
    return kind === 'aws-parameter-store'
      ? (await import('./aws/parameter-store.ts')).connectParameterStore(account)
      : (await import('./aws/secrets-manager.ts')).connectSecretsManager(account);
  }
  if (gcp) {
    const project = await (await import('./gcp/project.ts')).gcpProject(gcp, identity, settings);
    return kind === 'gcp-parameter-manager'
      ? (await import('./gcp/parameter-manager.ts')).connectParameterManager(project)
      : (await import('./gcp/secret-manager.ts')).connectSecretManager(project);
  }
  if (!azure) throw new Error('spec.provider names no store');
  const credential = await (await import('./azure/credential.ts')).azureCredential(azure, identity, settings);
  if (kind === 'azure-key-vault') {
    return (await import('./azure/key-vault.ts')).connectKeyVault(azure.vaultName, credential, settings);
  }
  const endpoint =
    configs?.appConfigEndpoint ?? `https://${azure.vaultName.replaceAll('-vault', '-appconfig')}.azconfig.io`;
  return (await import('./azure/app-configuration.ts')).connectAppConfiguration(endpoint, credential, settings);
}
