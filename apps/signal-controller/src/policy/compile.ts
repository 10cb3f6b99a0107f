import { execFile, type ExecFileException } from 'node:child_process';
import { mkdtempDisposable, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { extract } from 'tar';
import { PolicyRejected } from './errors.ts';
import { entryModule, entryPackage, requiredRules, rules } from './rules.ts';
import type { PolicySource } from './source.ts';

const compileSeconds = 60;
const entrypoints = [
  ...['every_rule', ...rules].map((rule) => `${entryPackage}/${rule}`),
  // Never called: naming them makes the build fail where one is missing.
  ...requiredRules.map((rule) => `signalprocessing/${rule}`),
];

function explain({ code, killed, stdout = '', stderr = '' }: ExecFileException): string {
  if (code === 'ENOENT') return 'compiling a policy needs the program opa on PATH';
  if (killed) return `compiling took over ${compileSeconds} s`;
  const output = (stdout + stderr).trim().replace(/^error: /, '');
  const [, missing] = /entrypoint "signalprocessing\/(\w+)" does not refer/.exec(output) ?? [];
  return missing ? `package signalprocessing has no rule named ${missing}` : output;
}

/** Compiles to WebAssembly. It works on a copy, so that what is compiled is what was hashed. */
export async function compile({ files }: PolicySource): Promise<Uint8Array<ArrayBuffer>> {
  if (files.length === 0) throw new PolicyRejected('unreadable', 'there is no .rego file');
  await using folder = await mkdtempDisposable(join(tmpdir(), 'trimtab-policy-'));
  const cwd = folder.path;
  for (const { name, bytes } of files) await writeFile(join(cwd, name.replace(/(\.rego)?$/, '.rego')), bytes);
  await writeFile(join(cwd, `${entryPackage}.rego`), entryModule);
  const args = ['build', '--target=wasm', ...entrypoints.map((entrypoint) => `--entrypoint=${entrypoint}`), '.'];
  await promisify(execFile)('opa', args, { cwd, timeout: compileSeconds * 1000 }).catch((error: unknown) => {
    throw new PolicyRejected('compile_error', explain(error as ExecFileException));
  });
  await extract({ cwd, file: join(cwd, 'bundle.tar.gz'), filter: (entry) => entry === '/policy.wasm' });
  return await readFile(join(cwd, 'policy.wasm'));
}
