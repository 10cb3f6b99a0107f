import type { Files } from '@trimtab/flux-sources';
import { joinContents, noContent, type Content, type Entry, type RefusedFile } from './content.ts';
import {
  discoverProfiles,
  environmentsIn,
  fileNames,
  folderPrefix,
  linkMessage,
  linksInTheWay,
  someOf,
  type Profile,
} from './discovery.ts';
import { FileError, type Finding } from '../formats/findings.ts';
import { flattenYaml } from '../formats/flatten-yaml.ts';
import type { Pair } from '../formats/pairs.ts';
import type { FileReader, Format } from './read-file.ts';
import { decodeText } from '../formats/text.ts';
import { parseYaml } from '../formats/yaml-documents.ts';

export interface Selection {
  readonly environment: string;
  readonly basePath?: string;
  readonly prefix?: string;
  readonly quotes?: 'keep' | 'strip';
  readonly syntax?: 'literal' | 'java';
}

export async function readProfiles(files: Files, selection: Selection, read: FileReader): Promise<Content> {
  const profiles = discoverProfiles(files.paths, selection.environment, selection.basePath);
  const linked = linksInTheWay(files.links, selection.environment, selection.basePath);
  const contents: Content[] = [{ ...noContent, errors: linked.map((file) => ({ file, message: linkMessage })) }];
  for (const profile of profiles) contents.push(await readProfile(files, profile, selection, read));
  if (linked.length === 0 && !profiles.some(({ names }) => names.some(isReadName))) {
    const wanted = `${folderPrefix(selection.basePath)}**/deployment-configuration/[profiles/]${selection.environment}/`;
    const others = environmentsIn(files.paths, selection.basePath);
    const found = others.length > 0 ? `the environments ${someOf(others)}` : 'no environment';
    const message = `no files found in ${wanted}. The source has ${found}; check secrets.basePath and secrets.environment`;
    contents.push({ ...noContent, errors: [{ message }] });
  }
  return joinContents(contents);
}

function dialectOf(format: keyof typeof fileNames, { quotes, syntax }: Selection): Format {
  if (format === 'dotenv' && quotes === 'strip') return 'quoted-dotenv';
  return format === 'properties' && syntax === 'java' ? 'java-properties' : format;
}

function isReadName(name: string): boolean {
  return Object.values<string>(fileNames).includes(name);
}

async function readProfile(files: Files, profile: Profile, selection: Selection, read: FileReader): Promise<Content> {
  const prefix = selection.prefix || profile.service;
  if (prefix === undefined) {
    const message = 'has no service folder above it to name its secrets; set secrets.prefix';
    return { ...noContent, errors: [{ file: profile.folder, message }] };
  }
  const errors: Finding[] = [];
  const refusedFiles: RefusedFile[] = [];
  // An example or a backup beside the real file is no sign of a mistaken rename.
  const standsAlone = (name: string): boolean =>
    !profile.names.some((other) => isReadName(other) && name.startsWith(other));
  let warnings: Finding[] = profile.names
    .filter((name) => /^application\.secrets?\./i.test(name) && !isReadName(name))
    .map((name) => ({
      file: `${profile.folder}/${name}`,
      message: `is not read; secrets go in ${fileNames.dotenv} or ${fileNames.yaml}`,
      holdsPruning: standsAlone(name),
    }));

  const entriesOf = async (format: keyof typeof fileNames): Promise<Entry[] | undefined> => {
    const file = `${profile.folder}/${fileNames[format]}`;
    const bytes = files.read(file);
    if (files.links.includes(file)) return undefined;
    if (bytes === undefined) return [];
    const reading = await read(file, bytes, dialectOf(format, selection));
    warnings = warnings.concat(reading.warnings);
    if (reading.error === undefined) return reading.pairs.map((pair) => ({ ...pair, prefix, file }));
    const keys = format === 'yaml' ? (keysOfRefusedYaml(bytes) ?? []).map(({ key }) => key) : keysOfRefusedLines(bytes);
    refusedFiles.push({ file, prefix, keys });
    errors.push({ file, line: reading.error.line, message: reading.error.message });
    return undefined;
  };
  const dotenv = (await entriesOf('dotenv')) ?? [];
  const yaml = await entriesOf('yaml');
  const properties = await entriesOf('properties');

  // A refused YAML file still overrides: otherwise a typo in it would publish the values that it had replaced.
  const overriding = yaml ?? keysOfRefusedYaml(files.read(`${profile.folder}/${fileNames.yaml}`));
  if (overriding === undefined && dotenv.length > 0) {
    const message = `is held back until ${fileNames.yaml}, which may override it, can be parsed`;
    const file = `${profile.folder}/${fileNames.dotenv}`;
    warnings.push({ file, message });
    refusedFiles.push({ file, prefix, keys: dotenv.map(({ key }) => key) });
  }
  const overridden = new Set((overriding ?? dotenv).map(({ key }) => key));
  const secrets = [...dotenv.filter(({ key }) => !overridden.has(key)), ...(yaml ?? [])];
  return {
    secrets,
    properties: properties ?? [],
    warnings,
    errors,
    refusedFiles,
    incompleteBundles: properties ? [] : [prefix],
  };
}

/** SOPS leaves keys readable, so they are known even when the values cannot be decrypted. */
function keysOfRefusedYaml(bytes: Buffer | undefined): Pair[] | undefined {
  if (bytes === undefined) return undefined;
  try {
    return flattenYaml(parseYaml(decodeText(bytes)), () => undefined);
  } catch (error) {
    if (error instanceof FileError) return undefined;
    throw error;
  }
}

function keysOfRefusedLines(bytes: Buffer): string[] {
  return [...bytes.toString().matchAll(/^([^#=\r\n]+)=/gm)].map(([, key = '']) => key.trim().replace(/^export\s+/, ''));
}
