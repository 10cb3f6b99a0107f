import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@trimtab/controller-host';
import { eventually, reservePort, workspace, type Crd } from '@trimtab/local-cluster';
import { parse } from 'yaml';
import { startBundle, type RunningBundle } from './start-bundle.ts';

/** Every file of `crds/`. */
export function ourCrds(): Crd[] {
  return globSync(join(workspace, 'crds/*.yaml')).map((file) => parse(readFileSync(file, 'utf8')) as Crd);
}

/** Runs a controller as `npm run build` left it, on ports of its own, and waits until it is ready and leads. */
export async function startBuiltApp(name: string, settings: Environment): Promise<RunningBundle> {
  const { port, release } = await reservePort();
  const ports = { SERVER_PORT: '0', PRIMARY_PORTS: String(port) };
  const app = startBundle(join(workspace, 'dist/apps', name), { ...ports, ...settings });
  void app.ended.then(release);
  try {
    await eventually(async () => {
      const { status, text } = await app.get('/readyz');
      if (status !== 200 || !text.includes('"leading":true')) throw new Error(`${name} does not lead: ${text}`);
    });
    return app;
  } catch (error) {
    await app.stop();
    throw error;
  }
}
