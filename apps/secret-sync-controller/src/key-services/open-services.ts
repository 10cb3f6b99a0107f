import { isOutcome, type Outcome } from '@trimtab/reconcile-kit';
import type { Pass } from '../context.ts';
import type { KeyService, KeyServices } from '../sops/keyring.ts';
import { SopsError } from '../sops/sops-error.ts';
import { identityOf, type Identity } from '../stores/identity.ts';
import { StoreError, type Call } from '../stores/store.ts';
import { vaultSession } from '../stores/vault/login.ts';
import { vaultTransit } from './vault.ts';

export interface OpenServices {
  readonly services: KeyServices;
  /** Changes with any Secret that they log in with. */
  readonly version: string;
}

/** The key services of `spec.decryption`, for one pass. None is loaded or logged in to until a file needs it. */
export async function openKeyServices({
  config,
  run,
  tenant,
  settings,
  manager,
  metrics,
}: Pass): Promise<OpenServices | Outcome> {
  const { aws, gcp, azure, vault } = config.spec.decryption ?? {};
  type Connect = (identity: Identity, call: Call) => KeyService | Promise<KeyService>;
  const offers: ([keyof KeyServices, Parameters<typeof identityOf>[0]['provider'], Connect] | undefined)[] = [
    aws && ['kms', { aws }, async (identity, call) => (await import('./aws.ts')).awsKms(aws, identity, settings, call)],
    gcp && [
      'gcp_kms',
      { gcp },
      async (identity, call) => (await import('./gcp.ts')).gcpKms(gcp, identity, settings, call),
    ],
    azure && [
      'azure_kv',
      { azure },
      async (identity, call) => (await import('./azure.ts')).azureKeys(azure, identity, settings, call),
    ],
    vault && [
      'hc_vault',
      { vault },
      (identity, call) => vaultTransit(vault, vaultSession(vault, identity, settings, manager.clock), call),
    ],
  ];
  const services: KeyServices = {};
  const versions: (string | undefined)[] = [];
  for (const [field, provider, connect] of offers.filter((offer) => offer !== undefined)) {
    const identity = await identityOf({ provider }, tenant);
    if (isOutcome(identity)) return identity;
    versions.push(identity.secret?.version);
    const call: Call = (_kind, send) =>
      metrics.storeCall(() => send(run.signal), { provider: field, operation: 'decrypt' });
    services[field] = onDemand(async () => connect(identity, call));
  }
  return { services, version: versions.join() };
}

/** After an outage the pass's other files for that key fail at once, where each would wait for a timeout of its own. */
function onDemand(connect: () => Promise<KeyService>): KeyService {
  let service: Promise<KeyService> | undefined;
  const outages = new Map<string, SopsError>();
  return async (entry) => {
    // Another region or role of the same service may well work.
    const key = JSON.stringify(entry ?? null, ['arn', 'role', 'resource_id']);
    const outage = outages.get(key);
    if (outage) throw outage;
    try {
      return await (
        await (service ??= connect())
      )(entry);
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      const failure = new SopsError('key_service_error', `cannot be decrypted now: ${error.message}`);
      if (error.failure !== 'refused') outages.set(key, failure);
      throw failure;
    }
  };
}
