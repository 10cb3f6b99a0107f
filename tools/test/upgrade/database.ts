// The Postgres in which the operator keeps its accounts, and signal-controller its audit rows.
import { images } from '@trimtab/testbed';
import { node, patiently } from './cluster.ts';

export const databaseSettings = {
  DB_HOST: 'postgres.default.svc',
  DB_USER: 'postgres',
  DB_PASSWORD: 'only-for-this-test',
  DB_NAME: 'postgres',
};

export async function startDatabase() {
  await node.load(images.postgresImage);
  const flags = [
    `--image=${images.postgresImage.names[0]}`,
    `--env=POSTGRES_PASSWORD=${databaseSettings.DB_PASSWORD}`,
    '--port=5432',
    '--expose',
  ];
  // A pod is refused until its namespace has a service account.
  await patiently(() => node.request('GET', '/api/v1/namespaces/default/serviceaccounts/default'));
  await node.kubectl(['run', 'postgres', ...flags]);
}

export const untilDatabaseAnswers = () =>
  patiently(() => node.exec(['pg_isready', '--host', databaseSettings.DB_HOST]));
