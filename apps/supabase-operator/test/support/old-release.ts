import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { signWithSecret } from '../../src/keys/tokens.ts';

export const demoSecret = 'your-super-secret-jwt-token-with-at-least-32-characters-long';
const chart = join(import.meta.dirname, '..', 'fixtures', 'old-chart');

export function helm(kubeconfig: string, ...args: string[]) {
  return promisify(execFile)('helm', ['--kubeconfig', kubeconfig, ...args]);
}

/** Installs a release in the community chart's shape with the real Helm, and returns its API keys. */
export async function installOldRelease(kubeconfig: string, namespace: string, name: string, values = {}) {
  const [anonKey, serviceKey] = await Promise.all(
    ['anon', 'service_role'].map((role) => signWithSecret(role, demoSecret, new Date())),
  );
  const settings = Object.entries({ anonKey, serviceKey, ...values }).map(([key, value]) => `--set=${key}=${value}`);
  await helm(
    kubeconfig,
    'upgrade',
    '--install',
    name,
    chart,
    '--namespace',
    namespace,
    '--create-namespace',
    ...settings,
  );
  return { 'anon-key': anonKey, 'service-role-key': serviceKey };
}
