import { join } from 'node:path';
import { workspace } from '@trimtab/local-cluster';
import type { Command } from 'commander';
import { handOver } from './hand-over.ts';

const verbs = {
  check: 'check files, with no cluster',
  import: 'turn existing data into manifests',
  diff: 'compare data with what is served',
  new: 'start a project',
};

/**
 * Each is a program of its own, which also reads its arguments and prints its help. tools/bootstrap/commands.mjs runs
 * the same programs directly, so that they need nothing that this one does.
 */
const appCommands = [
  {
    verb: 'check',
    noun: 'secrets',
    main: 'secret-sync-controller/src/check/check-main.ts',
    about: 'list the secrets that a checkout gives',
  },
  {
    verb: 'check',
    noun: 'policy',
    main: 'signal-controller/src/policy/check-main.ts',
    about: 'compile a Rego policy, and try it on a signal',
  },
  {
    verb: 'import',
    noun: 'zone',
    main: 'dns-zone-controller/src/import/import-main.ts',
    about: 'print the manifests for a zone file',
  },
  {
    verb: 'diff',
    noun: 'zone',
    main: 'dns-zone-controller/src/import/import-main.ts',
    about: 'compare a zone with what a server answers',
  },
  {
    verb: 'new',
    noun: 'operator',
    main: 'cli/src/new/new-main.ts',
    about: 'write a project for an operator of your own',
  },
];

export function addAppCommands(program: Command): void {
  for (const [verb, description] of Object.entries(verbs)) {
    const group = program.command(verb).description(description);
    for (const { noun, main, about } of appCommands.filter((each) => each.verb === verb)) {
      const entry = ['--conditions=@trimtab/source', join(workspace, 'apps', main), verb];
      group
        .command(noun)
        .description(about)
        .argument('[arguments...]')
        .helpOption(false)
        .allowUnknownOption()
        .passThroughOptions()
        .action((args: string[]) => handOver({ program: process.execPath, args: [...entry, ...args], env: {} }));
    }
  }
}
