// Validating clients: Unbound, which knows only the servers that it is given, and delv.
import { join } from 'node:path';
import { pause } from '@trimtab/reconcile-kit';
import { onFreePort, startServerProcess, tempFolder } from '@trimtab/testbed';
import { bindEnvironment, run } from './named.ts';

/** `anchor` is a DS record. `servers` gives the loopback ports of each zone. */
export function startUnbound(anchor: string, servers: Record<string, number[]>) {
  return onFreePort(async ({ port, release }) => {
    const folder = tempFolder('unbound');
    // The root leads nowhere, so no question leaves this machine.
    const stubs = Object.entries({ '.': [9], ...servers }).map(
      ([zone, ports]) =>
        `stub-zone:\n name: "${zone}"\n${ports.map((each) => ` stub-addr: 127.0.0.1@${each}\n`).join('')}`,
    );
    const settings = [
      `interface: 127.0.0.1@${port}`,
      'outgoing-interface: 127.0.0.1',
      'do-ip6: no',
      'do-not-query-localhost: no',
      'do-daemonize: no',
      'username: ""',
      'chroot: ""',
      'pidfile: ""',
      'use-syslog: no',
      'verbosity: 1',
      'val-log-level: 2',
      'local-zone: "test." nodefault',
      'trust-anchor-signaling: no',
      `trust-anchor: "${anchor}"`,
    ];
    folder.write({ 'unbound.conf': `server:\n ${settings.join('\n ')}\n${stubs.join('')}` });
    const server = await startServerProcess({
      program: 'unbound',
      args: ['-c', join(folder.path, 'unbound.conf')],
      env: bindEnvironment,
      log: join(folder.path, 'log'),
      ready: 'start of service',
    });

    /** `secure`, `insecure`, or for a bogus answer `SERVFAIL`. */
    async function verdictOn(name: string) {
      const { stdout } = await run('dig', ['-r', '@127.0.0.1', '-p', String(port), '+dnssec', '+time=20', name]);
      const status = /status: (\w+)/.exec(stdout)![1];
      return status === 'NOERROR' || status === 'NXDOMAIN'
        ? /flags:[^;]* ad/.test(stdout)
          ? 'secure'
          : 'insecure'
        : status;
    }

    const [stopping, verdicts] = [new AbortController(), new Set<string>()];
    let asking: Promise<void> | undefined;
    return {
      verdictOn,
      /** Those that `keepAsking` has had. */
      verdicts,
      /** Each name is cached for a while, and a new missing one comes fresh from a server. */
      keepAsking(zone: string) {
        asking = (async () => {
          for (let round = 0; !stopping.signal.aborted; round += 1) {
            verdicts.add(await verdictOn(round % 2 ? `www.${zone}` : `x${round}.${zone}`));
            await pause(150, stopping.signal);
          }
        })();
      },
      async stop() {
        stopping.abort();
        await asking;
        await server.stop().finally(release).finally(folder.remove);
      },
    };
  });
}

/** What delv says of an answer, such as `fully validated`. `anchor` is a DS record. */
export async function delv(port: number, anchor: string, name: string, type = 'A') {
  const [zone, , , tag, algorithm, digestType, digest] = anchor.split(' ');
  const folder = tempFolder('delv');
  folder.write({ anchors: `trust-anchors { ${zone} static-ds ${tag} ${algorithm} ${digestType} "${digest}"; };` });
  const args = [
    '@127.0.0.1',
    '-p',
    String(port),
    '-a',
    join(folder.path, 'anchors'),
    `+root=${zone}`,
    '-q',
    name,
    '-t',
    type,
  ];
  const { stdout, stderr } = await run('delv', args).finally(folder.remove);
  return /^; (?:negative response, )?(fully validated|unsigned answer)/m.exec(stdout)?.[1] ?? stdout + stderr;
}
