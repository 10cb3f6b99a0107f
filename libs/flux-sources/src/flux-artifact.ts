import { createHash } from 'node:crypto';
import { dispatcherFor, type ProxySettings } from '@trimtab/controller-host';
import { request } from 'undici';
import { Archive, archiveLimits } from './archive.ts';
import type { Artifact } from './kinds.ts';
import { ArtifactMissing, SourceError } from './source-error.ts';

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
  const packed = await download(artifact.url, limits.packedBytes, proxy);
  if (createHash(algorithm).update(packed).digest('hex') !== expected) {
    throw new SourceError('FetchFailed', `${artifact.url} does not match its digest ${artifact.digest}`);
  }
  return new Archive(packed, artifact.digest, limits);
}

async function download(url: string, maxBytes: number, proxy: ProxySettings): Promise<Buffer> {
  try {
    const { statusCode, body } = await request(url, {
      dispatcher: await dispatcherFor(url, proxy),
      signal: AbortSignal.timeout(timeoutMs),
    });
    if (statusCode !== 200) {
      await body.dump();
      if (statusCode === 404) throw new ArtifactMissing(url);
      throw new SourceError('FetchFailed', `${url} answered ${statusCode}`);
    }
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of body as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > maxBytes) throw new SourceError('InvalidArchive', `${url} is larger than ${maxBytes / 2 ** 20} MiB`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    if (error instanceof SourceError) throw error;
    const hint = "Flux's NetworkPolicy admits only its own namespace: allow this controller on port 9090";
    throw new SourceError('FetchFailed', `cannot download ${url}: ${(error as Error).message}. ${hint}`);
  }
}
