// What one person does with a project of their own, in the page and on the command line.
import { once } from 'node:events';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { expect } from '@jest/globals';
import { offlineSupabaseCli, tempFolder, workspaceRoot } from '@trimtab/testbed';
import { press, shows } from '@trimtab/testbed/console';
import { execa } from 'execa';
import { soon } from '../team.ts';

/** Presses a dialog's button, and waits until the dialog has closed. */
export async function submit(page, name) {
  await press(page.getByRole('dialog'), name);
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

export function projectJobs({ page, namespace, kubeconfig }, node, fromVault) {
  const get = async (what) => JSON.parse(await node.kubectl(['get', what, '-n', namespace, '-o', 'json']));
  const variable = async (name, project = 'blog') => atob((await get(`secret/${project}-supabase`)).data[name]);
  const sql = async (text, project = 'blog') =>
    node.exec(['psql', await variable('DATABASE_URL', project), '-XqAtc', text], { env: { PGCONNECT_TIMEOUT: '10' } });
  const tab = (name, project = 'blog') => page.goto(`/projects/${namespace}/${project}?tab=${name}`);
  const ready = () => page.getByRole('listitem').filter({ hasText: 'Ready: done' }).waitFor({ timeout: 400_000 });
  const primaryAddress = () => soon(() => sql('select inet_server_addr() where not pg_is_in_recovery()'));
  const [main, env] = [join(workspaceRoot, 'apps/cli/src/main.ts'), { KUBECONFIG: kubeconfig }];
  const command = (verb, ...args) =>
    execa('node', [main, 'project', verb, '--context=trimtab-local', '-n', namespace, ...args], {
      env,
      stdin: 'ignore',
    });
  const trimtab = async (...args) => (await command(...args)).stdout;

  /** Writes a table, and drops it just after the moment that it returns. */
  async function mistake(table) {
    await soon(async () => expect((await get('sbp/blog')).status.database.recoverableFrom).toBeDefined());
    await sql(`create table ${table} as select 'rescued'`);
    const moment = await sql(
      `select to_char((clock_timestamp() + '1 s') at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS')`,
    );
    await sql('select pg_sleep(2)');
    await sql(`drop table ${table}`);
    return moment;
  }

  async function deleteByCommand(project) {
    await node.kubectl([
      'patch',
      `sbp/${project}`,
      '-n',
      namespace,
      '--type=merge',
      '-p',
      '{"spec":{"backup":{"finalBackup":false}}}',
    ]);
    expect(await trimtab('delete', project, '--yes')).toBe(`${project} is deleted.`);
    await expect(get(`sbp/${project}`)).rejects.toThrow('NotFound');
  }

  const always = {
    async 'creates a project, and gets keys that open it'() {
      await page.goto(`/projects?namespace=${namespace}`);
      await press(page, 'New project');
      await page.getByRole('textbox', { name: 'Name' }).fill('blog');
      await press(page, 'Create the project');
      await shows(page, 'Database: not yet');
      await ready();

      await page.getByRole('tab', { name: 'Connect' }).click();
      await shows(page, 'Snippets');
      expect(await page.content()).not.toContain(await variable('SUPABASE_SECRET_KEY'));
      await press(page, 'Reveal the keys');
      const shown = (name) => page.getByRole('group', { name, exact: true }).locator('pre').innerText();
      const url = await shown('DATABASE_URL');
      // kube-proxy may be a moment behind the status.
      expect(await soon(() => node.exec(['psql', url, '-XAtc', 'select current_user']))).toBe('postgres');
      const { host } = new URL(await shown('API'));
      await soon(async () => expect(await node.exec(['dig', '+short', host])).toBe(node.address));

      expect(parseEnv(await trimtab('env', 'blog'))).toEqual(parseEnv(await shown('All of them, as a .env file')));
      expect(await trimtab('list')).toMatch(new RegExp(`^${namespace} +blog +Ready +http`, 'm'));
      expect(await trimtab('psql', 'blog', '--', '-XAtc', "create table posts as select 'first'")).toBe('SELECT 1');
    },

    async 'reads its logs and events'() {
      await tab('logs');
      await shows(page.getByRole('region', { name: 'Log' }), 'ready to accept connections');
      await page.getByRole('tab', { name: 'Events' }).click();
      await page.getByRole('searchbox').fill('db-0-0');
      await shows(page.getByRole('table'), 'Pod db-0-0');
      expect(await trimtab('logs', 'blog', '--tail=500')).toContain('ready to accept connections');
      await expect(trimtab('logs', 'blog', 'auth')).rejects.toThrow('blog has no auth. It has: db-0, gateway');
    },

    async 'rotates a key, which reaches Vault once its config is resumed'() {
      const token = await node.kubectl([
        'get',
        'secret/vault-token',
        '-n',
        'team-shop',
        '-o',
        'jsonpath={.data.token}',
      ]);
      const vault = {
        address: 'http://vault.vault.svc:8200',
        auth: { tokenSecretRef: { name: 'vault', key: 'token' } },
      };
      await node.apply(
        { apiVersion: 'v1', kind: 'Secret', metadata: { namespace, name: 'vault' }, data: { token } },
        {
          apiVersion: 'secret-management.octopilot.io/v1beta1',
          kind: 'SecretManagerConfig',
          metadata: { namespace, name: 'keys' },
          spec: {
            ...{ sourceRef: { kind: 'SupabaseProject', name: 'blog' }, reconcileInterval: '1h' },
            ...{ secrets: { environment: 'prod', prefix: namespace }, provider: { vault } },
          },
        },
      );
      const [name, before] = [`${namespace}-SUPABASE_SECRET_KEY`, await variable('SUPABASE_SECRET_KEY')];
      await page.goto(`/secrets/${namespace}/keys`);
      await shows(page.getByRole('row', { name }), 'In sync');
      expect(await page.content()).not.toContain(before);

      await fromVault('delete', `secret/${name}`);
      await press(page, 'Sync now');
      await shows(page, 'Done');
      const stored = () => fromVault('get', '-field=value', `secret/${name}`);
      await soon(async () => expect(await stored()).toBe(before));

      await press(page, 'Suspend keys');
      await submit(page, 'Suspend');
      await page.getByText('Suspended', { exact: true }).waitFor();
      await tab('settings');
      await press(page, 'Rotate keys of blog');
      await page.getByLabel('Type blog to confirm').fill('blog');
      await submit(page, 'Rotate');
      await soon(async () => expect(await variable('SUPABASE_SECRET_KEY')).not.toBe(before));
      expect(await stored()).toBe(before);

      await page.goto(`/secrets/${namespace}/keys`);
      await press(page, 'Resume keys');
      await submit(page, 'Resume');
      await soon(async () => expect(await stored()).toBe(await variable('SUPABASE_SECRET_KEY')));
    },
  };

  const costly = {
    async 'rewinds it in place'() {
      const moment = await mistake('by_page');
      await tab('backups');
      await press(page, 'Restore to a moment');
      await page.getByLabel('Time zone').selectOption('UTC');
      await page.getByRole('textbox', { name: 'Moment' }).fill(moment.replace(/:00$/, ''));
      await page.getByRole('radio', { name: 'In place' }).check();
      await page.getByLabel('Type blog to confirm').fill('blog');
      await submit(page, 'Restore in place');
      await page.getByRole('table', { name: 'Restores' }).getByText('Completed').waitFor({ timeout: 400_000 });
      expect(await soon(() => sql('table by_page'))).toBe('rescued');
    },

    async 'restores a backup as a copy'() {
      await tab('backups');
      await press(page, 'Back up now');
      await page.getByRole('textbox', { name: 'Name' }).fill('by-page');
      await submit(page, 'Take the backup');
      await shows(page.getByRole('row', { name: /^by-page/ }), 'Completed');
      await press(page, 'Restore by-page');
      await submit(page, 'Create the copy');
      await page.getByRole('heading', { name: 'blog-copy' }).waitFor();
      await ready();
      expect(await soon(() => sql('table posts', 'blog-copy'))).toBe('first');
      await deleteByCommand('blog-copy');
    },

    async 'makes a preview'() {
      await tab('previews');
      await press(page, 'New preview');
      await page.getByLabel('Copy').selectOption('Only the schema');
      await submit(page, 'Create the preview');
      await page.getByRole('link', { name: 'blog-preview' }).click();
      await ready();
      expect(await soon(() => sql('select count(*) from posts', 'blog-preview'))).toBe('0');
      await deleteByCommand('blog-preview');
    },

    async 'adds a replica and switches over and back, which a proxy follows'() {
      const proxy = command('proxy', 'blog');
      const stopped = proxy.catch((error) => error);
      try {
        const url = String((await once(proxy.stdout, 'data'))[0]).trim();
        await tab('settings');
        await press(page, 'Resize blog');
        await page.getByLabel('Database members').fill('2');
        await submit(page, 'Resize');
        await page.getByRole('tab', { name: 'Status' }).click();
        await shows(page.getByRole('row', { name: /^db-1 replica Streaming/ }), '0 B');
        const first = await primaryAddress();
        await press(page, 'Switch over to db-1');
        await submit(page, 'Switch over');
        await page.getByRole('row', { name: /^db-1 primary Ready/ }).waitFor();
        await soon(async () => expect(await primaryAddress()).not.toBe(first));
        expect((await execa('psql', [url, '-XAtc', 'select pg_is_in_recovery()'])).stdout).toBe('f');

        // As after a failover: the spec already names the member that is asked for.
        await page.getByRole('row', { name: /^db-0 replica Streaming/ }).waitFor();
        await soon(async () => expect(await sql('select sync_state from pg_stat_replication')).toBe('sync'));
        await node.kubectl(['delete', 'pod', 'db-1-0', '-n', (await get('sbp/blog')).status.namespace]);
        await page.getByRole('row', { name: /^db-1 replica Streaming/ }).waitFor();
        expect(await trimtab('switchover', 'blog')).toBe('db-1 is the primary of blog.');
        await soon(async () => expect(await primaryAddress()).not.toBe(first));
        const folder = tempFolder('supabase');
        folder.write({
          'supabase/migrations/20270101000000_pushed.sql': "create table pushed as select 'from a laptop';",
        });
        await execa({ cwd: folder.path, env: offlineSupabaseCli })`supabase db push --yes --db-url ${url}`.finally(
          folder.remove,
        );
        expect(await sql('table pushed')).toBe('from a laptop');
      } finally {
        proxy.kill('SIGINT');
      }
      expect((await stopped).exitCode).toBe(0);
    },

    async 'pauses and resumes it'() {
      await tab('settings');
      await press(page, 'Pause blog');
      await submit(page, 'Pause');
      await page.getByText('Paused', { exact: true }).waitFor();
      await expect(sql('table posts')).rejects.toThrow('psql: error');
      await press(page, 'Resume blog');
      await submit(page, 'Resume');
      await page.getByRole('tab', { name: 'Status' }).click();
      await ready();
      expect(await soon(() => sql('table posts'))).toBe('first');
    },

    async 'backs up and rewinds by command'() {
      expect(JSON.parse(await trimtab('backup', 'blog', '--name=by-command', '--json')).status.phase).toBe('Completed');
      expect(await trimtab('backup', 'blog', '--list')).toMatch(/by-command +Completed/);
      const moment = await mistake('by_command');
      expect(await trimtab('restore', 'blog', `--time=${moment}Z`, '--yes')).toContain(
        'To undo that, restore it with --time',
      );
      expect(await soon(() => sql('table by_command'))).toBe('rescued');
    },

    async 'creates and clones by command'() {
      const [created] = await Promise.all([command('create', 'empty'), command('clone', 'blog', 'twin')]);
      expect(created.stderr.match(/^✓ .*/gm)).toEqual(
        ['Namespace', 'Keys', 'Database', 'Services', 'Ready'].map((step) => `✓ ${step}`),
      );
      expect(await soon(() => sql('table posts', 'twin'))).toBe('first');
      await Promise.all(['empty', 'twin'].map(deleteByCommand));
    },
  };

  async function deletes() {
    const { namespace: pods, apiUrl } = (await get('sbp/blog')).status;
    await tab('settings');
    await press(page, 'Delete blog');
    await page.getByLabel('Type blog to confirm').fill('blog');
    await submit(page, 'Delete');
    await page.getByText(`There is no SupabaseProject ${namespace}/blog`).waitFor({ timeout: 400_000 });
    expect(await node.kubectl(['get', 'namespace', pods, '--ignore-not-found'])).toBe('');
    await soon(async () => expect(await node.exec(['dig', new URL(apiUrl).host])).toContain('NXDOMAIN'));
  }

  return { always, costly, deletes };
}
