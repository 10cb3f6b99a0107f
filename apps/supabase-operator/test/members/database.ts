import { basename, join } from 'node:path';
import { expect } from '@jest/globals';
import { findCondition, kinds } from '@trimtab/reconcile-kit';
import { eventually, signalContainer } from '@trimtab/testbed';
import { readPatroni } from '../../src/members/patroni-state.ts';
import { reportOf } from '../../src/members/report.ts';
import { memberNames } from '../../src/stack/member-names.ts';
import type { Cluster } from '../support/cluster.ts';

export const patiently = { intervalMs: 1000, timeoutMs: 300_000 };

export const holds = (read: () => unknown, expected: unknown) =>
  eventually(async () => expect(await read()).toEqual(expected), patiently);

export type Database = ReturnType<typeof databaseOf>;

/** A project's members, seen without the operator. */
export function databaseOf(cluster: Cluster, name: string, size: number) {
  const { client, node } = cluster;
  const namespace = `supa-${name}`;
  const numbers = [...Array(size).keys()];
  const pod = (member: number) => client.get(kinds.Pod, { namespace, name: `db-${member}-0` });
  const container = async (member: number) => (await pod(member)).status!.containerStatuses![0]!;
  const url = async (host?: string) => {
    const own = (await cluster.keys(name))['database-url']!.replace('//postgres:', '//supabase_admin:');
    return host ? own.replace(/@.*:5432/, `@${host.includes(':') ? `[${host}]` : host}:5432`) : own;
  };
  const patroni = () => readPatroni(client, memberNames({ projectName: name, namespace }));
  const kubectl = (...args: string[]) => node.kubectl([`--namespace=${namespace}`, ...args]);
  const shell = (member: number, script: string) =>
    kubectl('exec', `db-${member}-0`, '--container=database', '--', 'gosu', 'postgres', 'sh', '-ec', script);

  return {
    cluster,
    name,
    namespace,
    numbers,
    pod,
    container,
    url,
    patroni,
    kubectl,
    address: async (member: number) => (await pod(member)).status!.podIP!,
    /** Through the Service, for statements that can be repeated. */
    sql: (statements: string) => eventually(async () => cluster.psql(await url(), statements), patiently),
    ask: async (member: number, statements: string) =>
      cluster.psql(await url((await pod(member)).status!.podIP), statements),
    shell,
    /** The one process in the member's container whose command line matches. */
    freezeProgram: (member: number, pattern: string) =>
      shell(member, `kill -STOP "$(grep -ls '${pattern}' /proc/[0-9]*/cmdline | cut -d/ -f3)"`),
    signal: async (member: number, signal: 'KILL' | 'STOP' | 'CONT') =>
      signalContainer(node, (await container(member)).containerID!, signal),
    change: (database: object) => cluster.change(name, { database }),
    condition: async (type: string) => findCondition(await cluster.get(name), type),
    /** Where a member's data is on this machine. */
    async dataFolder(member: number) {
      const { spec } = await client.get(kinds.PersistentVolumeClaim, { namespace, name: `db-${member}` });
      const volume = await node.request('GET', `/api/v1/persistentvolumes/${spec!.volumeName}`);
      return join(node.folder, 'volumes', basename(volume.spec.hostPath.path), 'postgres-data');
    },
    /** Waits until one member leads and all others protect its writes. Returns the primary. */
    whole: () =>
      eventually(async () => {
        const { leader, synchronous, switchoverPending } = await patroni();
        const pods = await Promise.all(numbers.map(pod));
        const states = pods.map(
          (each) => !each.metadata.deletionTimestamp && `${reportOf(each)?.role} ${reportOf(each)?.state}`,
        );
        expect({ name, states, synchronous: synchronous.toSorted(), switchoverPending }).toEqual({
          name,
          states: numbers.map((member) => (member === leader ? 'primary running' : 'replica streaming')),
          synchronous: numbers.filter((member) => member !== leader),
          switchoverPending: false,
        });
        return leader!;
      }, patiently),
  };
}
