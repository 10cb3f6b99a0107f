// Each trial uses one component as an app would, and removes what it made, also when it fails.
import { randomBytes } from 'node:crypto';
import { createClient, type SupabaseClient } from '@supabase/supabase-js';
import { eventually } from '@trimtab/local-cluster';
import pg from 'pg';

export interface Project {
  apiUrl: string;
  databaseUrl: string;
  anonKey: string;
  serviceKey: string;
  /** Those that are switched on. */
  components: readonly string[];
}

export interface Verdict {
  component: string;
  result: 'ok' | 'off' | 'FAILED';
  detail: string;
}

interface Tools {
  project: Project;
  /** Unique, and valid as the name of a table, bucket or channel. */
  name: string;
  anon: SupabaseClient;
  admin: SupabaseClient;
  sql: (text: string) => Promise<Record<string, unknown>[]>;
  /** The steps run afterwards, the last first. */
  undo: (step: () => Promise<unknown>) => void;
}

const timeoutMs = 30_000;

/** supabase-js returns its errors. */
async function must<Result extends { data: unknown; error: { message: string } | null }>(
  call: PromiseLike<Result>,
): Promise<Extract<Result, { error: null }>['data']> {
  const result = await call;
  if (result.error !== null) throw new Error(result.error.message);
  return result.data;
}

function expectSame(what: string, got: unknown, wanted: string): void {
  if (got !== wanted) throw new Error(`${what} came back as ${JSON.stringify(got)}`);
}

async function makeTable({ name, sql, undo }: Tools): Promise<void> {
  await sql(`create table public.${name} (word text)`);
  undo(() => sql(`drop table public.${name}`));
  await sql(`alter table public.${name} enable row level security`);
}

const trials: Record<string, (tools: Tools) => Promise<string>> = {
  async database(tools) {
    await makeTable(tools);
    const [row] = await tools.sql(`insert into public.${tools.name} values ('hello') returning word`);
    expectSame('The row', row?.word, 'hello');
    return 'made a table and wrote a row';
  },

  async auth({ name, anon, admin, undo }) {
    const login = { email: `${name}@example.com`, password: `${randomBytes(18).toString('base64url')}aA1!` };
    // A sign-up whose link comes to us, so that no mail is sent.
    const { user, properties } = await must(admin.auth.admin.generateLink({ type: 'signup', ...login }));
    undo(() => must(admin.auth.admin.deleteUser(user.id)));
    await must(anon.auth.verifyOtp({ type: 'signup', token_hash: properties.hashed_token }));
    expectSame('The user', (await must(anon.auth.signInWithPassword(login))).user.id, user.id);
    return 'signed a user up and in';
  },

  async rest(tools) {
    const { name, anon, admin, sql } = tools;
    await makeTable(tools);
    await sql(`grant all on public.${name} to anon, service_role; notify pgrst, 'reload schema'`);
    await eventually(() => must(admin.from(name).select()), { timeoutMs, intervalMs: 500 });
    await must(admin.from(name).insert({ word: 'hello' }));
    expectSame('The row', (await sql(`select word from public.${name}`))[0]?.word, 'hello');
    if ((await must(anon.from(name).select())).length > 0) throw new Error('The anon key got past row-level security');
    return 'wrote a row, which row-level security hides from the anon key';
  },

  async storage({ name, admin, undo }) {
    await must(admin.storage.createBucket(name));
    undo(() => must(admin.storage.deleteBucket(name)));
    const bucket = admin.storage.from(name);
    await must(bucket.upload('hello.txt', 'hello'));
    undo(() => must(bucket.remove(['hello.txt'])));
    expectSame('The file', await (await must(bucket.download('hello.txt'))).text(), 'hello');
    return 'uploaded a file and downloaded it';
  },

  async realtime({ name, anon, undo }) {
    const channel = anon.channel(name, { config: { broadcast: { self: true } } });
    undo(() => anon.removeAllChannels());
    const heard = await new Promise((resolve, reject) => {
      setTimeout(reject, timeoutMs, new Error('The broadcast never came back')).unref();
      channel.on<{ word: string }>('broadcast', { event: 'hello' }, ({ payload }) => resolve(payload.word));
      channel.subscribe((state: string, error) => {
        if (state === 'SUBSCRIBED')
          void channel.send({ type: 'broadcast', event: 'hello', payload: { word: 'hello' } });
        else reject(error ?? new Error(`The channel reported ${state}`));
      });
    });
    expectSame('The broadcast', heard, 'hello');
    return 'sent a broadcast and heard it';
  },

  async meta({ project: { apiUrl, serviceKey } }) {
    const answer = await fetchInTime(`${apiUrl}/pg/schemas`, { headers: { apikey: serviceKey } });
    if (!answer.ok) throw new Error(`/pg/schemas answered ${answer.status}`);
    const schemas = (await answer.json()) as { name: string }[];
    if (!schemas.some(({ name }) => name === 'public')) throw new Error('The schema `public` is not listed');
    return 'listed the schemas';
  },
};

function fetchInTime(...[input, init]: Parameters<typeof fetch>): Promise<Response> {
  return fetch(input, { ...init, signal: AbortSignal.timeout(timeoutMs) });
}

function toolsFor(project: Project, undo: Tools['undo']): Tools {
  const options = { auth: { persistSession: false, autoRefreshToken: false }, global: { fetch: fetchInTime } };
  async function sql(text: string): Promise<Record<string, unknown>[]> {
    const limits = { connectionTimeoutMillis: timeoutMs, query_timeout: timeoutMs };
    const client = new pg.Client({ connectionString: project.databaseUrl, ...limits });
    await client.connect();
    return (await client.query<Record<string, unknown>>(text).finally(() => client.end())).rows;
  }
  const [anon, admin] = [project.anonKey, project.serviceKey].map((key) => createClient(project.apiUrl, key, options));
  return { project, name: `trimtab_verify_${randomBytes(4).toString('hex')}`, anon, admin, sql, undo } as Tools;
}

/** One component's failure does not keep the others from being tried. */
export async function tryProject(project: Project): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const [component, trial] of Object.entries(trials)) {
    if (!project.components.includes(component)) {
      verdicts.push({ component, result: 'off', detail: '' });
      continue;
    }
    const [steps, failures]: [(() => Promise<unknown>)[], string[]] = [[], []];
    const tools = toolsFor(project, (step) => steps.unshift(step));
    const done = await trial(tools).catch((error: unknown) => void failures.push((error as Error).message));
    for (const step of steps) {
      await step().catch((error: unknown) =>
        failures.push(`${tools.name} is left behind: ${(error as Error).message}`),
      );
    }
    const result = failures.length > 0 ? 'FAILED' : 'ok';
    verdicts.push({ component, result, detail: failures.join('; ') || (done ?? '') });
  }
  return verdicts;
}
