import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { configsSpec, secretsSpec } from '../api/config.ts';
import { fileReader } from '../files/read-file.ts';
import { readProfiles } from '../files/read-profiles.ts';
import { readKustomization } from '../kustomize/build.ts';
import { counted, describeFailure, planSync } from '../plan/plan.ts';
import { providerNames, targetOf } from '../plan/target.ts';
import { Keyring } from '../sops/keyring.ts';
import { folderFiles } from './folder-files.ts';

const usage = `Usage: secret-sync-controller check DIR --environment NAME [options]
   or: trimtab check secrets DIR --environment NAME [options]

Prints the names that a checkout would give in a store, with every warning and error, and no value.
Exits with 1 if there is an error, and with 2 if it could not check.

  --environment NAME     secrets.environment
  --provider NAME        vault (default), aws, gcp or azure
  --base-path PATH       secrets.basePath
  --kustomize-path PATH  secrets.kustomizePath
  --prefix TEXT          secrets.prefix
  --suffix TEXT          secrets.suffix; write --suffix=-prod for one that starts with "-"
  --configs              configs.enabled
  --config-store NAME    configs.store
  --parameter-path PATH  configs.parameterPath
  --key FILE             age identities or armoured PGP private keys. Default: SOPS_AGE_KEY,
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
  if (command !== 'check' || folder === undefined || surplus.length > 0 || values.environment === undefined) {
    return { exitCode: 2, output: usage };
  }
  const { provider, environment, prefix, suffix } = values;
  const { data: spec, error } = request.safeParse({
    provider,
    secrets: { environment, prefix, suffix, basePath: values['base-path'], kustomizePath: values['kustomize-path'] },
    configs: { enabled: values.configs, store: values['config-store'], parameterPath: values['parameter-path'] },
  });
  if (error) throw new Error(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));

  const readAll = spec.secrets.kustomizePath ? readKustomization : readProfiles;
  const content = await readAll(folderFiles(folder), spec.secrets, fileReader(keyringOf(values.key, env)));
  const { wanted, warnings, failures } = planSync(content, targetOf(spec.provider, spec));
  const lines = [
    ...wanted.map(({ store, name, disabled }) => `${store}  ${name}${disabled ? '  (disabled)' : ''}`).sort(),
    ...warnings.map((warning) => `warning: ${describeFailure(warning)}`),
    ...failures.map((failure) => `error: ${describeFailure(failure)}`),
    `${counted(wanted.length, 'name')}, ${counted(warnings.length, 'warning')}, ${counted(failures.length, 'error')}`,
  ];
  return { exitCode: failures.length > 0 ? 1 : 0, output: lines.join('\n') };
}

/** The command line. It reads files exactly as the controller does, and needs no cluster or store. */
export function check(args: string[], env: NodeJS.ProcessEnv): Promise<CheckResult> {
  return run(args, env).catch((error: unknown) => ({
    exitCode: 2,
    output: `cannot check: ${(error as Error).message}`,
  }));
}
