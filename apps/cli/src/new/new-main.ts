// `trimtab new operator`. It is a program of its own, so that it needs few packages and runs on the user's own Node.
import { Command } from 'commander';
import { announce } from '../terminal.ts';
import { operatorNames } from './names.ts';
import { newOperator } from './new-operator.ts';

interface Options {
  dir?: string;
  group?: string;
  kind?: string;
  plural?: string;
}

const program = new Command('trimtab new operator')
  .description('write a project for an operator of your own, with a resource, a reconciler, RBAC and a fault test')
  .argument('<name>', 'of the project, such as cache-operator')
  .option('--dir <folder>', 'a new or empty folder to write to (default: the name)')
  .option('--group <domain>', "the resource's API group (default: example.com)")
  .option('--kind <kind>', "the resource's kind (default: from the name, such as Cache)")
  .option('--plural <plural>', "the kind's plural in lower case (default: from the kind)")
  .action(async (name: string, { dir = name, ...given }: Options) => {
    const names = operatorNames(name, given);
    await newOperator(dir || '.', names);
    console.log(`Wrote ${name} to ${dir}, with the kind ${names.kind} (${names.plural}.${names.group}).
In that folder, with Node 24 or newer, run:

  npm install
  npm test`);
  });

// The first argument is the verb `new`.
await program.parseAsync(process.argv.slice(3), { from: 'user' }).catch((error: unknown) => {
  announce((error as Error).message);
  process.exitCode = 1;
});
