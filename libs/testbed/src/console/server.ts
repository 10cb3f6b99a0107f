import { join } from 'node:path';
import { eventually, workspace } from '@trimtab/local-cluster';
import { execa } from 'execa';

interface RunningConsole {
  address: string;
  /** Empty where users sign in. */
  link: string;
  /** All that it has printed and logged. */
  output: () => string;
  stop: () => Promise<unknown>;
}

/** Runs the console as `npm run build` left it, with no environment but its settings. */
export async function startConsole(settings: Record<string, string>): Promise<RunningConsole> {
  const env = { PATH: process.env.PATH, HOST: '127.0.0.1', PORT: '0', ...settings };
  const main = join(workspace, 'dist/apps/console/main.js');
  const child = execa(process.execPath, [main], { env, extendEnv: false, reject: false, all: true });
  let output = '';
  child.all.on('data', (chunk: Buffer) => (output += chunk.toString()));
  const ending = new AbortController();
  void child.then(({ stderr }) => ending.abort(new Error(stderr)));
  const find = (pattern: RegExp): string => {
    const [, found] = pattern.exec(output) ?? [];
    if (found === undefined) throw new Error('the console is not listening');
    return found;
  };
  const address = await eventually(() => find(/"address":"(.+?)"/), { signal: ending.signal });
  const link = settings.KUBERNETES_URL ? '' : await eventually(() => find(/^(http\S+)\n/m));
  return {
    address,
    link,
    output: () => output,
    stop() {
      child.kill();
      return child;
    },
  };
}
