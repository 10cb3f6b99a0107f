import { chownSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { eventually } from '@trimtab/testbed';
import { execa } from 'execa';
import { ownTrimtab, withAnyLink } from './trimtab.ts';

const nobody = 65534;
const isRoot = process.getuid!() === 0;
// The one right that stays lets it read a checkout in root's home folder.
const asNobody = `setpriv --reuid=${nobody} --regid=${nobody} --clear-groups --securebits=+no_setuid_fixup
  --inh-caps=+dac_read_search --ambient-caps=+dac_read_search`.split(/\s+/);

const trimtab = ownTrimtab({ prefix: isRoot ? asNobody : [] });
if (isRoot) chownSync(trimtab.folder, nobody, nobody);
afterAll(() => trimtab.remove());

it('runs the secrets demo on processes, also when started twice at once, and says what needs root', async () => {
  const [first, second] = await Promise.all([trimtab.run('up'), trimtab.run('up')]);

  expect(withAnyLink(second.stdout)).toBe(withAnyLink(first.stdout));
  expect(first.stdout).toContain('the node for them needs root on Linux');
  expect(trimtab.processes().filter((command) => basename(command.split('\0')[0]!) === 'kube-apiserver')).toHaveLength(
    1,
  );
  const value = await trimtab.exec('vault', 'kv', 'get', '-field=value', 'secret/storefront-PAYMENT_TOKEN');
  expect(value).toBe('demo-payment-token');
  expect((await trimtab.run('status')).stdout).toMatch(/SecretManagerConfig team-shop\/storefront +Ready/);
}, 600_000);

it('takes every server with it when it crashes, and is then stopped without harm to a stranger', async () => {
  if (trimtab.processes().length === 0) await trimtab.run('up');
  process.kill(trimtab.keeperPid(), 'SIGKILL');
  await eventually(() => expect(trimtab.processes()).toEqual([]));
  // After a crash, the recorded process id may be given to another program.
  const stranger = execa('sleep', ['600'], { reject: false });
  writeFileSync(join(trimtab.folder, 'cluster/keeper.pid'), String(stranger.pid));

  await trimtab.run('down');

  expect(readdirSync(trimtab.folder)).toEqual([]);
  stranger.kill('SIGINT');
  expect((await stranger).signal).toBe('SIGINT');
  expect((await trimtab.run('down')).stdout).toBe('Nothing is running.');
});

it('names the server that did not start, quotes its log, and leaves no other running', async () => {
  await trimtab.run('down');
  const { exitCode, stdout, stderr } = await trimtab.upWithBroken('redis-server');

  expect([exitCode, stdout]).toEqual([1, '']);
  expect(stderr.split('\n\n')).toEqual([
    expect.stringMatching(/^… Start the cluster\n✗ Start the cluster +\w+$/),
    expect.stringMatching(/^The cluster did not start. .*exit code 3. The end of .*:\nredis-server is out of order$/),
    `The log is ${trimtab.folder}/cluster/up.log.`,
    '`npm start` goes on from here, and `npm stop` removes what has been started.',
  ]);
  await eventually(() => expect(trimtab.processes()).toEqual([]));
});
