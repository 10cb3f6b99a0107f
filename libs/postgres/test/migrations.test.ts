import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { databaseSettingsOf, loopbackCertificate, startPostgres, type Postgres } from '@trimtab/testbed';
import { pino } from 'pino';
import { Database, databaseSettings } from '../src/index.ts';

const [tls, trusted] = [loopbackCertificate('IP:::1'), getCACertificates()];
let postgres: Postgres;
beforeAll(async () => {
  setDefaultCACertificates([tls.cert]);
  postgres = await startPostgres({ tls, settings: { listen_addresses: '127.0.0.1,::1' } });
});
afterAll(async () => {
  setDefaultCACertificates(trusted);
  await postgres.stop();
});

async function useWith(name, migrations, more = {}) {
  const settings = databaseSettings.parse({ ...databaseSettingsOf(postgres), DB_SSLMODE: 'require', ...more });
  const database = Database.from(settings, { name, migrations }, pino({ level: 'silent' }))!;
  return database.query('select host(inet_server_addr()) as address').finally(() => database.close());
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

it.each(['::1', '[::1]'])('reaches the host %s, and checks its certificate against that address', async (DB_HOST) => {
  expect(await useWith('any', [], { DB_HOST, DB_SSLMODE: 'verify-full' })).toEqual([{ address: '::1' }]);
  await expect(useWith('any', [], { DB_SSLMODE: 'verify-full' })).rejects.toThrow('does not match');
});
