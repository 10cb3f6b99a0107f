import { join } from 'node:path';
import ts from 'typescript';
import { root } from '../workspace.ts';

/** A program with the workspace's compiler options. `texts` holds files that are not on disk, by their paths. */
export function compile(files: string[], more: ts.CompilerOptions, texts: Record<string, string> = {}): ts.Program {
  const base = ts.readConfigFile(join(root, 'tsconfig.base.json'), (path) => ts.sys.readFile(path));
  const { compilerOptions } = base.config as { compilerOptions: object };
  const options = { ...ts.convertCompilerOptionsFromJson(compilerOptions, root).options, ...more };
  const host = ts.createCompilerHost(options, true);
  host.readFile = (path) => texts[path] ?? ts.sys.readFile(path);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  return ts.createProgram(files, options, host);
}
