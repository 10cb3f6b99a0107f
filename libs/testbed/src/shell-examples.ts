import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { CodeBlock } from './code-blocks.ts';

export interface ShellExample {
  printed: string;
  /** The block after it, unless that is another command. */
  shown: string | undefined;
}

/** Runs the `sh` blocks among these in one shell, as a reader would, and rejects at the first command that fails. */
export async function runShellExamples(
  blocks: CodeBlock[],
  { env, cwd }: { env: NodeJS.ProcessEnv; cwd?: string },
): Promise<ShellExample[]> {
  const commands = blocks.flatMap(({ language, text }, index) => {
    const next = blocks[index + 1];
    return language === 'sh' ? [{ text, shown: next?.language === 'sh' ? undefined : next?.text }] : [];
  });
  const script = commands.map(({ text }) => text).join(`printf '\\0'\n`);
  const options = { cwd, env: { ...process.env, no_proxy: '*', ...env } };
  const { stdout } = await promisify(execFile)('bash', ['-euo', 'pipefail', '-c', script], options);
  return stdout.split('\0').map((printed, index) => ({ printed, shown: commands[index]?.shown }));
}
