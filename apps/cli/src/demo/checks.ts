// Each check uses the demo as a user would, and returns the real answer, or throws while it is not right yet.
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { controllers, eventually, writePrivateFile, type LocalNode } from '@trimtab/local-cluster';
import { execa } from 'execa';
import { ingressDomain } from '../local/deploy.ts';
import { inside, type LocalCluster } from '../local/local-cluster.ts';
import { commands, UserError } from '../terminal.ts';
import { demoFiles } from './demo.ts';

type Check = [what: string, answer: () => Promise<string>];

interface Reported {
  status?: {
    phase?: string;
    serviceAddress?: string;
    dnssec?: { dsRecords?: string[] };
    database?: { recoverableFrom?: string };
    conditions?: { type: string; status: string; message: string }[];
  };
}

const apiHost = `shop-api.${ingressDomain}`;
const patienceMs = 240_000;

async function run(cluster: LocalCluster, command: string[], extra: Record<string, string> = {}): Promise<string> {
  const { program, args, env } = inside(cluster, command);
  const { stdout, stderr, failed, shortMessage } = await execa(program, args, {
    env: { ...env, ...extra },
    timeout: 60_000,
    reject: false,
  });
  if (failed) throw new Error(stderr || stdout || shortMessage);
  return stdout;
}

async function readyStatus({ admin }: LocalCluster, path: string): Promise<NonNullable<Reported['status']>> {
  const { status = {} } = await admin.request<Reported>('GET', `/apis/${path}`);
  const ready = status.conditions?.find(({ type }) => type === 'Ready');
  if (ready?.status !== 'True') throw new Error(ready?.message ?? 'no controller has looked at it');
  return status;
}

async function fromVault(cluster: LocalCluster, name: string, expected: string): Promise<string> {
  const value = await run(cluster, ['vault', 'read', '-format=json', `secret/data/${name}`]);
  if ((JSON.parse(value) as { data: { data: { value: string } | null } }).data.data?.value !== expected) {
    throw new Error('Vault holds another value');
  }
  return expected;
}

async function sopsChecks(cluster: LocalCluster): Promise<Check[]> {
  const decrypted = await execa({ env: { SOPS_AGE_KEY_FILE: demoFiles.ageKey } })`sops decrypt ${demoFiles.secrets}`;
  return Object.entries(parseEnv(decrypted.stdout)).map(([key, value = '']) => [
    `Vault storefront-${key}`,
    async () => `${await fromVault(cluster, `storefront-${key}`, value)} (from the SOPS file)`,
  ]);
}

