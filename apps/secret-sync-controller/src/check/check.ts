import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Files } from '@trimtab/flux-sources';
import { z } from 'zod';
import { configsSpec, secretsSpec } from '../api/config.ts';
import type { Content } from '../files/content.ts';
import { fileReader, type FileReader } from '../files/read-file.ts';
import { readGlobs } from '../files/read-globs.ts';
import { readProfiles } from '../files/read-profiles.ts';
import { readKustomization } from '../kustomize/build.ts';
import { counted, describeFailure, planSync } from '../plan/plan.ts';
import { providerNames, targetOf } from '../plan/target.ts';
import type { Plan, Wanted } from '../plan/wanted.ts';
import { Keyring } from '../sops/keyring.ts';
import { commitFiles } from './commit-files.ts';
import { describeChanges } from './diff.ts';
import { folderFiles } from './folder-files.ts';
import { throughSops } from './through-sops.ts';

const usage = `Usage: secret-sync-controller check DIR --environment NAME [options]
   or: trimtab check secrets DIR --environment NAME [options]
   or: trimtab check secrets DIR --files GLOB [options]

Prints the names that a checkout would give in a store, with every warning and error, and no value.
Exits with 1 if there is an error, and with 2 if it could not check.

  --environment NAME     secrets.environment
  --files GLOB           a path of secrets.files; may be repeated
  --format NAME, --name TEMPLATE, --group-by file
                         the other fields of each such entry
  --quotes strip         secrets.quotes
  --provider NAME        vault (default), aws, gcp, azure or kubernetes
  --secret-name NAME     provider.kubernetes.secretName
  --base-path PATH       secrets.basePath
  --kustomize-path PATH  secrets.kustomizePath
  --prefix TEXT          secrets.prefix
  --suffix TEXT          secrets.suffix; write --suffix=-prod for one that starts with "-"
  --configs              configs.enabled
  --config-store NAME    configs.store
  --parameter-path PATH  configs.parameterPath
  --config-syntax java   configs.syntax
  --diff                 prints what DIR would add, change and prune, compared with a commit
  --base REVISION        that commit. Default: HEAD
  --kms                  has your sops program open the files that need a KMS
  --key FILE             age, SSH or armoured PGP private keys. Default: SOPS_AGE_KEY,
                         SOPS_AGE_KEY_FILE, or the keys.txt of sops`;

const text = { type: 'string' } as const;
const flags = {
  environment: text,
  provider: { ...text, default: 'vault' },
  'base-path': text,
  'kustomize-path': text,
  prefix: text,
  suffix: text,
  configs: { type: 'boolean' },
  'config-store': text,
  'parameter-path': text,
  'config-syntax': text,
  files: { ...text, multiple: true },
  format: text,
  name: text,
  'group-by': text,
  quotes: text,
  'secret-name': { ...text, default: 'secrets' },
  diff: { type: 'boolean' },
  base: { ...text, default: 'HEAD' },
  kms: { type: 'boolean' },
  key: text,
  help: { type: 'boolean', short: 'h' },
} as const;

const request = z.object({ provider: z.enum(providerNames), secrets: secretsSpec, configs: configsSpec });

export interface CheckResult {
  readonly exitCode: 0 | 1 | 2;
  readonly output: string;
}

function keyringOf(file: string | undefined, env: NodeJS.ProcessEnv): Keyring {
  if (file === undefined && env.SOPS_AGE_KEY) return new Keyring(env.SOPS_AGE_KEY, 'SOPS_AGE_KEY');
  const usual = join(env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'sops', 'age', 'keys.txt');
  const path = file ?? env.SOPS_AGE_KEY_FILE ?? (existsSync(usual) ? usual : undefined);
  return path ? new Keyring(readFileSync(path, 'utf8'), path) : new Keyring(undefined, 'key; give one with --key FILE');
}

async function run(args: string[], env: NodeJS.ProcessEnv): Promise<CheckResult> {
  const { values, positionals } = parseArgs({ args, options: flags, allowPositionals: true });
  const [command, folder, ...surplus] = positionals;
  if (values.help) return { exitCode: 0, output: usage };
  if (command !== 'check' || folder === undefined || surplus.length > 0 || !(values.environment ?? values.files)) {
    return { exitCode: 2, output: usage };
  }
  const { provider, environment, prefix, suffix, quotes, format, name } = values;
  const files = values.files?.map((path) => ({ path, format, name, groupBy: values['group-by'] }));
  const { data: spec, error } = request.safeParse({
    provider,
    secrets: {
      environment,
      files,
      quotes,
      prefix,
      suffix,
      basePath: values['base-path'],
      kustomizePath: values['kustomize-path'],
    },
    configs: {
      enabled: values.configs,
      store: values['config-store'],
      parameterPath: values['parameter-path'],
      syntax: values['config-syntax'],
    },
  });
  if (error) throw new Error(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));

  const withKeys = fileReader(keyringOf(values.key, env));
  const target = { ...targetOf(spec.provider, spec), secretName: values['secret-name'] };
  const planOf = async (source: Files): Promise<Plan> =>
    planSync(await contentOf(source, spec, values.kms ? throughSops(withKeys, env) : withKeys), target);
  const plan = await planOf(folderFiles(folder));
  const before = values.diff ? await planOf(commitFiles(folder, values.base)) : undefined;
  const { wanted, failures } = plan;
  const unread = before?.failures
    .filter(({ file }) => file !== undefined)
    .map((failure) => ({ message: `not compared, since in ${values.base} ${describeFailure(failure)}` }));
  const warnings = [...plan.warnings, ...(unread ?? [])];
  const names = before ? describeChanges(before, plan) : wanted.map(describeName).sort();
  const lines = [
    ...names,
    ...warnings.map((warning) => `warning: ${describeFailure(warning)}`),
    ...failures.map((failure) => `error: ${describeFailure(failure)}`),
    `${counted(names.length, before ? 'change' : 'name')}, ${counted(warnings.length, 'warning')}, ${counted(failures.length, 'error')}`,
  ];
  return { exitCode: failures.length > 0 ? 1 : 0, output: lines.join('\n') };
}

function contentOf(source: Files, { secrets, configs }: z.output<typeof request>, read: FileReader): Promise<Content> {
  const { files, environment = '' } = secrets;
  if (secrets.kustomizePath) return readKustomization(source, secrets, read);
  return files
    ? readGlobs(source, { ...secrets, files }, read)
    : readProfiles(source, { ...secrets, environment, syntax: configs.syntax }, read);
}

function describeName({ store, name, disabled, keys }: Wanted): string {
  const note = disabled ? 'disabled' : keys?.join(', ');
  return `${store}  ${name}${note === undefined ? '' : `  (${note})`}`;
}

/** The command line. It reads files exactly as the controller does, and needs no cluster or store. */
export function check(args: string[], env: NodeJS.ProcessEnv): Promise<CheckResult> {
  return run(args, env).catch((error: unknown) => ({
    exitCode: 2,
    output: `cannot check: ${(error as Error).message}`,
  }));
}
