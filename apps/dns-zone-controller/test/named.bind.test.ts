import { readlinkSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { startNamed } from './named.ts';

it("the tests' `named` runs from a path that AppArmor has no profile for", async () => {
  const named = await startNamed({
    'named.conf': `controls { };
      options {
        listen-on port 53 { any; };
        listen-on-v6 port 53 { any; };
        directory "/var/cache/bind"; pid-file none; session-keyfile none;
        recursion no; dnssec-validation no; notify explicit;
      };`,
  });
  try {
    expect(readlinkSync(`/proc/${named.pid}/exe`)).toBe(join(realpathSync(named.folder), 'named'));
  } finally {
    await named.stop();
  }
});
