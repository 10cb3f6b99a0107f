// Two teams use their projects on the local cluster, each with only `edit` in its namespace and under the chart's RBAC.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import type { LocalNode } from '@trimtab/local-cluster';
import { isFullRun, pick, workspaceRoot } from '@trimtab/testbed';
import { soon, teamOn } from './team.ts';

const slow = 900_000;

/** Registers the tests. `start` gives the node, with the demo running. */
// eslint-disable-next-line jest/no-export -- The tests share the cluster of the file that calls this.
export function useTeams(start: () => Promise<LocalNode>, fromVault: (name: string) => Promise<string>) {
  let node: LocalNode;
  let teams: ReturnType<typeof teamOn>[] = [];
  const both = (work) => Promise.all(teams.map(work));
  /** What starts another database is done by both teams under `--full`. Otherwise the seed picks one trial, for one team. */
  const costly = (trial: string, work) => {
    if (isFullRun || pick('teams', ['preview', 'restore', 'deletion']) === trial)
      return Promise.all(teams.slice(0, isFullRun ? 2 : 1).map(work));
  };
  const running = (team, project = 'shop') => team.until(`sbp ${project}`, 'ProvisioningComplete');

  beforeAll(async () => {
    node = await start();
    teams = ['red', 'blue'].map((name) => teamOn(node, name));
    await both(async (team) => {
      await team.join();
      await team.follow('Create a project', 'yaml');
      await team.push();
      await team.follow('Create a project');
    });
  }, slow);
  afterAll(async () => {
    await both(async (team) => {
      await team.patch({ backup: { finalBackup: false } }).catch(() => {});
      await node.kubectl(['delete', 'namespace', team.namespace]);
      await node.kubectl(['delete', 'supabasebackups', '-l', `supacontrol.io/project-namespace=${team.namespace}`]);
      team.files.remove();
    });
  }, slow);

  it('gives each a project named shop, with its migration, its seed and a host', async () => {
    await both(async (team) => {
      expect(await team.sql('table orders')).toBe(`for ${team.name}`);
      expect(await team.sql("select tableowner from pg_tables where tablename = 'orders'")).toBe('postgres');
      const { SUPABASE_URL } = await team.variables();
      await soon(async () => expect(await node.exec(['dig', '+short', new URL(SUPABASE_URL).host])).toBe(node.address));
    });
  });

  it(
    "lets a team's pod, its laptop and its secret store use the keys, also after a rotation",
    async () => {
      const token = await node.kubectl([
        'get',
        'secret',
        'vault-token',
        '-n',
        'team-shop',
        '-o',
        'jsonpath={.data.token}',
      ]);
      await both(async (team) => {
        await team.shell(`kubectl create secret generic vault-token --from-literal "token=$(cat)"`, atob(token));
        await team.follow('Keys', 'yaml');
        await team.shell(
          `kubectl patch secretmanagerconfig shop-keys --type merge -p '{"spec":{"secrets":{"prefix":"${team.name}"}}}'`,
        );
        const before = await team.variables();
        await team.follow('Keys');
        await running(team);
        const { DATABASE_URL } = await team.variables();
        expect(DATABASE_URL).not.toBe(before.DATABASE_URL);
        await soon(async () => expect(await fromVault(`${team.name}-DATABASE_URL`)).toBe(DATABASE_URL));

        const container = {
          name: 'app',
          image: 'supabase/postgres:17.6.1.136',
          command: ['sh', '-c', 'psql "$DATABASE_URL" -XAtc "table orders"'],
          envFrom: [{ secretRef: { name: 'shop-supabase' } }],
        };
        const pod = {
          apiVersion: 'v1',
          kind: 'Pod',
          metadata: { name: 'app' },
          spec: { containers: [container], restartPolicy: 'OnFailure' },
        };
        await team.shell('kubectl apply -f -', JSON.stringify(pod));
        await soon(async () => expect(await team.shell('kubectl logs app')).toBe(`for ${team.name}`));
      });
      // Both would use one port.
      for (const team of teams)
        expect(await team.follow('Logs and a tunnel')).toMatch(new RegExp(`\\S[^]*\\nfor ${team.name}$`));
    },
    slow,
  );

  it(
    'names the file and line of a failed migration, goes on serving, and applies the correction',
    async () => {
      const file = 'repo/supabase/migrations/20270102000000_price.sql';
      await both(async (team) => {
        await team.push({ [file]: 'alter table orders add price int;\n\nselect prize from orders;' });
        expect(await team.until('sbp shop', 'MigrationFailed')).toMatchObject({
          phase: 'Running',
          message: expect.stringContaining(
            'supabase/migrations/20270102000000_price.sql, line 3: column "prize" does not exist',
          ),
        });
        expect(await team.sql('table orders')).toBe(`for ${team.name}`);
        await team.push({ [file]: 'alter table orders add price int default 7;' });
        await running(team);
        expect(await team.sql('table orders')).toBe(`for ${team.name}|7`);
      });
    },
    slow,
  );

  it(
    "refuses a team all that is the other's, also as the superuser of its own database",
    async () => {
      const [red, blue] = teams;
      const theirs = await running(blue);
      const { namespace: own } = await running(red);
      for (const command of [
        `get sbp,sbpb,secrets -n ${blue.namespace}`,
        `get secrets -n ${own}`,
        `exec -n ${own} db-0-0 -c database -- true`,
        `logs -n ${theirs.namespace} db-0-0`,
        `port-forward -n ${theirs.namespace} service/db :5432`,
        `label supabaseinstance ${theirs.instanceName} supacontrol.io/project-namespace=${red.namespace} --overwrite`,
        'get supabasebackups',
        'patch supabaseclass default --type merge -p {}',
        `patch sbp shop --subresource status --type merge -p '{"status":{"instanceName":"${theirs.instanceName}"}}'`,
      ])
        await expect(red.shell(`kubectl ${command}`)).rejects.toThrow(/forbidden/i);
      const source = `'{"spec":{"sourceRef":{"kind":"GitRepository","name":"repo","namespace":"${blue.namespace}"}}}'`;
      await expect(red.shell(`kubectl patch secretmanagerconfig shop-keys --type merge -p ${source}`)).rejects.toThrow(
        'must be allowed to get it',
      );

      const asSuperuser = (program: string) =>
        red.sql(
          `create temp table said (line text); copy said from program $x$(${program}) 2>&1; true$x$; table said`,
          'shop',
          'supabase_admin',
        );
      const { password } = new URL((await red.variables()).DATABASE_URL);
      expect(
        await asSuperuser(
          `PGPASSWORD=${password} PGCONNECT_TIMEOUT=5 psql -h db.${theirs.namespace}.svc -U supabase_admin -c select`,
        ),
      ).toMatch(/authentication failed|timeout/);
      const token = await asSuperuser('cat /var/run/secrets/kubernetes.io/serviceaccount/token');
      const may = (question: string) =>
        red.shell(`kubectl --token=${token} --as= --kubeconfig='${node.kubeconfig}' auth can-i ${question} || true`);
      expect(await may(`list pods -n ${own}`)).toBe('yes');
      for (const question of [
        `get secrets -n ${own}`,
        `list pods -n ${theirs.namespace}`,
        `get configmaps -n ${theirs.namespace}`,
        'get secrets -n supabase-backups',
        'patch supabaseinstances -A',
      ])
        expect([question, await may(question)]).toEqual([question, 'no']);
    },
    slow,
  );

  it(
    'takes and lists backups, and starts a database from the past',
    async () => {
      await both(async (team) => {
        await team.follow('Take a backup', 'yaml');
        expect(await team.follow('Take a backup')).toMatch(/before-release +shop +manual +Completed/);
      });

      await costly('preview', async (team) => {
        const preview = (action: string) =>
          team.shell(`'${join(workspaceRoot, 'examples/previews/preview.sh')}' ${action} shop 7`);
        const sent = (project: string) =>
          team.sql(`insert into orders values ('new'); select count(*) from net.http_request_queue`, project);
        const up = preview('up');
        await soon(async () =>
          expect((await team.get('gitrepository shop-pr-7')).spec.ref.name).toBe('refs/pull/7/head'),
        );
        await team.push(
          { 'repo/supabase/migrations/20270103000000_note.sql': "alter table orders add note text default 'new';" },
          'shop-pr-7',
        );
        const [url, own, source] = [await up, await team.variables('shop-pr-7'), await team.variables()];
        expect(url).toBe(own.SUPABASE_URL);
        expect(Object.keys(own).filter((key) => own[key] === source[key])).toEqual([]);
        expect([await team.sql('table orders', 'shop-pr-7'), await team.sql('table orders')]).toEqual([
          `for ${team.name}|7|new`,
          `for ${team.name}|7`,
        ]);
        expect(await sent('shop-pr-7')).toBe('0');
        await team.patch({ cloneFrom: { fireWebhooks: true } }, 'shop-pr-7');
        expect((await running(team, 'shop-pr-7')).resumed).toEqual(['webhooks']);
        expect(await sent('shop-pr-7')).toBe('1');
        await preview('down');
        expect((await team.get('sbp')).items).toHaveLength(1);
      });

      await costly('restore', async (team) => {
        await team.push({ 'repo/supabase/migrations/20270104000000_mistake.sql': 'drop table orders;' });
        await soon(async () => expect((await running(team)).migrations.latest).toBe('20270104000000'));
        await team.follow('Restore in place', 'yaml');
        await team.until('supabaserestore undo-release', 'Restored');
        await soon(async () =>
          expect((await running(team)).migrations).toMatchObject({ phase: 'Held', latest: '20270102000000' }),
        );
        expect(await team.sql('table orders')).toBe(`for ${team.name}|7`);
      });

      await costly('deletion', async (team) => {
        await team.sql("insert into orders values ('last')");
        const keys = await team.variables();
        await node.kubectl(['delete', 'namespace', team.namespace]);
        await team.join();
        const last = await soon(async () => {
          const { items } = await team.get('sbpb');
          expect(items.map(({ metadata }) => metadata.name)).toContain('before-release');
          return items.find(({ status }) => status?.trigger === 'deletion').metadata.name;
        });
        await team.apply('SupabaseProject', { name: 'shop' }, { database: { restoreFrom: { backup: last } } });
        await running(team);
        expect(await team.variables()).toEqual(keys);
        expect(await soon(() => team.sql('select item from orders'))).toBe(`for ${team.name}\nlast`);
      });
    },
    2 * slow,
  );
}
