// Shell completion. The shell asks this program at each Tab, so what it offers always follows the commands themselves.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, type Command } from 'commander';
import { workspace } from '@trimtab/local-cluster';
import type { TargetOptions } from '../project/target.ts';

async function projectNames(words: readonly string[]): Promise<string[]> {
  const valueOf = (...flags: string[]): string | undefined =>
    words.find((_, index) => flags.includes(words[index - 1] ?? ''));
  const options = { context: valueOf('--context'), namespace: valueOf('-n', '--namespace') } as TargetOptions;
  const { namesIn } = await import('../project/target.ts');
  // A Tab must never print a complaint into the line that is being typed.
  return namesIn({ ...options, instance: words.includes('--instance') }).catch(() => []);
}

/** Bash splits `--flag=value` into three words, and the other shells leave it whole. */
function splitAtEquals(word: string): string[] {
  return word === '=' ? [] : (/^(--[^=]+)=(.*)/.exec(word)?.slice(1) ?? [word]);
}

/** `words` are those after `trimtab`. The last is the one being typed, and may be empty. */
async function completionsFor(program: Command, words: readonly string[]): Promise<string[]> {
  let [command, given, awaitsValue] = [program, 0, false];
  const before = words.slice(0, -1).flatMap(splitAtEquals);
  for (const word of before) {
    const [subcommand, isValue] = [command.commands.find((each) => each.name() === word), awaitsValue];
    awaitsValue =
      !isValue && command.options.some(({ long, short, required }) => required && [long, short].includes(word));
    if (isValue || word.startsWith('-')) continue;
    if (subcommand) command = subcommand;
    else given += 1;
  }
  if (awaitsValue) return [];
  const [typed, help, argument] = [words.at(-1) ?? '', command.createHelp(), command.registeredArguments[given]];
  const offered = typed.startsWith('-')
    ? help.visibleOptions(command).flatMap(({ long }) => long ?? [])
    : [
        ...help.visibleCommands(command).map((each) => each.name()),
        ...(argument?.name() === 'project' ? await projectNames(before) : (argument?.argChoices ?? [])),
      ];
  return offered.filter((word) => word.startsWith(typed));
}

export function addCompletion(program: Command): void {
  program
    .command('completion')
    .description('print the script that makes a shell complete these commands')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .action((shell: string) => {
      process.stdout.write(readFileSync(join(workspace, 'apps/cli/src/completion', `trimtab.${shell}`)));
    });
  program
    .command('complete', { hidden: true })
    .argument('[words...]')
    .action(async (words: string[]) => {
      for (const word of await completionsFor(program, words)) console.log(word);
    });
}
