import { randomBytes } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { folderOf } from '../../test/support/sources.ts';

const one = { 'migrations/20270101000000_one.sql': 'select 1;' };

test.each(['supabase', './supabase/', '/supabase', ' supabase ', undefined])(
  'the path %j finds the folder',
  async (path) => {
    expect((await folderOf(one, path)).migrations).toEqual([
      { path: 'supabase/migrations/20270101000000_one.sql', version: '20270101000000', name: 'one', sql: 'select 1;' },
    ]);
  },
);

test('a byte-order mark makes no difference', async () => {
  const files = { ...one, 'config.toml': '[db.seed]\r\nenabled = false\r\n', 'seed.sql': 'select' };
  const marked = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, `\uFEFF${text}`]));
  expect(await folderOf(marked)).toEqual(await folderOf(files));
});

test('SQL that the CLI would skip is named', async () => {
  const names = ['20200101000000_init.sql', '20270102.sql', '20270103_a.SQL', 'README.md', 'old/1_a.sql'];
  const { migrations, warnings } = await folderOf({
    ...one,
    ...Object.fromEntries(names.map((name) => [`migrations/${name}`, ''])),
  });
  expect(migrations).toHaveLength(1);
  expect(warnings.map(({ message }) => /migrations\/(\S+)/.exec(message)![1]).sort()).toEqual(names.slice(0, 3));
});

test('seeds are those that config.toml names, each once and in its order', async () => {
  const config = `[db.seed]\nsql_paths = ["./seeds/z.sql", "seeds/*.sql", "./absent.sql"]`;
  const { seeds } = await folderOf({ 'config.toml': config, 'seed.sql': '', 'seeds/a.sql': '', 'seeds/z.sql': '' });
  expect(seeds.map(({ record }) => record.path)).toEqual(['supabase/seeds/z.sql', 'supabase/seeds/a.sql']);
});

test("a new migration or seed leaves the functions' Secrets as they are, and a shared file does not", async () => {
  const base = { 'functions/hello/index.ts': '', 'functions/_shared/a.ts': '1' };
  const parts = async (more) => (await folderOf({ ...base, ...more })).functions.parts;
  expect(await parts({ ...one, 'seed.sql': '', 'functions/.env': 'A=1' })).toEqual(await parts({}));
  expect((await parts({ 'functions/_shared/a.ts': '2' }))[0].name).not.toBe((await parts({}))[0].name);
});

test.each(
  [
    ['no migrations, functions, config.toml or seed.sql in /supabase/migrations/', one, 'supabase/migrations'],
    ['in /. Set migrations.path', one, '.'],
    ['have the same version', { ...one, 'migrations/20270101000000_two.sql': '' }],
    ['1_a.sql is not UTF-8', { 'migrations/1_a.sql': Buffer.from('select 1', 'utf16le') }],
    ['1_a.sql is not UTF-8', { 'migrations/1_a.sql': Buffer.from("select 'é'", 'latin1') }],
    ['1_a.sql is larger than 32 MiB', { 'migrations/1_a.sql': Buffer.alloc(33 * 2 ** 20, ' ') }],
    ['over 500000 semicolons', { 'migrations/1_a.sql': 'a;'.repeat(500_001) }],
    ['may have 100 paths', { 'config.toml': `db.seed.sql_paths = [${'"*",'.repeat(101)}]` }],
    [
      'reach over 10000 files',
      { ...Array(101).fill(''), 'config.toml': `db.seed.sql_paths = [${'"*",'.repeat(100)}]` },
    ],
    ['config.toml, line 2', { 'config.toml': '[auth]\nsecret = unquoted' }],
    ['functions.a.verify_jwt: must be true or false', { 'config.toml': '[functions.a]\nverify_jwt = "no"' }],
    ['needs functions/a/index.ts', { 'config.toml': '[functions.a]\nverify_jwt = false' }],
    ['needs ../app/a.ts', { 'config.toml': '[functions.a]\nentrypoint = "../app/a.ts"' }],
    ['is outside supabase/', { 'config.toml': '[db.seed]\nsql_paths = ["../seed.sql"]' }],
    ['two wildcards', { 'config.toml': `[db.seed]\nsql_paths = ["${'*a'.repeat(30)}b"]` }],
    ['over 8 MB', { 'functions/a/index.ts': '', 'functions/a/model.bin': randomBytes(8_100_000) }],
  ].map(([words, files, path]) => ({ words, files, path })),
)('a folder is refused with "$words"', async ({ words, files, path }) => {
  await expect(folderOf(files, path)).rejects.toThrow(words);
});
