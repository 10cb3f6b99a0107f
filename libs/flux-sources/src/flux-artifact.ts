import { createHash } from 'node:crypto';
import { dispatcherFor, type ProxySettings } from '@trimtab/controller-host';
import { request } from 'undici';
import { Archive, archiveLimits, type ArchiveLimits } from './archive.ts';
import type { Artifact } from './kinds.ts';
import { ArchiveTooLarge, ArtifactMissing, SourceError } from './source-error.ts';

const timeoutMs = 120_000;

/** It takes no signal, because readers may share a download: one that gives up must not end it for the others. */
export async function downloadArtifact(
  artifact: Pick<Artifact, 'url' | 'digest'>,
  limits = archiveLimits,
  proxy: ProxySettings = {},
): Promise<Archive> {
  const [, algorithm = 'sha256', expected] = /^(?:(sha256|sha384|sha512):)?([0-9a-f]+)$/.exec(artifact.digest) ?? [];
  if (expected === undefined) {
    throw new SourceError(
      'InvalidArchive',
      `cannot verify the digest ${artifact.digest}; use sha256, sha384 or sha512`,
    );
  }
  const packed = await download(artifact.url, limits, proxy);
  if (createHash(algorithm).update(packed).digest('hex') !== expected) {
    throw new SourceError('FetchFailed', `${artifact.url} does not match its digest ${artifact.digest}`);
  }
  return new Archive(packed, artifact.digest, limits);
}

async function download(url: string, limits: ArchiveLimits, proxy: ProxySettings): Promise<Buffer> {
  try {
    const { statusCode, headers, body } = await request(url, {
      dispatcher: await dispatcherFor(url, proxy),
      signal: AbortSignal.timeout(timeoutMs),
    });
    if (statusCode !== 200) {
      await body.dump();
      if (statusCode === 404) throw new ArtifactMissing(url);
      throw new SourceError('FetchFailed', `${url} answered ${statusCode}`);
    }
    // Chunks that are joined at the end would be held twice. Pages that are never written cost no memory.
    const declared = Number(headers['content-length'] ?? Infinity);
    const packed = Buffer.allocUnsafeSlow(Math.min(declared, limits.packedBytes));
    let size = 0;
    for await (const chunk of body as AsyncIterable<Buffer>) {
      if (size + chunk.length > limits.packedBytes) {
        throw new ArchiveTooLarge(limits, `${url} is larger than ${limits.packedBytes / 2 ** 20} MiB`);
      }
      size += chunk.copy(packed, size);
    }
    return size === packed.length ? packed : Buffer.from(packed.subarray(0, size));
  } catch (error) {
    if (error instanceof SourceError) throw error;
    const hint = "Flux's NetworkPolicy admits only its own namespace: allow this controller on port 9090";
    throw new SourceError('FetchFailed', `cannot download ${url}: ${(error as Error).message}. ${hint}`);
  }
}
