import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { create } from 'tar';

/** A Flux source's `status.artifact`. */
export interface FluxArtifact {
  url: string;
  path: string;
  digest: string;
  revision: string;
  size: number;
  lastUpdateTime: string;
}

export interface ArtifactServer {
  /** Such as `http://127.0.0.1:41234`. */
  address: string;
  /** Serves a folder as it is now, or the given bytes. Earlier artifacts stay. */
  publish: (source: string | Uint8Array) => Promise<FluxArtifact>;
  /** Its URL then answers 404, as after Flux's garbage collection. */
  withdraw: (artifact: FluxArtifact) => void;
  /** How many downloads have been served. */
  downloads: () => number;
  stop: () => Promise<void>;
}

/** A tar.gz of the folder's regular files, as Flux makes it. The same files give the same bytes. */
export function packFolder(folder: string): Promise<Buffer> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    // To tar, a leading @ names an archive to copy from.
    .map((file) => (file.startsWith('@') ? `./${file}` : file))
    .sort();
  return buffer(create({ cwd: folder, gzip: true, portable: true, noMtime: true }, files.length > 0 ? files : ['.']));
}

/** What Flux would say of this archive, if it were served at `address`. */
export function describeArtifact(archive: Uint8Array, address: string): FluxArtifact {
  const hash = (algorithm: string): string => createHash(algorithm).update(archive).digest('hex');
  const path = `gitrepository/${hash('sha1')}.tar.gz`;
  return {
    url: `${address}/${path}`,
    path,
    digest: `sha256:${hash('sha256')}`,
    revision: `main@sha1:${hash('sha1')}`,
    size: archive.length,
    lastUpdateTime: new Date().toISOString().replace(/\.\d+Z$/, 'Z'),
  };
}

/** Stands in for the file server of Flux's source-controller, on loopback, inside this process. */
export async function startArtifactServer(): Promise<ArtifactServer> {
  const archives = new Map<string | undefined, Uint8Array>();
  let downloads = 0;
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const archive = archives.get(request.url);
    if (archive !== undefined) downloads++;
    response.statusCode = archive === undefined ? 404 : 200;
    response.end(archive);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    address,
    async publish(source) {
      const archive = typeof source === 'string' ? await packFolder(source) : source;
      const artifact = describeArtifact(archive, address);
      archives.set(`/${artifact.path}`, archive);
      return artifact;
    },
    withdraw: ({ path }) => void archives.delete(`/${path}`),
    downloads: () => downloads,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
