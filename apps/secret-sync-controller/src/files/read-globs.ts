// `secrets.files`: a repository of any layout.
import { posix } from 'node:path';
import type { Files } from '@trimtab/flux-sources';
import type { FileRule } from '../api/files.ts';
import type { Pair } from '../formats/pairs.ts';
import { joinContents, type Content, type Entry } from './content.ts';
import { folderPrefix, linkMessage, someOf } from './discovery.ts';
import { compileGlob } from './globs.ts';
import type { FileReader, Format } from './read-file.ts';

export interface GlobSelection {
  readonly files: readonly FileRule[];
  readonly basePath?: string;
  readonly prefix?: string;
  readonly quotes?: FileRule['quotes'];
}

/** It says how to encrypt, and `*.sops.yaml` would match it. */
const sopsRules = /(^|\/)\.sops\.ya?ml$/;
/** People put these before or after the extension, to show that a file is encrypted. */
const marker = /\.(sops|enc|encrypted)(?=\.|$)/g;
const extensions: Partial<Record<string, FileRule['format']>> = {
  yaml: 'yaml',
  yml: 'yaml',
  json: 'json',
  env: 'dotenv',
  ini: 'ini',
};

/** Gives the rules that match a path from the source's root. */
export function ruleFinder({ files, basePath }: GlobSelection): (path: string) => FileRule[] {
  const base = folderPrefix(basePath);
  const globs = files.map(({ path }) => compileGlob(path.replace(/^\.?\//, '')));
  return (path) =>
    path.startsWith(base) && !sopsRules.test(path)
      ? files.filter((_rule, index) => globs[index]?.(path.slice(base.length)))
      : [];
}

export async function readGlobs(files: Files, selection: GlobSelection, read: FileReader): Promise<Content> {
  const rulesOf = ruleFinder(selection);
  const linked = files.links.filter((link) => rulesOf(link).length > 0);
  const contents: Partial<Content>[] = [{ errors: linked.map((file) => ({ file, message: linkMessage })) }];
  const unused = new Set(selection.files);
  for (const file of files.paths.toSorted()) {
    const rules = rulesOf(file);
    for (const rule of rules) unused.delete(rule);
    const bytes = rules[0] && files.read(file);
    if (rules[0] && bytes) contents.push(await readMatch(file, bytes, rules[0], selection, read));
  }
  const errors = [...unused].map(({ path }) => ({
    message: noMatch(folderPrefix(selection.basePath) + path, files.paths),
  }));
  return joinContents([...contents, { errors }]);
}

/** Lists what the deepest folder of the glob holds, of those that exist. */
function noMatch(glob: string, paths: readonly string[]): string {
  let folder = folderPrefix(posix.dirname(glob.replace(/[*?{].*/s, '_')));
  while (folder !== '' && !paths.some((path) => path.startsWith(folder))) folder = folderPrefix(posix.dirname(folder));
  const inside = paths
    .filter((path) => path.startsWith(folder))
    .map((path) => path.slice(folder.length).replace(/\/.*/s, '/'));
  return `no file matches ${glob}; ${folder || 'the root'} holds ${someOf(inside)}`;
}

function formatOf(file: string, rule: FileRule, { quotes }: GlobSelection): Format {
  const name = posix.basename(file).replace(marker, '').toLowerCase();
  const usual = extensions[/\.(\w+)$/.exec(name)?.[1] ?? ''] ?? (name.startsWith('.env.') ? 'dotenv' : 'binary');
  const format = rule.format ?? usual;
  if (format === 'dotenv' && (rule.quotes ?? quotes) === 'strip') return 'quoted-dotenv';
  return format === 'yaml' ? 'any-yaml' : format;
}

async function readMatch(
  file: string,
  bytes: Buffer,
  rule: FileRule,
  selection: GlobSelection,
  read: FileReader,
): Promise<Partial<Content>> {
  const format = formatOf(file, rule, selection);
  const isGrouped = rule.groupBy === 'file';
  const template = rule.name ?? (isGrouped || format === 'binary' ? '{name}' : '{name}-{key}');
  if (isGrouped && template.includes('{key}'))
    return { errors: [{ file, message: 'has a name with {key}, but groupBy makes one secret of all its keys' }] };
  const { pairs, warnings, error } = await read(file, bytes, format);
  if (error) return { errors: [{ file, line: error.line, message: error.message }] };

  const fileName = posix.basename(file).replace(marker, '');
  const stem = posix.parse(fileName).name.replace(/^\./, '');
  const path = posix.join(posix.dirname(file.slice(folderPrefix(selection.basePath).length)), stem);
  const entryOf = (pair: Pair): Entry => {
    const key = format === 'binary' ? fileName : pair.key;
    const parts: Partial<Record<string, string>> = { path, stem, key, name: pair.manifest?.name ?? stem };
    // Only the template and the path make folders in a store.
    const name = template.replace(/\{(\w+)\}/g, (_all, part: string) =>
      part === 'path' ? path : (parts[part] ?? '').replaceAll('/', '_'),
    );
    return {
      ...pair,
      key,
      file,
      prefix: selection.prefix ?? '',
      placement: { name, isGrouped, isNamed: rule.name !== undefined },
    };
  };
  return { secrets: pairs.map(entryOf), warnings };
}
