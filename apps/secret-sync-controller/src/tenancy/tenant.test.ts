import { expect, it } from '@jest/globals';
import { KubeError } from '@trimtab/reconcile-kit';
import { Tenant } from './tenant.ts';

it.each([
  [403, "needs the namespace team in the chart's tokenNamespaces"],
  [404, "the server's words"],
])('a token request that is answered with %i says: %s', async (code, words) => {
  const client = { json: () => Promise.reject(new KubeError('POST', { code, message: "the server's words" })) };
  const tenant = new Tenant({ namespace: 'ours', trustedNamespaces: [], client }, 'team', {});
  await expect(tenant.tokens({ name: 'sync' }, 'vault')()).rejects.toThrow(words);
});
