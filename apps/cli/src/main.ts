import { chartVersion } from '@trimtab/local-cluster';
import { messageWithoutRequest } from '@trimtab/reconcile-kit/objects';
import { Command } from 'commander';
import { addCompletion } from './completion/completion.ts';
import { parsePort } from './flag-values.ts';
import { handOver } from './hand-over.ts';
import { connect, inside } from './local/local-cluster.ts';
import { down } from './local/down.ts';
import { addAppCommands } from './app-commands.ts';
import { addProjectCommands } from './project/commands.ts';
import type { StatusOptions } from './status/status.ts';
import type { OwnClusterOptions } from './own-cluster.ts';
import { announce, UserError } from './terminal.ts';

const program = new Command('trimtab')
  .description('Kubernetes controllers for Supabase projects, secrets from Git and authoritative DNS')
  .version(chartVersion())
  .enablePositionalOptions();

program
  .command('up')
  .description('start the local cluster, deploy Trimtab and the demo, and check it')
  .option('--context <name>', 'deploy Trimtab to this context of your kubeconfig instead')
  .option('--registry <prefix>', 'with --context: where the images are, instead of building and loading them')
  .option('--full', 'with --context: switch every Supabase component on')
  .option('--values <file...>', 'with --context: more values for the chart')
  // Loaded on demand, so that `down` still runs on the npm packages of an older version.
  .action(async ({ context, ...options }: Partial<OwnClusterOptions>) => {
    if (context !== undefined) return (await import('./own-cluster.ts')).upOnOwnCluster({ context, ...options });
    const [stray] = Object.keys(options);
    if (stray !== undefined) throw new UserError(`--${stray} needs --context.`);
    return (await import('./local/up.ts')).up();
  });
program.command('down').description('stop the local cluster, and remove its data').action(down);
program
  .command('exec')
  .description("run a command in the local cluster's network, logged in to Kubernetes and Vault")
  .argument('<command...>')
  .passThroughOptions()
  .action((command: string[]) => handOver(inside(connect(), command)));
program
  .command('status')
  .description('show every Trimtab resource as a tree, and why any is not ready; exits with 1 if one is not')
  .option('--context <name>', 'a context of your kubeconfig, in place of the local cluster')
  .option('--watch', 'print it again at each change')
  .option('--json', 'one line of JSON')
  // Loaded on demand, because the Kubernetes client would double the start-up time of `exec`.
  .action(async (options: StatusOptions) => (await import('./status/status.ts')).status(options));
program
  .command('verify')
  .description('use a Supabase project as an app would, and clean up')
  .argument('<instance>')
  .option('--context <name>', 'a context of your kubeconfig, in place of the local cluster')
  .action(async (name: string, options: { context?: string }) =>
    (await import('./verify/verify.ts')).verify(name, options),
  );
program
  .command('console')
  .description('serve the web console on loopback, with your own rights, and print a link that works once')
  .option('--context <name>', 'a context of your kubeconfig, in place of the local cluster')
  .option('--port <number>', 'default: any that is free', parsePort)
  .action(async (options: { context?: string; port?: number }) => (await import('./console.ts')).serveConsole(options));
addProjectCommands(program);
addAppCommands(program);
addCompletion(program);

await program.parseAsync().catch((error: unknown) => {
  announce(messageWithoutRequest(error));
  process.exit(1);
});
