// What can happen to a primary. Each fault returns what ends it.
import { eventually, setPodFirewall } from '@trimtab/testbed';
import { holds, patiently, type Database } from './database.ts';

export type Fault = (database: Database, member: number) => Promise<(() => Promise<unknown>) | undefined>;

/** Postgres does not start without this folder, so the member comes back only as a new clone. */
const kill: Fault = async (database, member) => {
  await database.shell(member, 'rmdir "$PGDATA/pg_twophase"');
  await database.signal(member, 'KILL');
  return undefined;
};

const evict: Fault = async ({ cluster, namespace }, member) => {
  const name = `db-${member}-0`;
  const body = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace } };
  const path = `/api/v1/namespaces/${namespace}/pods/${name}/eviction`;
  await eventually(() => cluster.client.json({ method: 'POST', path, body }), patiently);
  return undefined;
};

export const freeze: Fault = async (database, member) => {
  await database.signal(member, 'STOP');
  // On a slow machine the liveness probe may have ended the container by then.
  return () => database.signal(member, 'CONT').catch(() => undefined);
};

/** It must end as it thaws, also if Patroni is the first to run, and feeds the watchdog. */
const freezePrimary: Fault = async (database, member) => {
  const restarts = async () => (await database.container(member)).restartCount;
  const before = await restarts();
  const thaw = await freeze(database, member);
  await database.shell(member, 'printf 1 >/run/member/watchdog');
  return () => thaw!().then(() => holds(async () => (await restarts()) > before, true));
};

/** Nothing thaws it. Postgres goes on taking writes until the watchdog ends the container. */
const freezePatroni: Fault = async (database, member) => {
  await database.freezeProgram(member, 'patroni[.]yaml');
  return undefined;
};

/** Open sessions go on, Patroni's too, so only the agent notices that no new one can begin. */
const freezePostmaster: Fault = async (database, member) => {
  await database.shell(member, 'kill -STOP "$(head -1 "$PGDATA/postmaster.pid")"');
  return undefined;
};

/** From the API server and the other members. Clients still reach it, which is the worse case. */
const cutOff: Fault = async (database, member) => {
  const others = await Promise.all(database.numbers.filter((other) => other !== member).map(database.address));
  const family = others[0]!.includes(':') ? 'ip6' : 'ip';
  const rules = `table inet cut {
    chain input {
      type filter hook input priority 0; policy accept
      iif lo accept
      ${family} saddr { ${others.join(', ')} } drop
      tcp dport 5432 accept
      meta l4proto tcp drop
    }
  }`;
  const set = async (text: string) =>
    setPodFirewall(database.cluster.node, (await database.container(member)).containerID!, text);
  await set(rules);
  return () => eventually(() => set(''), patiently);
};

export const faults = { kill, evict, freeze: freezePrimary, freezePatroni, freezePostmaster, cutOff };
