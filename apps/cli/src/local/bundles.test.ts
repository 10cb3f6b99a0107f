import { afterAll, expect, it } from '@jest/globals';
import { tempFolder } from '@trimtab/testbed';
import { digestOfSources } from './bundles.ts';

const files = tempFolder('bundles');
afterAll(files.remove);

it.each([
  ['apps/dns/src/zones/new.ts', true],
  ['apps/dns/src/policy/default.rego', true],
  ['apps/dns/package.json', true],
  ['libs/kit/src/index.ts', true],
  ['package-lock.json', true],
  ['tools/src/bundle.ts', true],
  ['apps/secrets/src/main.ts', false],
  ['docs/dns.md', false],
])('after an edit of %s, the app dns is bundled again: %s', (path, isBundledAgain) => {
  files.write({ [path]: 'before' });
  const before = digestOfSources('dns', files.path);
  files.write({ [path]: 'edited' });
  expect(digestOfSources('dns', files.path) !== before).toBe(isBundledAgain);
});
