import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { blobPath, pruneImageCache } from './blob-store.ts';
import { buildImage } from './build-image.ts';

let folder, cache;
beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'trimtab-images-'));
  cache = join(folder, 'cache');
});
afterEach(() => fs.rmSync(folder, { recursive: true }));

function recipeWith(text) {
  fs.writeFileSync(join(folder, 'main.js'), text);
  return { names: ['app:1'], layers: [{ copies: { '/main.js': join(folder, 'main.js') } }] };
}

const identities = ({ blobs }) =>
  blobs.map((blob) => fs.statSync(join(cache, blobPath(blob)))).map(({ ino, ctimeMs }) => [ino, ctimeMs]);

it('leaves stored blobs untouched, which another process may be reading, when the same image is built again', async () => {
  const builds = Array.from({ length: 4 }, async () => identities(await buildImage(recipeWith('one'), cache)));
  const [first, ...others] = await Promise.all(builds);
  others.push(identities(await buildImage(recipeWith('one'), cache)));
  expect(others).toEqual(others.map(() => first));
});

it('prunes only the blobs that no build has used for a day', async () => {
  const [old, kept] = [await buildImage(recipeWith('old'), cache), await buildImage(recipeWith('kept'), cache)];
  for (const entry of fs.globSync(`${cache}/{blobs/sha256,used}/*`)) fs.utimesSync(entry, 0, 0);
  await buildImage(recipeWith('kept'), cache);
  await pruneImageCache(cache);
  const presence = ({ blobs }) => blobs.map((blob) => fs.existsSync(join(cache, blobPath(blob))));
  expect([presence(old), presence(kept)]).toEqual([
    [false, false, false],
    [true, true, true],
  ]);
});
