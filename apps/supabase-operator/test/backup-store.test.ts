import { hash } from 'node:crypto';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, globSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { codeBlocks, eventually, reservePort, tempFolder } from '@trimtab/testbed';
import { newHandoverKey, openHandover } from '../src/backups/handover.ts';
import { hopelessExitCode } from '../src/backups/scripts.ts';
import { runScript, startScript } from './support/backup-scripts.ts';

const scratch = tempFolder('backup-store');
const at = (...parts: string[]) => join(scratch.path, ...parts);
const key = '# a key of two lines\nAGE-SECRET-KEY-1';
const PASSPHRASE = hash('sha256', key);
const files = {
  'manifest.json': '{"formatVersion": 1, "projectName": "tell-tale"}',
  'keys.json': '{"jwt-secret": "tell-tale ☃"}',
  'vault-root-key': 'tell-tale',
  'databases/5.dump': 'tell-tale'.repeat(20_000),
};

const contentsOf = (folder: string) =>
  Object.fromEntries(
    globSync('**', { cwd: at(folder) })
      .filter((name) => statSync(at(folder, name)).isFile())
      .map((name) => [name, readFileSync(at(folder, name), 'utf8')]),
  );

let plain: Record<string, string>;
beforeAll(async () => {
  scratch.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`plain/${name}`, text])));
  execFileSync('sh', ['-c', `sha256sum ${Object.keys(files).join(' ')} >SHA256SUMS`], { cwd: at('plain') });
  plain = contentsOf('plain');
  cpSync(at('plain'), at('dumped'), { recursive: true });
  // As an image of the project's choice could leave it.
  symlinkSync('/proc/self/environ', at('dumped/link'));
  const upload = { scratch, folder: 'dumped', args: ['upload'] };
  expect(await runScript('transfer.sh', upload, { REMOTE: at('stored'), PASSPHRASE })).toMatchObject({ exitCode: 0 });
});
afterAll(scratch.remove);

const download = (folder: string, from: string, passphrase: string) =>
  runScript('transfer.sh', { scratch, folder, args: ['download'] }, { REMOTE: at(from), PASSPHRASE: passphrase });

test('every stored file is encrypted, no link is followed, and the page opens them by hand', () => {
  const stored = contentsOf('stored');
  expect(Object.keys(stored).sort()).toEqual(
    Object.keys(plain)
      .map((name) => `${name}.bin`)
      .sort(),
  );
  expect(Object.values(stored).join()).not.toMatch(/tell-tale|manifest/);

  const byHand = codeBlocks('docs/supabase/backups.md', 'sh').find(({ heading }) => heading.includes('by hand'));
  const env = { PATH: process.env.PATH, RCLONE_CONFIG: '/dev/null', KEY: key, STORED: at('stored') };
  execFileSync('sh', ['-ec', byHand!.text], { cwd: scratch.path, env });
  expect(contentsOf('opened')).toEqual(plain);
});

test.each([
  ['an encrypted backup', 'stored'],
  ['a backup from before there was a key', 'plain'],
])('%s is brought to a restore without the keys of its project', async (folder, from) => {
  expect(await download(folder, from, PASSPHRASE)).toMatchObject({ exitCode: 0 });
  expect(contentsOf(folder)).toEqual({ ...plain, 'keys.json': undefined });
});

test('a missing key, another key and a damaged file are told apart, and are not tried again', async () => {
  cpSync(at('stored'), at('damaged'), { recursive: true });
  const dump = readFileSync(at('damaged/databases/5.dump.bin'));
  dump[100_000]! ^= 1;
  writeFileSync(at('damaged/databases/5.dump.bin'), dump);
  const ends = [
    await download('a', 'stored', ''),
    await download('b', 'stored', 'another'),
    await download('c', 'damaged', PASSPHRASE),
  ];
  expect(ends).toMatchObject(
    ['The backup is encrypted. Name its key', 'The key is not the one', 'The backup is damaged'].map((cause) => ({
      exitCode: hopelessExitCode,
      result: expect.stringContaining(cause),
    })),
  );
});

test('the keys reach the operator, and neither the network nor a log shows them', async () => {
  const { port, release } = await reservePort();
  const handoverKey = newHandoverKey();
  const variables = { REMOTE: at('stored'), PASSPHRASE, LISTEN: `127.0.0.1:${port}`, ...handoverKey };
  const { kill, ended } = await startScript('inspect.sh', { scratch, folder: 'inspected' }, variables);
  const fetchText = async () =>
    (await fetch(`http://127.0.0.1:${port}/handover`, { headers: { connection: 'close' } })).text();
  const served = await eventually(fetchText).finally(() => kill().finally(release));

  expect(await openHandover(served, handoverKey)).toEqual([files['manifest.json'], files['keys.json'], 'tell-tale']);
  await expect(openHandover(served, newHandoverKey())).rejects.toThrow('invalid tag');
  expect(Buffer.from(served, 'base64').toString()).not.toContain('tell-tale');
  expect(await ended).toMatchObject({ output: '', errors: '', result: '' });
});

test('a removal says whether it took the last whole backup off the volume', async () => {
  scratch.write({ 'volume/a/SHA256SUMS': '', 'volume/b/SHA256SUMS.bin': '', 'volume/cut-off/roles.sql': '' });
  const remove = async (name: string) =>
    (await runScript('remove-copy.sh', { scratch, folder: `volume/${name}` })).result;
  expect([await remove('a'), await remove('b')]).toEqual(['', 'last\n']);
  expect(['a', 'b', 'cut-off'].filter((name) => existsSync(at('volume', name)))).toEqual(['cut-off']);
});