function projectChecks(cluster: LocalCluster, node: LocalNode): Check[] {
  const key = async (name: string, secret = 'supa-shop/secrets/shop-secrets'): Promise<string> => {
    const path = `/api/v1/namespaces/${secret}`;
    const { data } = await node.request<{ data: Record<string, string> }>('GET', path);
    return Buffer.from(data[name] ?? '', 'base64').toString();
  };
  const instance = 'supacontrol.qubitquilt.com/v1alpha1/supabaseinstances/shop';
  const phase = async (): Promise<string> => (await readyStatus(cluster, instance)).phase ?? '';
  const recoverable = async (): Promise<string> => {
    const { database, conditions } = await readyStatus(cluster, instance);
    const archiving = conditions?.find(({ type }) => type === 'Archiving');
    if (archiving?.status !== 'True' || !database?.recoverableFrom)
      throw new Error(archiving?.message ?? 'it has none');
    return `can be restored to any moment since ${database.recoverableFrom}`;
  };
  const login = async (): Promise<string> => {
    const sql = "select 'logged in as ' || current_user || ' to PostgreSQL ' || current_setting('server_version')";
    const env = { PGPASSWORD: await key('postgres-password'), PGCONNECT_TIMEOUT: '5' };
    return run(cluster, ['psql', 'postgres://postgres@db.supa-shop.svc/postgres', '-XAtc', sql], env);
  };
  const resolve = async (): Promise<string> => {
    const server = 'bindy.firestoned.io/v1beta1/namespaces/dns-system/bind9instances/primary-dns-0';
    node.forwardZone(ingressDomain, (await readyStatus(cluster, server)).serviceAddress ?? '');
    const address = await run(cluster, ['dig', '+short', '+tries=1', '+timeout=2', apiHost]);
    if (address === '') throw new Error('the name has no address');
    return address;
  };
  const validate = async (): Promise<string> => {
    const inDemo = 'bindy.firestoned.io/v1beta1/namespaces/dns-system';
    const [ds = ''] = (await readyStatus(cluster, `${inDemo}/dnszones/supabase-test`)).dnssec?.dsRecords ?? [];
    const [tag, algorithm, digestType, digest] = ds.split(' ').slice(3);
    const anchor = `trust-anchors { ${ingressDomain}. static-ds ${[tag, algorithm, digestType].join(' ')} "${digest ?? ''}"; };`;
    const anchors = writePrivateFile(join(node.folder, 'trust-anchors.conf'), anchor);
    const { serviceAddress = '' } = await readyStatus(cluster, `${inDemo}/bind9instances/primary-dns-0`);
    const answer = await run(cluster, ['delv', `@${serviceAddress}`, '-a', anchors, `+root=${ingressDomain}`, apiHost]);
    if (!answer.includes('; fully validated')) throw new Error(answer || 'the answer does not validate');
    return "fully validated, from the DS in the zone's status";
  };
  const get = `const { ok, status } = await fetch('http://${apiHost}/healthz'); console.log(status); process.exit(+!ok)`;
  const anonKey = async (): Promise<string> =>
    `${(await fromVault(cluster, 'shop-anon-key', await key('anon-key'))).slice(0, 16)}... (as in the project's Secret)`;
  const migrated = async (): Promise<string> => {
    await readyStatus(cluster, 'supacontrol.qubitquilt.com/v1alpha1/namespaces/team-shop/supabaseprojects/notes');
    const url = new URL(await key('DATABASE_URL', 'team-shop/secrets/notes-supabase'));
    const env = { PGHOST: url.hostname, PGUSER: url.username, PGPASSWORD: url.password, PGCONNECT_TIMEOUT: '5' };
    return `${await run(cluster, ['psql', '-XAtc', 'select body from notes order by id limit 1'], env)} (in a table from Git)`;
  };
  return [
    ['SupabaseInstance shop', phase],
    ['psql db.supa-shop.svc', login],
    ['Archive of shop', recoverable],
    [`dig ${apiHost}`, resolve],
    [`delv ${apiHost}`, validate],
    [`GET ${apiHost}/healthz`, () => run(cluster, [process.execPath, '--eval', get])],
    ['Vault shop-anon-key', anonKey],
    ['SupabaseProject notes', migrated],
  ];
}

function prometheusCheck(node: LocalNode): Check {
  const query = encodeURIComponent('max by (job) (leader_election_master_status) == 1');
  const path = `/api/v1/namespaces/prometheus/services/prometheus:9090/proxy/api/v1/query?query=${query}`;
  const leaders = async (): Promise<string> => {
    const { data } = await node.request<{ data: { result: { metric: { job: string } }[] } }>('GET', path);
    const unseen = controllers().filter((name) => !data.result.some(({ metric }) => metric.job === name));
    if (unseen.length > 0) throw new Error(`it sees no leader of ${unseen.join(', ')}`);
    return `sees the leaders of ${data.result.length} controllers`;
  };
  return ['Prometheus', leaders];
}

/** Waits for each check in turn, and returns what was checked beside its answer. */
export async function checkDemo(cluster: LocalCluster, status: (text: string) => void): Promise<[string, string][]> {
  const checks = [...(cluster.node ? projectChecks(cluster, cluster.node) : []), ...(await sopsChecks(cluster))];
  if (cluster.node) checks.push(prometheusCheck(cluster.node));
  const answers: [string, string][] = [];
  for (const [what, answer] of checks) {
    const explain = (error: unknown): never => {
      const advice = `The cluster is still running: \`${commands.trimtab} status\` shows what is not ready.`;
      throw Object.assign(new UserError(`This check failed: ${what}: ${(error as Error).message}`), { advice });
    };
    const attempt = (): Promise<string> =>
      answer().catch((error: unknown) => {
        status(`${what}: ${(error as Error).message}`);
        throw error;
      });
    status(what);
    answers.push([what, await eventually(attempt, { timeoutMs: patienceMs, intervalMs: 500 }).catch(explain)]);
  }
  return answers;
}
