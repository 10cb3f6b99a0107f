// One cluster, used as a new user would. Each test leaves it as it found it, but for the one that stops it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { connectToNode, controllers } from '@trimtab/local-cluster';
import { codeBlocks, eventually, runShellExamples, sumMetric, workspaceRoot } from '@trimtab/testbed';
import { execa } from 'execa';
import { useConsole } from './console/jobs.ts';
import { ask, faultsOf, shippedDashboards } from './telemetry/prometheus.ts';
import { receiverUrl, startReceiver } from './telemetry/receiver.ts';
import { workloadOn } from './telemetry/workload.ts';
import { useTeams } from './teams.ts';
import { ownTrimtab, withAnyLink } from './trimtab.ts';

const slow = 900_000;
const trimtab = ownTrimtab({ env: { TRIMTAB_OTLP_ENDPOINT: receiverUrl } });
const hostInterfaces = readdirSync('/sys/class/net');
let printed, link, steps, node, receiver, startedPods;

const kubectl = async (args, input = '') =>
  (await execa('kubectl', args.split(' '), { env: { KUBECONFIG: join(trimtab.folder, 'kubeconfig') }, input })).stdout;
const keyOf = async (project, key) =>
  atob(await kubectl(`get secret -n supa-${project} ${project}-secrets -o jsonpath={.data.${key}}`));
const sql = async (project, text) =>
  node.exec(['psql', '-h', `db.supa-${project}`, '-U', 'postgres', '-XqAtc', text], {
    env: { PGPASSWORD: await keyOf(project, 'postgres-password') },
  });
const fromVault = (name) => trimtab.exec('vault', 'kv', 'get', '-field=value', `secret/${name}`);
const dig = (...args) => node.exec(['dig', ...args]);
const soon = (attempt, timeoutMs = 170_000) => eventually(attempt, { intervalMs: 1000, timeoutMs });

/** The uid and restarts of each pod, by its name, but for those of Jobs. */
async function pods() {
  const { items } = JSON.parse(await kubectl('get pods -A -o json'));
  return Object.fromEntries(
    items
      .filter(({ metadata }) => metadata.ownerReferences?.[0].kind !== 'Job' && !metadata.deletionTimestamp)
      .map(({ metadata, status }) => [
        `${metadata.namespace}/${metadata.name}`,
        [metadata.uid, ...(status.containerStatuses ?? []).map(({ restartCount }) => restartCount)],
      ]),
  );
}

/** After a crash or a stop, the node has another network and port. */
async function up() {
  const result = await trimtab.run('up');
  link = result.stdout.split(' ').at(-1);
  await receiver?.stop();
  node = connectToNode(join(trimtab.folder, 'cluster/node'));
  receiver = startReceiver(node);
  return result;
}
const upUnlessRunning = async () => existsSync(join(trimtab.folder, 'kubeconfig')) || up();

beforeAll(async () => {
  // Ctrl-C half way: the start that follows has to pick up from there.
  const interrupted = trimtab.run('up');
  interrupted.stderr.on('data', (chunk) => String(chunk).includes('… Start Traefik') && interrupted.kill('SIGINT'));
  const first = await interrupted.catch((error) => error);
  expect(first).toMatchObject({
    signal: 'SIGINT',
    stderr: expect.stringMatching(/\n\nInterrupted. `npm start` goes on.*$/),
  });
  const second = await up();
  printed = withAnyLink(second.stdout);
  startedPods = Object.keys(await pods());
  steps = { first: first.stderr.split('\n\n')[0], second: second.stderr };
}, slow);
beforeEach(upUnlessRunning, slow);
afterAll(() => Promise.all([receiver?.stop(), trimtab.remove()]), slow);

