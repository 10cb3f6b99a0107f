import { Readable } from 'node:stream';
import { expect, it } from '@jest/globals';
import { keepSecrets } from './output.ts';

const secrets = ['kind: Secret\nstringData:\n  A: |\n    é😀\n    ---\n', 'apiVersion: v1\nkind: Secret\n'];
const others = ['data:\n  a: |\n    kind: Secret\nkind: ConfigMap\n', 'kind: SecretStore\n'];
const output = Buffer.from([others[0], secrets[0], others[1], secrets[1]].join('---\n'));

it('keeps only the Secrets, wherever the chunks end', async () => {
  for (let size = 1; size <= output.length; size++) {
    const chunks = [];
    for (let at = 0; at < output.length; at += size) chunks.push(output.subarray(at, at + size));
    expect(await keepSecrets(Readable.from(chunks), output.length)).toBe(secrets.join('---\n'));
  }
});

it('counts what it drops toward the limit', async () => {
  expect(await keepSecrets(Readable.from([output]), output.length - 1)).toBeUndefined();
});
