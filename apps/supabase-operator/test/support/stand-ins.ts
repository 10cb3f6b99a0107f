import { join } from 'node:path';
import { shellLayer, type ImageRecipe } from '@trimtab/testbed';
import { imageSets, newestImageSet } from '../../src/stack/image-sets.ts';

const script = (text: string) => `#!/bin/sh\n${text}\n`;
const run = 'exec node /stand-in.mjs "$@"';
const listens = (port: number) => `exec nc 127.0.0.1 ${port} </dev/null`;

const layers = [
  shellLayer,
  { programs: ['node'] },
  {
    programs: ['psql'],
    copies: { '/stand-in.mjs': join(import.meta.dirname, '..', 'fixtures', 'stand-in.mjs') },
    // The programs that the real images have, and that commands and probes name.
    files: {
      '/usr/bin/postgrest': script(`[ "$1" != --ready ] || ${listens(3000)}\n${run}`),
      '/usr/bin/imgproxy': script(`[ "$1" != health ] || ${listens(5001)}\n${run}`),
      '/usr/bin/edge-runtime': script(run),
      '/dist/start/server.js': "import('/stand-in.mjs');\n",
      '/app/bin/migrate': script(''),
      '/app/bin/realtime': script(
        'case $2 in *Release.seeds*) ;; *) grep -q ssl_enforced /etc/realtime/tenant.exs ;; esac',
      ),
      '/app/bin/supavisor': script('grep -q create_tenant /etc/pooler/tenant.exs'),
      '/app/bin/server': script(run),
    },
  },
];

const images = imageSets.get(newestImageSet)!;

/** An image under the name of each service that cannot be had. */
export const standInImages = (
  ['auth', 'rest', 'realtime', 'storage', 'imgproxy', 'studio', 'functions', 'pooler'] as const
).map((service): ImageRecipe => ({
  names: [images[service]],
  layers,
  env: { STAND_IN_FOR: service },
  // As in the real images, arguments go to the edge runtime, and replace the whole command of the others.
  ...(service === 'functions' ? { entrypoint: ['edge-runtime'] } : { command: ['node', '/stand-in.mjs'] }),
}));
