import { z } from 'zod';
import type { GcpProvider } from '../api/provider.ts';
import type { Context } from '../context.ts';
import type { KeyService } from '../sops/keyring.ts';
import { gcpAuthClient, gcpError } from '../stores/gcp/project.ts';
import type { Identity } from '../stores/identity.ts';
import { sdkCall } from '../stores/sdk-calls.ts';
import type { Call } from '../stores/store.ts';
import { matching, parseEntry } from './entries.ts';

const kmsKey = z.object({
  resource_id: matching(/^projects\/\w[\w.:-]*\/locations\/[\w-]+\/keyRings\/[\w-]+\/cryptoKeys\/[\w-]+$/),
  enc: z.base64(),
});

export function gcpKms(
  { auth }: Pick<GcpProvider, 'auth'>,
  identity: Identity,
  settings: Context['settings'],
  limited: Call,
): KeyService {
  const call = sdkCall(limited, gcpError);
  const { origin } = new URL(settings.GCP_ENDPOINT_URL ?? 'https://cloudkms.googleapis.com');
  let client: ReturnType<typeof gcpAuthClient> | undefined;
  return async (entry) => {
    const { resource_id: name, enc: ciphertext } = parseEntry(kmsKey, entry, 'GCP KMS');
    const authClient = await (client ??= gcpAuthClient({ auth }, identity, settings));
    const request = { method: 'POST', url: `${origin}/v1/${name}:decrypt`, data: { ciphertext } };
    const { data } = await call('read', (signal) => authClient.request<{ plaintext?: string }>({ ...request, signal }));
    return Buffer.from(data.plaintext ?? '', 'base64');
  };
}
