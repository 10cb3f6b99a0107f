import { expect } from '@jest/globals';
import { startWriter } from '../support/writer.ts';
import { holds, type Database } from './database.ts';

/** Waits until the Service has acknowledged more rows, from a member other than the one at this address. */
export type MoreWrites = (notBy?: string) => Promise<unknown>;

/**
 * While `disturb` runs, one client writes through the Service and one tries each member directly. Afterwards every member
 * must have every acknowledged row, and no member may have acknowledged one once another had begun to.
 */
export async function whileWriting(database: Database, disturb: (moreWrites: MoreWrites) => Promise<unknown>) {
  await database.sql('drop table if exists written; create table written (number int)');
  const hosts = [undefined, ...(await Promise.all(database.numbers.map(database.address)))];
  const urls = await Promise.all(hosts.map((host) => database.url(host)));
  const writers = urls.map((url, index) =>
    startWriter(database.cluster.node, url, { firstNumber: index * 1e6, pauseMs: index === 0 ? 100 : 400 }),
  );
  const { acknowledged } = writers[0]!;
  const moreWrites: MoreWrites = (notBy) => {
    const known = acknowledged.length;
    return holds(() => acknowledged.slice(known).filter(({ by }) => by !== notBy).length >= 3, true);
  };
  try {
    await moreWrites();
    await disturb(moreWrites);
    await database.whole();
    await moreWrites();
  } finally {
    await Promise.all(writers.map(({ stop }) => stop()));
  }

  const all = writers.flatMap((writer) => writer.acknowledged).sort((one, other) => one.serverTime - other.serverTime);
  const missing = `select unnest('{${all.map(({ number }) => number).join()}}'::int[]) except table written`;
  expect(await database.sql(missing)).toBe('');
  for (const member of database.numbers) await holds(() => database.ask(member, missing), '');
  const terms = all.map(({ by }) => by).filter((by, index, list) => by !== list[index - 1]);
  expect(terms).toEqual([...new Set(terms)]);
  return terms;
}
