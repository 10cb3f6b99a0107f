import { join } from 'node:path';
import {
  makePrivateFolder,
  onFreePort,
  randomToken,
  startServerProcess,
  writePrivateFile,
  type ServerProcess,
} from '@trimtab/test-kit/servers';
import { execa } from 'execa';

export interface Redis {
  /** Holds the password. */
  url: string;
  port: number;
  /** Runs one command with redis-cli and returns what it printed. */
  command: (...words: string[]) => Promise<string>;
  /** Ends it as a crash would. Nothing is saved. */
  kill: () => Promise<void>;
  /** Kills it if it runs, and starts it empty on the same port. */
  restart: () => Promise<void>;
  /** Connections stay open and nothing is answered, until `thaw()`. */
  freeze: () => void;
  thaw: () => void;
  stop: () => Promise<void>;
}

export function startRedis(folder: string): Promise<Redis> {
  const password = randomToken();
  makePrivateFolder(folder);
  return onFreePort(async ({ port, release }) => {
    const settings = ['bind 127.0.0.1', `port ${port}`, `requirepass ${password}`, 'save ""'];
    const config = writePrivateFile(join(folder, 'redis.conf'), settings.join('\n'));
    const launch = (): Promise<ServerProcess> =>
      startServerProcess({
        program: 'redis-server',
        args: [config],
        cwd: folder,
        log: join(folder, 'redis.log'),
        ready: 'Ready to accept connections',
      });
    let server = await launch();
    return {
      url: `redis://:${password}@127.0.0.1:${port}`,
      port,
      command: async (...words) =>
        (await execa({ env: { REDISCLI_AUTH: password } })`redis-cli -e -p ${port} ${words}`).stdout,
      kill: () => server.stop(),
      async restart() {
        await server.stop();
        server = await launch();
      },
      freeze: () => server.signal('SIGSTOP'),
      thaw: () => server.signal('SIGCONT'),
      stop: () => server.stop().finally(release),
    };
  });
}