it('prints what the README shows, and with no terminal under 50 lines', () => {
  const [shown] = codeBlocks('README.md', 'text');
  const [list, ...summary] = shown.text.split('\n\n');
  const atAnyTime = (text) => withAnyLink(text).replace(/since \d{4}-[\d-]+T[\d:]+Z/, 'since then');
  expect(atAnyTime(`${printed.replace(trimtab.folder, '.local')}\n`)).toBe(atAnyTime(summary.join('\n\n')));

  const titleOf = (line) => /^[…✓-] (.+?)(?: {2,}[\dm ]+s)?$/.exec(line)?.[1] ?? `not a step: ${line}`;
  const lines = [steps.first, steps.second].map((text) => text.trim().split('\n'));
  const titles = list.split('\n').map(titleOf);
  // tools/test/bootstrap.test.ts shows that each installer prints two lines too.
  const ofCluster = titles.filter((title) => !title.startsWith('Install the '));
  expect(new Set(lines.flat().map(titleOf))).toEqual(new Set(ofCluster));
  for (const run of lines) expect(run).toHaveLength(2 * new Set(run.map(titleOf)).size);
  const [npmBanner, installers, blank] = [4, 3, 1];
  expect(npmBanner + 2 * (installers + ofCluster.length) + blank + printed.split('\n').length).toBeLessThan(50);
});

it('gives the cause of a failed step, its log and what to do', async () => {
  const { exitCode, stdout, stderr } = await trimtab.upWithBroken('helm');
  expect([exitCode, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(
    /✗ Install Trimtab's Helm chart [^]*\nhelm is out of order\n\nThe log is .*up.log.\n\n`npm start` goes on/,
  );
  expect(readFileSync(join(trimtab.folder, 'cluster/up.log'), 'utf8')).toContain('helm is out of order');
});

it("puts the demo's keys and SOPS values into Vault, and its record into DNS", async () => {
  expect(await fromVault('shop-service-role-key')).toBe(await keyOf('shop', 'service-role-key'));
  expect(await fromVault('storefront-SMTP_PASSWORD')).toBe('demo-smtp-password');
  expect(await trimtab.exec('dig', '+short', 'www.supabase.test')).toBe('192.0.2.80');
});

it('prints what the manual shows for `status` and `verify`', async () => {
  // The names of records and archives follow from a uid, and a slow start may have opened a signal.
  const gist = (text) =>
    text
      .trim()
      .split('\n')
      .filter((line) => !line.includes('SignalProcessing'))
      .map((line) => line.replace(/-([0-9a-f]{10}|[0-9a-f]{8}-1) /, ' ').replace(/ +/g, ' '));
  for (const [heading, ...args] of [
    ['Status', 'status'],
    ['Verify', 'verify', 'shop'],
  ]) {
    const [command, shown] = codeBlocks('docs/cli.md').filter((block) => block.heading === heading);
    expect(command.text).toBe(`trimtab ${args.join(' ')}\n`);
    await soon(async () => expect(gist((await trimtab.run(...args)).stdout)).toEqual(gist(shown.text)));
  }
  expect(await sql('shop', "select count(*) from pg_tables where schemaname = 'public'")).toBe('0');
  await expect(trimtab.run('verify', 'shpo')).rejects.toThrow('There is no SupabaseInstance named shpo');
});

it.each([
  ['endpoints.changed', 'dns-zone-controller'],
  ['credentials.changed', 'secret-sync-controller'],
])('carries %s through Redis to %s', async (event, app) => {
  const metrics = await kubectl(
    `get --raw /api/v1/namespaces/trimtab-system/services/trimtab-${app}:8081/proxy/metrics`,
  );
  expect(sumMetric(metrics, 'trimtab_events_received_total', { event, result: 'handled' })).toBeGreaterThan(0);
});

it('shows what is not ready and why, and follows it', async () => {
  const watch = trimtab.run('status', '--watch', '--json');
  let latest;
  watch.stdout.on('data', (chunk) => (latest = String(chunk).trim().split('\n').at(-1)));
  const stopped = watch.catch(() => {});
  try {
    await soon(() => expect(JSON.parse(latest).ready).toBe(true));
    const stray = {
      apiVersion: 'bindy.firestoned.io/v1beta1',
      kind: 'ARecord',
      metadata: { name: 'stray', namespace: 'default' },
      spec: { name: 'stray', ipv4Addresses: ['192.0.2.1'] },
    };
    await kubectl('create -f -', JSON.stringify(stray));
    await soon(() => expect(latest).toMatch(/"name":"stray","ready":false,"cause":"[^"]*DNSZone/));
    await expect(trimtab.run('status')).rejects.toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/ARecord default\/stray +NOT READY: .*DNSZone/),
    });
    await kubectl('delete arecord stray');
  } finally {
    watch.kill();
    await stopped;
  }
});

