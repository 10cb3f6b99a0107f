import { execFile } from 'node:child_process';
import { codeBlocks } from '@trimtab/testbed';

interface Cluster {
  kubeconfig: string;
  /** A node runs commands in its own network. */
  exec?: (command: string[], options: { env: Record<string, string>; input: string }) => Promise<string>;
}

/** Runs a shell script as a user with `kubectl` would, and returns what it printed. */
export function shell({ kubeconfig, exec }: Cluster, script: string, env: Record<string, string> = {}, input = '') {
  const args = ['-euo', 'pipefail', '-c', script];
  if (exec) return exec(['bash', ...args], { env, input });
  return new Promise<string>((resolve, reject) => {
    const options = { env: { ...process.env, ...env, KUBECONFIG: kubeconfig, KUBECACHEDIR: `${kubeconfig}.cache` } };
    execFile('bash', args, options, (error, stdout) => (error ? reject(error) : resolve(stdout))).stdin!.end(input);
  });
}

/**
 * Applies the manifests under a heading of a page, or runs its commands. Returns what they printed.
 * Commands that write files run in the folder `SCRATCH`.
 */
export async function runExample(cluster: Cluster, page: string, heading: string, language: 'yaml' | 'sh', env = {}) {
  const texts = codeBlocks(page, language).flatMap((block) => (block.heading === heading ? block.text : []));
  if (texts.length === 0) throw new Error(`${page} has no ${language} under "${heading}"`);
  if (language === 'sh') return shell(cluster, `cd "\${SCRATCH:-.}"\n${texts.join('')}`, env);
  return shell(cluster, 'kubectl apply --validate=strict --filename -', env, texts.join('---\n'));
}
