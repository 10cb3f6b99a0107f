import { join } from 'node:path';
import { workspace } from '@trimtab/local-cluster';
import type { Command } from 'commander';
import { handOver } from './hand-over.ts';

const verbs = { check: 'check files, with no cluster', import: 'turn existing data into manifests' };

/** Each belongs to a controller, which also reads its arguments and prints its help. */
const appCommands = [
  { verb: 'check', noun: 'secrets', app: 'secret-sync-controller', about: 'list the secrets that a checkout gives' },
  { verb: 'check', noun: 'policy', app: 'signal-controller', about: 'compile a Rego policy, and try it on a signal' },
  { verb: 'import', noun: 'zone', app: 'dns-zone-controller', about: 'print the manifests for a zone file' },
];

export function addAppCommands(program: Command): void {
  for (const [verb, description] of Object.entries(verbs)) {
    const group = program.command(verb).description(description);
    for (const { noun, app, about } of appCommands.filter((each) => each.verb === verb)) {
      const entry = ['--conditions=@trimtab/source', join(workspace, 'apps', app, 'src/main.ts'), verb];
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
