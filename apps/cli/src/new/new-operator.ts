import {
  existsSync,
  mkdirSync,
  mkdtempDisposableSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { workspace } from '@trimtab/local-cluster';
import { execa } from 'execa';
import { UserError } from '../terminal.ts';
import type { OperatorNames } from './names.ts';
import { projectFiles } from './project-files.ts';

/** A fresh repository counts as empty. */
function refuseUnlessEmpty(folder: string): void {
  if (!existsSync(folder)) return;
  if (!statSync(folder).isDirectory()) throw new UserError(`${folder} is a file. Name a folder with --dir.`);
  const [present] = readdirSync(folder).filter((name) => name !== '.git');
  if (present !== undefined) {
    throw new UserError(`${folder} is not empty: it has ${present}. Nothing was written. Name another with --dir.`);
  }
}

/** The kit is in no registry, so a project keeps its packages. Returns each one's bytes, by its path in the project. */
async function packKit(): Promise<[string, Buffer][]> {
  const compile = [join(workspace, 'tools/bootstrap/main.mjs'), 'compile-kit'];
  // It prints its progress and the cause of a failure by itself.
  const { failed } = await execa(process.execPath, compile, { stdio: 'inherit', reject: false });
  if (failed) throw new UserError('Nothing was written.');
  using packed = mkdtempDisposableSync(join(tmpdir(), 'trimtab-kit-'));
  await execa({ cwd: workspace })`npm pack --ignore-scripts --pack-destination=${packed.path}
    --workspace=libs/reconcile-kit --workspace=libs/test-kit`;
  return readdirSync(packed.path).map((name) => [join('vendor', name), readFileSync(join(packed.path, name))]);
}

/** Writes nothing until it has every file, and replaces none. */
export async function newOperator(folder: string, names: OperatorNames): Promise<void> {
  refuseUnlessEmpty(folder);
  for (const [path, content] of [...projectFiles(names), ...(await packKit())]) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { flag: 'wx' });
  }
}
