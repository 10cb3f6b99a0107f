import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { databaseSettingsOf, startPostgres, type Postgres } from '@trimtab/testbed';
import { pino } from 'pino';
import { Database, databaseSettings } from '../src/index.ts';

let postgres: Postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres.stop());

async function useWith(name, migrations) {
  const settings = databaseSettings.parse(databaseSettingsOf(postgres));
  const database = Database.from(settings, { name, migrations }, pino({ level: 'silent' }))!;
  await database.query('select 1').finally(() => database.close());
}

it('applies each migration once, among replicas that start together and across versions', async () => {
  const first = ['create table steps (step int)', 'insert into steps values (1)'];
  await Promise.all([1, 2, 3, 4].map(() => useWith('steps', first)));
  await useWith('steps', [...first, 'insert into steps values (2)']);
  await useWith('steps', first);
  expect(await postgres.psql('select step from steps order by step')).toBe('1\n2');
});

it('leaves nothing of a set that fails, so that a mended one can follow', async () => {
  await expect(useWith('mended', ['create table mended ()', 'nonsense'])).rejects.toThrow('syntax error');
  await useWith('mended', ['create table mended ()']);
  expect(await postgres.psql(`select version from trimtab_migrations where schema_name = 'mended'`)).toBe('1');
});
