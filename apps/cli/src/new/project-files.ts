import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { workspace } from '@trimtab/local-cluster';
import type { OperatorNames } from './names.ts';

/** A working project, whose own names stand only in texts and comments, so that no kind can clash with an identifier. */
const template = join(workspace, 'apps/cli/templates/operator');

/** Under their real names, npm would leave these out of Trimtab's own package. */
const realNames: Record<string, string> = {
  gitignore: '.gitignore',
  npmrc: '.npmrc',
  'tests/operator.ts': 'test/operator.test.ts',
};

/** The text of each file of a new project, by its path there. */
export function projectFiles({ name, group, kind, plural }: OperatorNames): Map<string, string> {
  const renamed: Record<string, string> = {
    'widget-operator': name,
    'example.com': group,
    widgets: plural,
    widget: kind.toLowerCase(),
    Widget: kind,
  };
  // In one pass, so that a name which holds one of these words is not replaced again.
  const rename = (text: string): string =>
    text.replaceAll(/widget-operator|example\.com|widgets|widget|Widget/g, (word) => renamed[word] ?? word);
  const paths = readdirSync(template, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(template, join(entry.parentPath, entry.name)));
  return new Map(paths.map((path) => [realNames[path] ?? path, rename(readFileSync(join(template, path), 'utf8'))]));
}
