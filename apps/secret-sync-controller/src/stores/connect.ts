import type { Spec } from '../api/config.ts';
import type { Settings } from '../settings.ts';
import type { Identity } from './identity.ts';
import type { StoreKind } from './rules.ts';
import type { Connection } from './store.ts';
import { connectVault } from './vault-login.ts';

export async function connect(
  kind: StoreKind,
  spec: Pick<Spec, 'provider' | 'configs'>,
  identity: Identity,
  _settings: Settings,
): Promise<Connection> {
  const { vault } = spec.provider;
  if (vault) return Promise.resolve(connectVault(vault, identity));
  throw new Error(`cannot connect to ${kind}`);
}