describe('with more projects', () => {
  let workload;
  beforeAll(async () => {
    await upUnlessRunning();
    workload = await workloadOn(node);
  }, slow);
  afterAll(() => workload?.remove(), slow);

  async function expectOneTrace(project) {
    const traceId = await workload.createProject(project);
    const start = ['supabase-operator: POST /api/v1/instances', 'supabase-operator: reconcile supabaseinstance'];
    const through = (app, ...names) => [...start, ...names.map((name) => `${app}: ${name}`)];
    await soon(async () => {
      expect(await dig('+short', `${project}-api.supabase.test`)).toBe('10.213.0.1');
      expect(await fromVault(`${project}-anon-key`)).toBe(await keyOf(project, 'anon-key'));
    });
    await soon(() => {
      expect(receiver.paths(traceId)).toContainEqual(
        through('dns-zone-controller', 'receive endpoints.changed', 'reconcile dnszone', 'transfer zone'),
      );
      expect(receiver.paths(traceId)).toContainEqual(
        through(
          'secret-sync-controller',
          'receive credentials.changed',
          'reconcile secretmanagerconfig',
          'write vault',
        ),
      );
    }, 45_000);
    return traceId;
  }

  it(
    'has one trace from the REST call through Redis to the zone transfer and the write to Vault, and logs its id',
    async () => {
      // Once a minute the receivers look for changes themselves, and may then be there just before the event.
      const traceId = await expectOneTrace('traced')
        .catch(() => expectOneTrace('traced-again'))
        .catch(() => expectOneTrace('traced-once-more'));
      const log = await kubectl('logs -n trimtab-system deployment/trimtab-supabase-operator');
      expect(log).toMatch(new RegExp(`"object":"traced[^}]*"trace_id":"${traceId}"`));
    },
    slow,
  );

  it(
    'gives every query of every dashboard something to show',
    async () => {
      const dashboards = await shippedDashboards(node);
      expect(dashboards).toHaveLength(controllers().length + 1);
      await workload.makeMistakes();
      await workload.addReplicaAndBackup();
      const check = async () => {
        await workload.doRoutineWork();
        expect((await Promise.all(dashboards.map((dashboard) => faultsOf(node, dashboard)))).flat()).toEqual([]);
      };
      await eventually(check, { intervalMs: 5000, timeoutMs: 300_000 });
    },
    slow,
  );

  it('has Prometheus evaluate the alerts, on metrics that exist', async () => {
    await workload.makeMistakes();
    await workload.addReplicaAndBackup();
    await soon(async () => {
      await workload.doRoutineWork();
      const { rules } = (await ask(node, 'rules')).groups[0];
      expect(rules.filter(({ health }) => health !== 'ok')).toEqual([]);
      const used = rules.flatMap(({ query }) => query.match(/\b(leader|reconcile|supabase|trimtab|signal)\w*_\w+/g));
      expect(await ask(node, 'label/__name__/values')).toEqual(expect.arrayContaining(used));
      expect(rules.find(({ name }) => name === 'TrimtabRecordsNotServed').alerts).toMatchObject([
        { annotations: { summary: 'DNSZone dns-system/supabase-test leaves 1 of its records out of supabase.test.' } },
      ]);
    });
  });

  it("sends each controller's counters and gauges by OTLP too", async () => {
    const names = ['controller_runtime_reconcile_total', 'reconcile_kit_objects'];
    const wanted = controllers().flatMap((app) => names.map((name) => `${app}: ${name}`));
    await soon(() => expect([...receiver.metrics]).toEqual(expect.arrayContaining(wanted)));
  });

  it(
    'gives a new project a database, a name and a failover as the README says, and at its deletion backs it up and removes both',
    async () => {
      const blocks = codeBlocks('README.md').filter(({ heading }) =>
        ['A project of your own', 'A failover', 'Rescuing a dropped table'].includes(heading),
      );
      // Deleting a project is mostly waiting, so those of the tests above go meanwhile.
      const [examples] = await Promise.all([
        runShellExamples(blocks, { env: trimtab.env, cwd: workspaceRoot }),
        workload.remove(),
      ]);
      const shown = examples.filter((example) => example.shown !== undefined);
      expect(shown).toHaveLength(4);
      expect(shown.map((example) => example.printed)).toEqual(shown.map((example) => example.shown));

      const { namespace, apiUrl } = JSON.parse(await kubectl('get supabaseproject blog -o json')).status;
      await kubectl('delete supabaseproject blog');
      expect(await kubectl(`get namespace ${namespace} --ignore-not-found`)).toBe('');
      await soon(async () => expect(await dig(new URL(apiUrl).host)).toContain('NXDOMAIN'));
      const last = 'get supabaseprojectbackups -l supacontrol.io/trigger=deletion -o jsonpath={.items[*].status.phase}';
      await soon(async () => expect(await kubectl(last)).toBe('Completed'));
    },
    slow,
  );
});

