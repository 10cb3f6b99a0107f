import { randomBytes } from 'node:crypto';
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, jest, test } from '@jest/globals';
import { accessSecret } from '../../src/archive/access.ts';
import { run, scratch, startBucket, startRepository, type Repository } from './processes.ts';

jest.setTimeout(600_000);

/** The status of a request that curl signs and sends as it is. */
function send({ access }: Repository, method: string, path: string, { key = access.key, more = [] as string[] } = {}) {
  const signed = ['--aws-sigv4', 'aws:amz:us-east-1:s3', '--user', `archive:${key}`];
  const hash = ['--header', 'x-amz-content-sha256: UNSIGNED-PAYLOAD'];
  const quiet = ['--silent', '--noproxy', '*', '--output', '/dev/null', '--write-out', '%{http_code}', '--path-as-is'];
  const url = `http://127.0.0.1:${access.port}/archive/${path}`;
  return run([
    'curl',
    ...quiet,
    ...signed,
    ...(more.join().includes('sha256') ? [] : hash),
    '--request',
    method,
    ...more,
    url,
  ]);
}

const upload = { more: ['--data-binary', 'content'] };

async function twoProjects(store: string) {
  const shared = store === 'bucket' ? { bucket: (await startBucket()).bucket } : {};
  const [shop, blog] = [
    await startRepository({ ...shared, root: 'shop' }),
    await startRepository({ ...shared, root: 'shop2' }),
  ];
  return { shop, blog, shared };
}

describe.each(['volume', 'bucket'])('on a %s', (store) => {
  test("a project's key opens its own two folders, and nothing else", async () => {
    const { shop, blog, shared } = await twoProjects(store);
    await Promise.all([shop.catalog(), blog.catalog()]);
    expect(await send(blog, 'PUT', 'shop2/files/a', upload)).toBe('200');
    expect(await send(shop, 'PUT', 'shop/files/a', upload)).toBe('200');

    const deletion = { more: ['--data-binary', '<Delete><Object><Key>shop2/files/a</Key></Object></Delete>'] };
    const refused = await Promise.all([
      send(shop, 'GET', 'shop2/files/a'),
      send(shop, 'DELETE', 'shop2/files/a'),
      send(shop, 'GET', 'shop/files/../../shop2/files/a'),
      send(shop, 'GET', 'shop/files/../project'),
      send(shop, 'GET', 'shop/project'),
      send(shop, 'GET', '?list-type=2&prefix=shop'),
      send(shop, 'GET', '?list-type=2'),
      send(shop, 'POST', '?delete=', deletion),
      send(shop, 'PUT', 'shop/files/b', { more: ['--header', 'x-amz-copy-source: /backups/shop2/files/a'] }),
      send(shop, 'PUT', 'shop/files/a?acl='),
      send(shop, 'DELETE', ''),
      send(blog, 'GET', 'shop2/files/a', { key: shop.access.key }),
    ]);
    expect(refused).toEqual(refused.map(() => '403'));
    await expect(shop.ask('/project', shop.access.key)).rejects.toThrow('new settings');
    expect(await send(blog, 'GET', 'shop2/files/a')).toBe('200');
    expect(await send(shop, 'GET', '?list-type=2&prefix=shop%2Ffiles%2F')).toBe('200');

    const reader = await startRepository({ ...shared, root: 'shop', folder: shop.folder, readOnly: true });
    expect(await reader.ask('/project')).toEqual({ project: 'the keys of shop' });
    const tries = ['GET', 'PUT', 'DELETE'].map((method) => send(reader, method, 'shop/files/a'));
    expect(await Promise.all(tries)).toEqual(['200', '403', '403']);

    await expect(reader.ask('/erase')).rejects.toThrow('AccessDenied');
    expect([await shop.ask('/erase'), await shop.ask('/erase')]).toEqual([{ isEmpty: false }, { isEmpty: true }]);
    expect([await send(shop, 'GET', 'shop/files/a'), await send(blog, 'GET', 'shop2/files/a')]).toEqual(['404', '200']);
  });

  test('restic stores, prunes and restores through it, and the server keeps no file in memory', async () => {
    const { shop } = await twoProjects(store);
    const [folder, content] = [`restic-${store}`, randomBytes(40 * 2 ** 20)];
    scratch.write({ [`${folder}/large`]: content, [`${folder}/small`]: 'gone' });
    const restic = (...args: string[]) => run(['restic', '--no-cache', ...args], accessSecret(shop.access));
    await restic('init');
    await restic('backup', '--compression=off', '--pack-size=64', folder);
    await restic('backup', '--exclude=small', folder);
    await restic('forget', '--keep-last=1', '--prune');
    await restic('restore', 'latest', `--target=${folder}-back`);
    expect(readFileSync(join(scratch.path, `${folder}-back`, folder, 'large')).equals(content)).toBe(true);
    expect(shop.peakBytes()).toBeLessThan(60 * 2 ** 20);
  });
});

test('an upload that is cut off or damaged leaves the stored file as it was', async () => {
  const shop = await startRepository({ root: 'shop' });
  await send(shop, 'PUT', 'shop/files/a', upload);
  const body = join(scratch.path, 'other');
  writeFileSync(body, 'other');
  const other = ['--data-binary', `@${body}`];
  const damaged = { more: [...other, '--header', `x-amz-content-sha256: ${'0'.repeat(64)}`] };
  expect(await send(shop, 'PUT', 'shop/files/a', damaged)).toBe('400');
  const cut = { more: [...other, '--header', 'content-length: 100', '--max-time', '1'] };
  await expect(send(shop, 'PUT', 'shop/files/a', cut)).rejects.toThrow();
  expect(globSync(`${shop.folder}/files/*`).map((file) => readFileSync(file, 'utf8'))).toEqual(['content']);
});

test("a bucket's refusal and its absence are named, without its credentials", async () => {
  const { bucket, server } = await startBucket();
  const refused = await startRepository({ bucket: { ...bucket, secretAccessKey: 'wrong' } });
  await expect(refused.catalog()).rejects.toThrow(/^The store says SignatureDoesNotMatch.$/);
  await server.stop();
  await expect(refused.catalog()).rejects.toThrow('BucketUnreachable');
});
