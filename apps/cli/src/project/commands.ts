// The words and flags of `trimtab project`. What they do is loaded on demand, as the Kubernetes client is slow to load.
import { Option, type Command } from 'commander';
import { parseCount, parseDuration, parseMoment, parsePort } from '../flag-values.ts';
import type * as jobs from './jobs.ts';

type Jobs = typeof jobs;

export function addProjectCommands(program: Command): void {
  const group = program.command('project').description("run a team's Supabase projects");

  function command(job: keyof Jobs, usage: string, description: string): Command {
    return group
      .command(usage)
      .description(description)
      .option('--context <name>', 'a context of your kubeconfig, in place of the local cluster')
      .option('-n, --namespace <name>', "default: the context's")
      .action(async (...args: unknown[]) => {
        const run = (await import('./jobs.ts'))[job] as (...args: unknown[]) => Promise<void>;
        await run(...args);
      });
  }
  const onProject = (job: keyof Jobs, usage: string, description: string): Command =>
    command(job, usage, description).addOption(
      new Option('--instance', "the name is that of an administrator's SupabaseInstance").conflicts('namespace'),
    );
  const changing = (each: Command): Command =>
    each
      .option('--dry-run', 'print the YAML, and change nothing')
      .option('--json', 'print the object as JSON')
      .option('--no-wait', 'do not wait for the outcome')
      .addOption(
        new Option('--timeout <duration>', 'how long to wait').argParser(parseDuration).default(1_800_000, '30m'),
      );
  const withPoint = (each: Command): Command =>
    each
      .addOption(new Option('--time <moment>', 'such as 2027-01-05T09:30:00Z, or "10m ago"').argParser(parseMoment))
      .addOption(new Option('--backup <name>', 'a backup, in place of a time').conflicts('time'));
  const confirming = (each: Command): Command => each.option('--yes', 'do not ask for the name to be typed');

  changing(command('create', 'create <name>', 'create a project, and wait until it runs'))
    .option('--class <name>', 'default: default')
    .option('--replicas <count>', "the database's members; with 2 or more it fails over by itself", parseCount)
    .option('--volume-size <size>', 'such as 20Gi');
  command('list', 'list', 'list the projects')
    .option('-A, --all-namespaces', 'in every namespace')
    .addOption(new Option('--instance', 'list the SupabaseInstances instead').conflicts('namespace'))
    .option('--json', 'print the objects as JSON');
  onProject('env', 'env <project>', 'print its URL and keys as a .env file').option('--json', 'print JSON instead');
  onProject('psql', 'psql <project> [arguments...]', 'open psql on its primary; give arguments for psql after --');
  onProject('proxy', 'proxy <project>', 'print a URL that reaches its primary from here, and serve it until Ctrl-C')
    .option('--port <number>', 'default: any that is free', parsePort)
    .option('--json', 'print the URL as JSON');
  onProject('logs', 'logs <project> [service]', 'print the log of a service or a member; default: the primary')
    .option('-f, --follow', 'go on as lines are added')
    .option('--tail <lines>', 'how many of the last lines', parseCount, 200)
    .option('--previous', 'from before its last restart');
  changing(onProject('backup', 'backup <project>', 'take a backup'))
    .option('--name <name>', "default: the project's, and the time")
    .addOption(
      new Option('--list', 'list its backups and its recoverable window instead').conflicts(['name', 'dryRun']),
    );
  confirming(
    withPoint(changing(onProject('restore', 'restore <project>', 'rewind it in place, to a time or a backup'))),
  );
  withPoint(changing(onProject('clone', 'clone <project> <name>', 'start another project as a copy of it')))
    .addOption(new Option('--schema-only', 'leave out the rows').conflicts('backup'))
    .addOption(
      new Option('--expires-after <duration>', 'delete the copy after this long, such as 72h').conflicts('instance'),
    );
  confirming(
    changing(
      onProject('switchover', 'switchover <project> [member]', 'make a replica the primary; default: one that streams'),
    ),
  ).option('--force', 'if the primary has lost its data: also give up rows that only another replica has');
  confirming(changing(onProject('remove', 'delete <project>', 'delete it, after a last backup')));
}