describe('with two teams', () => {
  useTeams(() => upUnlessRunning().then(() => node), fromVault);
});

describe('with the console', () => {
  useConsole(() => upUnlessRunning().then(() => ({ node, link })), trimtab);
});

it("passes on a command's options and exit code", async () => {
  await expect(trimtab.run('exec', 'sh', '-c', 'echo "$0"; exit 7', '--help')).rejects.toMatchObject({
    exitCode: 7,
    stdout: '--help',
  });
});

it(
  'restarts no pod when it is started again',
  async () => {
    // The pods of what the tests above deleted may still be going away, so only the demo's own count.
    const before = Object.entries(await pods()).filter(([name]) => startedPods.includes(name));
    expect(before.length).toBeGreaterThan(10);
    expect(withAnyLink((await trimtab.run('up')).stdout)).toBe(printed);
    expect(await pods()).toMatchObject(Object.fromEntries(before));
  },
  slow,
);

it(
  'comes back from a crash with its data',
  async () => {
    await sql('shop', "create table kept as select 'still here'");
    process.kill(trimtab.keeperPid(), 'SIGKILL');
    await expect(trimtab.run('exec', 'true')).rejects.toThrow('The local cluster is not running');

    expect(withAnyLink((await up()).stdout)).toBe(printed);
    expect(await sql('shop', 'table kept; drop table kept')).toBe('still here');
  },
  slow,
);

it('stops, twice, leaving no process, mount, interface, cgroup or file', async () => {
  const cgroups = readFileSync(join(trimtab.folder, 'cluster/node/cgroups'), 'utf8').trim().split('\n');
  expect(trimtab.processes().join()).toContain('kubelet');

  expect((await trimtab.run('down')).stdout).toContain('is stopped');

  expect(trimtab.processes()).toEqual([]);
  expect(cgroups.filter((path) => existsSync(path))).toEqual([]);
  expect(readFileSync('/proc/self/mountinfo', 'utf8')).not.toContain(trimtab.folder.replaceAll(' ', '\\040'));
  expect(readdirSync('/sys/class/net')).toEqual(hostInterfaces);
  expect(readdirSync(trimtab.folder)).toEqual([]);
  expect((await trimtab.run('down')).stdout).toBe('Nothing is running.');
});
