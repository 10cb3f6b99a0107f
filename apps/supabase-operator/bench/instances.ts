// What the suites do with the instances of a one-node cluster.
import { isReady, kinds, SecretData, type Kind, type KubeClient } from '@trimtab/reconcile-kit';
import type { TestNode } from '@trimtab/testbed';
import { componentNames } from '../src/api/components.ts';
import { SupabaseInstance, type InstanceSpec } from '../src/api/supabase-instance.ts';
import { until } from './operator-process.ts';

export const databaseOnly = Object.fromEntries(componentNames.slice(1).map((name) => [name, { enabled: false }]));

/** pgbench makes about 15 MB for each unit. */
export const scaleFor = (megabytes: number): number => Math.ceil(megabytes / 15);

export interface Instances {
  untilReady: (kind: Kind, name: string, namespace?: string) => Promise<void>;
  urlOf: (name: string) => Promise<string>;
  byHand: (url: string, script: string, env?: Record<string, string>) => Promise<string>;
  /** Runs a script beside an instance's first member, as Postgres' user. */
  inMember: (instance: string, script: string) => Promise<string>;
  /** Returns its URL once it takes logins. */
  runInstance: (name: string, database: InstanceSpec['database'], backup?: InstanceSpec['backup']) => Promise<string>;
  untilRecoverable: (name: string) => Promise<void>;
  remove: (name: string) => Promise<void>;
  /** Returns the size that Postgres gives. */
  fill: (url: string, units?: number) => Promise<string>;
}

export function instancesOn(node: TestNode, client: KubeClient, scale: number): Instances {
  const untilReady = (kind: Kind, name: string, namespace?: string): Promise<void> =>
    until(async () => isReady(await client.get(kind, { name, namespace })), 250);

  async function urlOf(name: string): Promise<string> {
    const keys = new SecretData(await client.get(kinds.Secret, { namespace: `supa-${name}`, name: `${name}-secrets` }));
    return keys.text('database-url')?.replace('//postgres:', '//supabase_admin:') ?? '';
  }

  function byHand(url: string, script: string, env: Record<string, string> = {}): Promise<string> {
    return node.exec(['bash', '-ec', script], { env: { URL: url, ...env } });
  }

  function inMember(instance: string, script: string): Promise<string> {
    const target = ['--namespace', `supa-${instance}`, 'db-0-0', '--container=database'];
    return node.kubectl(['exec', ...target, '--', 'gosu', 'postgres', 'sh', '-ec', script]);
  }

  async function runInstance(
    name: string,
    database: InstanceSpec['database'],
    backup: InstanceSpec['backup'] = {},
  ): Promise<string> {
    const spec = { projectName: name, database, backup: { finalBackup: false, suspend: true, ...backup } };
    await client.apply(SupabaseInstance, { metadata: { name }, spec });
    await untilReady(SupabaseInstance, name);
    const url = await urlOf(name);
    await until(async () => (await byHand(url, 'pg_isready --dbname "$URL"')) !== '');
    return url;
  }

  async function untilRecoverable(name: string): Promise<void> {
    await until(
      async () => (await client.get(SupabaseInstance, { name })).status?.database?.recoverableFrom !== undefined,
      250,
    );
  }

  async function remove(name: string): Promise<void> {
    await client.delete(SupabaseInstance, { name });
    await until(async () => !(await client.find(SupabaseInstance, { name })), 500);
  }

  async function fill(url: string, units = scale): Promise<string> {
    await byHand(
      url,
      `pgbench --initialize --quiet --init-steps dtGvp --scale ${units} "$URL" && psql "$URL" -c checkpoint`,
    );
    return byHand(url, `psql "$URL" -Atc 'select pg_size_pretty(pg_database_size(current_database()))'`);
  }

  return { untilReady, urlOf, byHand, inMember, runInstance, untilRecoverable, remove, fill };
}
