import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { blobPath, pruneImageCache } from './blob-store.ts';
import type { BuiltImage } from './build-image.ts';
import { qualifiedName } from './recipe.ts';

interface Containerd {
  socket: string;
  snapshotter: string;
}

function writeIndex(folder: string, images: BuiltImage[]): void {
  const manifests = images.flatMap(({ recipe, manifest }) =>
    recipe.names.map((name) => ({ ...manifest, annotations: { 'io.containerd.image.name': qualifiedName(name) } })),
  );
  writeFileSync(join(folder, 'oci-layout'), JSON.stringify({ imageLayoutVersion: '1.0.0' }));
  writeFileSync(join(folder, 'index.json'), JSON.stringify({ schemaVersion: 2, manifests }));
}

/** Streams the images that containerd lacks to it, as one OCI archive. */
export async function importImages(images: BuiltImage[], cache: string, containerd: Containerd): Promise<void> {
  const ctr = [`--address=${containerd.socket}`, '--namespace=k8s.io', 'images'];
  const { stdout: known } = await execa('ctr', [...ctr, 'list'], { lines: true });
  const missing = images.filter(({ recipe, manifest }) =>
    recipe.names.some(
      (name) => !known.some((line) => line.startsWith(`${qualifiedName(name)} `) && line.includes(manifest.digest)),
    ),
  );
  if (missing.length === 0) return;

  const work = mkdtempSync(join(cache, 'work', 'import-'));
  try {
    writeIndex(work, missing);
    const blobs = new Set(missing.flatMap((image) => image.blobs.map(blobPath)));
    // The shell's pipe keeps a gigabyte from passing through this process.
    const script = `socket=$1 snapshotter=$2; shift 2
      tar --create --blocking-factor=512 "$@" |
        ctr --address="$socket" --namespace=k8s.io images import --snapshotter="$snapshotter" -`;
    const files = ['-C', work, 'oci-layout', 'index.json', '-C', cache, ...blobs];
    await execa('sh', ['-c', script, 'import', containerd.socket, containerd.snapshotter, ...files]);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
  await pruneImageCache(cache);
}
