import { execFileSync } from 'node:child_process';
import { globSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { databaseTools, eventually, startPostgres, tempFolder } from '@trimtab/testbed';
import { resticTime } from '../src/backups/files-job.ts';
import { hopelessExitCode, type Script } from '../src/backups/scripts.ts';
import { runScript } from './support/backup-scripts.ts';

const scratch = tempFolder('backup-files');
const at = (...parts: string[]) => join(scratch.path, ...parts);
const repository = { RESTIC_REPOSITORY: at('repository'), RESTIC_PASSWORD: 'key' };
afterAll(scratch.remove);

const run = (script: Script, volume: string, variables: Record<string, string>) => {
  mkdirSync(at(volume), { recursive: true });
  return runScript(script, { scratch, folder: 'unused' }, { ...repository, FILES: at(volume), ...variables });
};
async function succeed(...args: Parameters<typeof run>) {
  expect(await run(...args)).toMatchObject({ exitCode: 0, errors: '' });
}

const upload = (volume: string, files: Record<string, string>) =>
  scratch.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${volume}/stub/stub/${name}`, text])));
const filesIn = (volume: string) =>
  Object.fromEntries(
    globSync('**', { cwd: at(volume) })
      .filter((name) => statSync(at(volume, name)).isFile())
      .map((name) => [name.replace('stub/stub/', ''), readFileSync(at(volume, name), 'utf8')]),
  );

let python: (code: string, file: string) => string;
/** A moment after each snapshot, and before the next. */
const times: string[] = [];

async function snapshot(TAG: string) {
  await succeed('snapshot-files.sh', 'live', { TAG });
  const secondAfter = (time: string) =>
    eventually(() => {
      const now = resticTime(new Date().toISOString());
      expect(now > time).toBe(true);
      return now;
    });
  const time = await secondAfter(resticTime(new Date().toISOString()));
  times.push(time);
  await secondAfter(time);
}

beforeAll(async () => {
  const program = join(await databaseTools(), 'bin/python3');
  python = (code, file) =>
    execFileSync(program, ['-c', `import os, sys; file = sys.argv[1]; ${code}`, file], { encoding: 'utf8' });
  upload('live', { 'a/kept/1': 'kept', 'a/deleted/1': 'deleted', 'a/slow/1': 'ha' });
  scratch.write({ 'live/multiparts/1/part-1': '' });
  python(`os.setxattr(file, 'user.supabase.content-type', b'image/png')`, at('live/stub/stub/a/kept/1'));
  await snapshot('archive');
  rmSync(at('live/stub/stub/a/deleted'), { recursive: true });
  upload('live', { 'a/slow/1': 'half and more', 'a/new/1': 'new' });
  await snapshot('dump');
  upload('live', { 'a/newest/1': 'newest' });
  await snapshot('archive');
}, 600_000);

const atDump = { 'a/kept/1': 'kept', 'a/slow/1': 'half and more', 'a/new/1': 'new' };

test('a time gets the files of the snapshots around it, whole and with their attributes, and none is removed', async () => {
  upload('rewound', { 'a/since/1': 'since' });
  await succeed('restore-files.sh', 'rewound', { TIME: times[0]! });
  expect(filesIn('rewound')).toEqual({ ...atDump, 'a/deleted/1': 'deleted', 'a/since/1': 'since' });
  expect(
    python(`print(os.getxattr(file, 'user.supabase.content-type').decode())`, at('rewound/stub/stub/a/kept/1')),
  ).toBe('image/png\n');
});

test("a dump gets its own snapshots' files, and a copy of the latest state the newest", async () => {
  await succeed('restore-files.sh', 'dumped', { TAG: 'dump' });
  await succeed('restore-files.sh', 'latest', { TIME: times[2]! });
  expect([filesIn('dumped'), filesIn('latest')]).toEqual([atDump, { ...atDump, 'a/newest/1': 'newest' }]);
});

test("the window keeps the last snapshot before it and every dump's, until the dump is deleted", async () => {
  execFileSync('cp', ['-a', at('repository'), at('pruned')]);
  const RESTIC_REPOSITORY = at('pruned');
  const tags = () => {
    const env = { ...repository, RESTIC_REPOSITORY, PATH: process.env.PATH };
    return JSON.parse(execFileSync('restic', ['--no-cache', 'snapshots', '--json'], { env, encoding: 'utf8' })).flatMap(
      ({ tags }) => tags,
    );
  };
  await succeed('snapshot-files.sh', 'live', { RESTIC_REPOSITORY, TAG: 'archive', KEEP_SINCE: times[2]! });
  expect(tags()).toEqual(['dump', 'archive', 'archive']);
  await succeed('forget-files.sh', 'live', { RESTIC_REPOSITORY, TAG: 'dump' });
  expect(tags()).toEqual(['archive', 'archive']);
});

test('another key is refused, and an archive with no files restores none', async () => {
  expect(await run('restore-files.sh', 'locked', { RESTIC_PASSWORD: 'another', TAG: 'dump' })).toMatchObject({
    exitCode: hopelessExitCode,
    result: expect.stringContaining('The key is not the one'),
  });
  await succeed('restore-files.sh', 'locked', { RESTIC_REPOSITORY: at('none'), TAG: 'dump' });
  expect(filesIn('locked')).toEqual({});
});

test('objects whose file is gone, cut short or of another version are counted and named', async () => {
  const server = await startPostgres();
  const check = async (volume: string) => {
    mkdirSync(at(volume), { recursive: true });
    return (await runScript('check-files.sh', { scratch, server, folder: 'unused' }, { FILES: at(volume) })).result;
  };
  try {
    expect(await check('checked')).toBe('0\n');
    upload('checked', {
      'a/in folder/é.png/1': '123',
      'a/tus-$v-1': '123',
      'a/unversioned': '',
      'a/short/1': '1',
      'a/replaced/2': '123',
    });
    await server.psql(`create schema storage; create table storage.objects as select 'a' as bucket_id, * from (values
      ('in folder/é.png', '1', '{"size": 3}'::jsonb), ('tus', '1', '{"size": 3}'), ('unversioned', null, null),
      ('short', '1', '{"size": 3}'), ('replaced', '1', '{"size": 3}'), (E'two\\nlines', '1', null)
    ) as objects (name, version, metadata)`);
    expect(await check('checked')).toBe('3\na/replaced\na/short\na/two?lines\n');
    expect(await check('empty')).toMatch(/^6\n/);
  } finally {
    await server.stop();
  }
});
