import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { makePrivateFolder, writePrivateFile } from '@trimtab/test-kit/servers';
import { execa } from 'execa';
import { blobPath, changeCache, claimBlob, type Descriptor } from './blob-store.ts';
import { sourcesOf, stageLayer } from './layer-files.ts';
import { toolchainInImage, type ImageRecipe, type Layer } from './recipe.ts';

export interface BuiltImage {
  recipe: ImageRecipe;
  manifest: Descriptor;
  /** The manifest, the configuration and the layers. */
  blobs: Descriptor[];
}

const searchPath = [toolchainInImage, '/usr/local', '/usr', ''].map((root) => `${root}/sbin:${root}/bin`).join(':');

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

function storeJson(cache: string, type: string, value: object): Descriptor {
  const text = JSON.stringify(value);
  const mediaType = `application/vnd.oci.image.${type}.v1+json`;
  const descriptor = { mediaType, digest: `sha256:${sha256(text)}`, size: Buffer.byteLength(text) };
  if (!claimBlob(cache, descriptor)) writePrivateFile(join(cache, blobPath(descriptor)), text);
  return descriptor;
}

/** The same files give the same digest, so a rebuild that changes nothing restarts no pod. */
async function packLayer(cache: string, layer: Layer, sources: Map<string, string>): Promise<Descriptor> {
  const work = fs.mkdtempSync(join(cache, 'work', 'layer-'));
  try {
    const [root, archive] = [makePrivateFolder(join(work, 'root')), join(work, 'layer.tar')];
    await stageLayer(layer, sources, root);
    await execa`tar --create --file=${archive} --sort=name --mtime=@0 --numeric-owner --mode=a+rX -C ${root} .`;
    const hash = createHash('sha256');
    await pipeline(fs.createReadStream(archive, { highWaterMark: 1 << 20 }), hash);
    const descriptor = {
      mediaType: 'application/vnd.oci.image.layer.v1.tar',
      digest: `sha256:${hash.digest('hex')}`,
      size: fs.statSync(archive).size,
    };
    if (!claimBlob(cache, descriptor)) fs.renameSync(archive, join(cache, blobPath(descriptor)));
    return descriptor;
  } finally {
    fs.rmSync(work, { recursive: true, force: true });
  }
}

async function cachedLayer(cache: string, layer: Layer): Promise<Descriptor> {
  const sources = await sourcesOf(layer);
  const stamps = [...sources].sort().map(([path, source]) => {
    const { size, mtimeMs } = fs.statSync(source);
    return [path, size, mtimeMs];
  });
  const record = join(cache, 'layers', sha256(JSON.stringify([layer, stamps])));
  let descriptor = fs.existsSync(record) ? (JSON.parse(fs.readFileSync(record, 'utf8')) as Descriptor) : undefined;
  if (descriptor === undefined || !claimBlob(cache, descriptor)) {
    descriptor = await packLayer(cache, layer, sources);
  }
  writePrivateFile(record, JSON.stringify(descriptor));
  return descriptor;
}

export function imageEnvironment({ env }: ImageRecipe): string[] {
  return Object.entries({ PATH: searchPath, ...env }).map(([name, value]) => `${name}=${value}`);
}

async function storeImage(recipe: ImageRecipe, cache: string): Promise<BuiltImage> {
  const layers: Descriptor[] = [];
  for (const layer of recipe.layers)
    layers.push(await cachedLayer(cache, typeof layer === 'function' ? await layer(cache) : layer));
  const config = storeJson(cache, 'config', {
    os: 'linux',
    architecture: process.arch === 'x64' ? 'amd64' : process.arch,
    config: {
      Entrypoint: recipe.entrypoint,
      Cmd: recipe.command,
      User: recipe.user,
      StopSignal: recipe.stopSignal,
      Env: imageEnvironment(recipe),
    },
    rootfs: { type: 'layers', diff_ids: layers.map(({ digest }) => digest) },
  });
  const manifest = storeJson(cache, 'manifest', { schemaVersion: 2, config, layers });
  return { recipe, manifest, blobs: [manifest, config, ...layers] };
}

/** Writes the image's blobs into the cache, which several processes may share. */
export function buildImage(recipe: ImageRecipe, cache: string): Promise<BuiltImage> {
  return changeCache(cache, () => storeImage(recipe, cache));
}

/** Lays the image's files out in a folder, as a container would see them. */
export async function unpackImage(recipe: ImageRecipe, cache: string, folder: string): Promise<void> {
  const [, , ...layers] = (await buildImage(recipe, cache)).blobs;
  for (const layer of layers) await execa`tar --extract --file=${join(cache, blobPath(layer))} -C ${folder}`;
}
