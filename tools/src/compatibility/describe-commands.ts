// The commands and flags of `trimtab`, as its help shows them. Some commands belong to other programs, with other parsers.
import { execa } from 'execa';
import { root } from '../workspace.ts';
import type { Description } from './breaks.ts';

/** A flag's line, such as `-c, --context <name>` or `--zone NAME`. */
const flagLine = /^ {2}(?:(?<short>-\w), )?(?<long>--[\w-]+)(?: (?<value>[<A-Z]\S*))?/gm;

export function readHelp(help: string): { description: Description; subcommands: string[] } {
  const flags = [...help.matchAll(flagLine)].flatMap(({ groups: { short, long, value } = {} }) => {
    const forms = value === undefined ? [''] : [' VALUE', ...(value.includes('...') ? [' VALUE VALUE'] : [])];
    return [short, long].flatMap((name) => (name ? forms.map((form) => name + form) : []));
  });
  const usage = /^Usage:.*/m.exec(help)?.[0] ?? '';
  const commandList = /^Commands:\n(?: .*\n?)+/m.exec(help)?.[0] ?? '';
  return {
    description: { flags, arguments: { takes: { minItems: usage.match(/<.+?>/g)?.length ?? 0 } } },
    subcommands: commandList.match(/(?<=^ {2})(?!help )[\w-]+/gm) ?? [],
  };
}

export async function describeCommand(...words: string[]): Promise<Description> {
  const { stdout } = await execa(process.execPath, ['apps/cli/src/main.ts', ...words, '--help'], { cwd: root });
  const { description, subcommands } = readHelp(stdout);
  for (const name of subcommands) description[name] = await describeCommand(...words, name);
  return description;
}
