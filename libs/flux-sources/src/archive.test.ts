import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { startArtifactServer } from '@trimtab/testbed';
import { Header } from 'tar';
import { ArchiveCache } from './archive-cache.ts';
import { Archive, archiveLimits } from './archive.ts';
import { downloadArtifact } from './flux-artifact.ts';
import { ArchiveTooLarge } from './source-error.ts';

function tar(...entries) {
  const blocks = entries.flatMap(({ text = '', type = 'File', ...fields }) => {
    const header = Buffer.alloc(512);
    new Header({ ...fields, type, size: text.length, mode: 0o644 }).encode(header);
    return [header, Buffer.from(text), Buffer.alloc(-text.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

const unpack = (bytes, limits) => new Archive(bytes, 'digest', { ...archiveLimits, ...limits }).unpack(() => true);
const two = tar({ path: './a', text: 'x'.repeat(600) }, { path: 'b', text: 'y' });

describe('an archive', () => {
  it('gives its files, and follows no link', async () => {
    const files = await unpack(
      gzipSync(tar({ path: './a', text: 'x' }, { path: 'b', type: 'SymbolicLink', linkpath: 'a' })),
    );
    expect([files.paths, files.links, String(files.read('a')), files.read('b')]).toEqual([
      ['a'],
      ['b'],
      'x',
      undefined,
    ]);
  });

  it.each(
    [
      ['outside its own root', gzipSync(tar({ path: 'a/../../b' }))],
      ['outside its own root', gzipSync(tar({ path: '/b' }))],
      ['more than 1 entries', gzipSync(two), { entries: 1 }],
      ['unpacks to over', gzipSync(two), { unpackedBytes: 1000 }],
      ['of files to read', gzipSync(two), { keptBytes: 600 }],
      ['packed twice', gzipSync(gzipSync(two))],
      ['not a whole', gzipSync(two.subarray(0, 700))],
      ['not a whole', gzipSync(two).subarray(0, 60)],
      ['not a whole', gzipSync('just text')],
      ['not a whole', two],
    ].map(([cause, bytes, limits]) => ({ cause, bytes, limits })),
  )('is refused: case %#', async ({ cause, bytes, limits }) => {
    await expect(unpack(bytes, limits)).rejects.toMatchObject({
      reason: 'InvalidArchive',
      message: expect.stringContaining(cause),
    });
  });
});

it('the cache counts what an archive has unpacked, and lets the oldest go', async () => {
  const cache = new ArchiveCache(15_000);
  const packed = gzipSync(tar({ path: 'a/deployment-configuration/prod/a', text: 'x'.repeat(10_000) }));
  const fetched = [];
  for (const source of ['a', 'a', 'b', 'a']) {
    const archive = await cache.obtain(source, '1', async () => (fetched.push(source), new Archive(packed, '1')));
    await archive.unpackOnce(Boolean, (work) => work());
  }
  expect(fetched).toEqual(['a', 'b', 'a']);
});

it('the cache makes room before a fetch, and remembers a refusal of size', async () => {
  const cache = new ArchiveCache(15_000);
  const fetched = [];
  const obtainOld = () =>
    cache.obtain('old', '1', async () => (fetched.push('old'), new Archive(Buffer.alloc(10_000), '1')));
  const refuse = async () => {
    fetched.push('new');
    throw new ArchiveTooLarge(archiveLimits, 'too large');
  };
  await obtainOld();
  await expect(cache.obtain('new', '1', refuse, 10_000)).rejects.toThrow('too large');
  await obtainOld();
  await expect(cache.obtain('new', '1', refuse, 10_000)).rejects.toThrow('too large');
  expect(fetched).toEqual(['old', 'new', 'old']);
});

describe('a download', () => {
  const bytes = gzipSync(two);
  const hex = (algorithm) => createHash(algorithm).update(bytes).digest('hex');
  let server, url;

  beforeAll(async () => {
    server = await startArtifactServer();
    ({ url } = await server.publish(bytes));
  });
  afterAll(() => server.stop());

  it.each([`sha256:${hex('sha256')}`, `sha512:${hex('sha512')}`, hex('sha256')])(
    'is verified by %s',
    async (digest) => {
      expect((await downloadArtifact({ url, digest })).size).toBe(bytes.length);
    },
  );

  it('is refused for a wrong digest, an unknown algorithm or its size', async () => {
    await expect(downloadArtifact({ url, digest: 'sha256:00' })).rejects.toThrow('does not match its digest');
    await expect(downloadArtifact({ url, digest: 'blake3:00' })).rejects.toThrow('cannot verify');
    await expect(
      downloadArtifact({ url, digest: hex('sha256') }, { ...archiveLimits, packedBytes: 10 }),
    ).rejects.toThrow('is larger than');
  });

  it("that cannot connect names Flux's NetworkPolicy", async () => {
    const gone = await startArtifactServer();
    const artifact = await gone.publish(bytes);
    await gone.stop();
    await expect(downloadArtifact(artifact)).rejects.toThrow(/NetworkPolicy.*9090/);
  });
});
