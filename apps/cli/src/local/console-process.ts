import { join } from 'node:path';
import { workspace } from '@trimtab/local-cluster';
import { BackgroundProcess } from './background.ts';

const server = new BackgroundProcess('console', '/console-main.ts');

export function stopConsole(): Promise<void> {
  return server.stop();
}

/** Returns the link. Each link works once, so a console that is already running is replaced. */
export async function startConsole(bundle: string, settings: Record<string, string>): Promise<string> {
  await server.stop();
  const args = ['--conditions=@trimtab/source', join(workspace, 'apps/cli/src/local/console-main.ts')];
  server.start({
    program: process.execPath,
    args,
    env: { ...settings, TRIMTAB_CONSOLE_MAIN: join(bundle, 'main.js') },
  });
  return server.until(() => /^(http\S+)\n/m.exec(server.log)?.[1], 'The console did not start.');
}
