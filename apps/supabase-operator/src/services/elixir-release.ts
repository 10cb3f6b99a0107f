import { createHmac } from 'node:crypto';
import type { Env } from '../stack/containers.ts';
import type { Part, Project } from '../stack/project.ts';

const cookieKey = 'release-cookie';

/**
 * What an Elixir release needs to run as any user, and with a cookie of its own. Whoever knows the cookie can run code
 * in the server, and the one in the image is public. Ours is derived from a key that the instance has and never shows,
 * so that an upgrade of the operator need not add to the Secret of keys.
 */
export function elixirRelease(
  { names, keys }: Project,
  component: 'realtime' | 'pooler',
): { env: Env; secretFiles: Part['secretFiles'] } {
  const cookie = createHmac('sha256', keys['gateway-token']).update(`${component} ${cookieKey}`).digest('hex');
  return {
    env: {
      RELEASE_COOKIE: { name: names.of(`${component}-config`), key: cookieKey },
      RELEASE_TMP: '/tmp',
      ERL_CRASH_DUMP: '/tmp/erl_crash.dump',
    },
    secretFiles: { [cookieKey]: cookie },
  };
}
