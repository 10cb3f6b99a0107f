// A project's start, a preview and migrations, on a one-node cluster where the chart runs the operator.
import { equal } from 'node:assert/strict';
import { join } from 'node:path';
import { applyAddOn, gitRepositoryCrd, publishFolder, waitForDeployments } from '@trimtab/local-cluster';
import { isReady, KubeClient, type Kind, type ObjectRef } from '@trimtab/reconcile-kit';
import { images, offlineSupabaseCli, startNode, tempFolder, workspaceRoot } from '@trimtab/testbed';
import { interleave, secondsOf, type BenchOptions, type Report } from '@trimtab/testbed/bench';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { SupabaseProject, type ProjectSpec } from '../src/api/supabase-project.ts';
import { instanceNameFor } from '../src/teams/names.ts';
import { baseBackup } from './base-backup.ts';
import { databaseOnly, instancesOn, scaleFor } from './instances.ts';
import { until } from './operator-process.ts';
import { backUpByHand, checkByHand, restoreByHand, setUpByHand } from './pgbackrest-by-hand.ts';

const namespace = 'default';
const backup = { finalBackup: false, suspend: true };
const migrations = 200;

export async function measureOnNode(report: Report, { small, size, runs, wants }: BenchOptions): Promise<void> {
  const { postgresImage, nginxImage, databaseToolsImage, rcloneImage, busyboxImage } = images;
  const node = await startNode({
    images: [postgresImage, nginxImage, databaseToolsImage, rcloneImage, busyboxImage],
    crds: [gitRepositoryCrd],
  });
  const client = KubeClient.connect({ name: 'bench', kubeconfig: node.kubeconfig });
  const scale = scaleFor(size ?? (small ? 15 : 1020));
  const { byHand, fill, inMember, remove, untilRecoverable, urlOf } = instancesOn(node, client, scale);
  const files = tempFolder('migrations');
  let made = 0;

  const ready = (kind: Kind, ref: ObjectRef): Promise<void> =>
    until(async () => isReady(await client.get(kind, ref)), 100);
  const newProject = (): ObjectRef => ({ namespace, name: `p${(made += 1)}` });
  const query = async (project: ObjectRef, sql: string): Promise<string> =>
    byHand(await urlOf(instanceNameFor(project)), 'psql "$URL" -Atc "$SQL"', { SQL: sql });

  async function runProject(metadata: ObjectRef, spec: ProjectSpec): Promise<void> {
    await client.create(SupabaseProject, { metadata, spec });
    await ready(SupabaseProject, metadata);
  }

  async function withProject<T>(
    spec: ProjectSpec,
    work: (project: ObjectRef, seconds: number) => Promise<T>,
  ): Promise<T> {
    const project = newProject();
    const result = await work(project, await secondsOf(() => runProject(project, spec)));
    await client.delete(SupabaseProject, project);
    await until(async () => !(await client.find(SupabaseProject, project)), 500);
    return result;
  }
  const timeEmptyProject = (): Promise<number> => withProject({}, (_, seconds) => Promise.resolve(seconds));

  async function timeInstance(): Promise<number> {
    const name = `i${(made += 1)}`;
    const seconds = await secondsOf(async () => {
      await client.create(SupabaseInstance, { metadata: { name }, spec: { projectName: name, backup } });
      await ready(SupabaseInstance, { name });
    });
    await remove(name);
    return seconds;
  }

  async function measurePreview(source: ObjectRef): Promise<void> {
    const [instance, rows] = [instanceNameFor(source), String(scale * 100_000)];
    await untilRecoverable(instance);
    const filled = await fill(await urlOf(instance));
    // Both then restore from a base backup that has the rows, with no WAL to replay.
    await inMember(instance, `${setUpByHand}; ${backUpByHand}`);
    await baseBackup(client, instance, 'full');
    const preview = (): Promise<number> =>
      withProject({ cloneFrom: { project: source.name } }, async (clone, seconds) => {
        equal(await query(clone, 'select count(*) from pgbench_accounts'), rows);
        return seconds;
      });
    async function restoredByHand(): Promise<number> {
      const seconds = (await timeEmptyProject()) + (await secondsOf(() => inMember(instance, restoreByHand)));
      equal(await inMember(instance, checkByHand), rows);
      return seconds;
    }
    const times = await interleave({ preview, restoredByHand }, runs);
    report.ratio(
      `A preview of ${filled}, against a restore by hand and a start`,
      's',
      times.preview,
      times.restoredByHand,
      { atMost: 1.3 },
    );
  }

  /** Each contender gets a running project that has one migration, and then all the others. */
  function timeMigrations(apply: (project: ObjectRef, folder: string) => Promise<unknown>): () => Promise<number> {
    return async () => {
      const name = `repo-${(made += 1)}`;
      const write = (count: number): void => {
        for (let index = 0; index < count; index += 1) {
          const sql = `create table t${index} (id bigint primary key, body text);\ncreate index on t${index} (body);\nalter table t${index} enable row level security;\n`;
          files.write({ [`${name}/supabase/migrations/${20270101000000 + index}_t.sql`]: sql });
        }
      };
      files.write({ [`${name}/supabase/config.toml`]: 'project_id = "bench"' });
      write(1);
      await publishFolder(node, { namespace, name }, join(files.path, name), node.artifacts);
      return withProject({ migrations: { sourceRef: { kind: 'GitRepository', name } } }, async (project) => {
        await untilRecoverable(instanceNameFor(project));
        write(1 + migrations);
        const seconds = await secondsOf(() => apply(project, name));
        equal(
          await query(project, 'select count(*) from supabase_migrations.schema_migrations'),
          String(1 + migrations),
        );
        return seconds;
      });
    };
  }

  async function byOperator(project: ObjectRef, name: string): Promise<void> {
    await publishFolder(node, { namespace, name }, join(files.path, name), node.artifacts);
    const last = String(20270101000000 + migrations);
    await until(async () => (await client.get(SupabaseProject, project)).status?.migrations?.latest === last);
  }

  async function byCli(project: ObjectRef, name: string): Promise<void> {
    const url = (await urlOf(instanceNameFor(project))).replace('//supabase_admin:', '//postgres:');
    await byHand(url, 'cd "$HOME"; "$CLI" db push --yes --remote="$URL"', {
      CLI: join(workspaceRoot, 'node_modules/.bin/supabase'),
      HOME: join(files.path, name),
      ...offlineSupabaseCli,
    });
  }

  try {
    await applyAddOn(node, 'flux-system');
    await waitForDeployments(node, 'flux-system');
    const settings = {
      COMPONENT_DEFAULTS: databaseOnly,
      DEFAULT_CLASS: { namespaceSelector: {}, instance: { backup } },
    };
    await node.installChart(['supabase-operator'], { 'supabase-operator': { replicas: 1, settings } });
    // The first project also pays for what the node does once.
    const source = newProject();
    await runProject(source, {});
    await untilRecoverable(instanceNameFor(source));
    if (wants('start')) {
      const { project, instance } = await interleave({ project: timeEmptyProject, instance: timeInstance }, runs);
      report.ratio('A project until it is Ready, against a bare instance', 's', project, instance, { atMost: 1.1 });
    }
    if (wants('migrations')) {
      const { operator, cli } = await interleave(
        { operator: timeMigrations(byOperator), cli: timeMigrations(byCli) },
        runs,
      );
      report.ratio(`${migrations} migrations, against \`supabase db push\``, 's', operator, cli, { atMost: 1 });
    }
    if (wants('preview')) await measurePreview(source);
  } finally {
    files.remove();
    await client.close();
    await node.stop();
  }
}
