import { join } from 'node:path';
import { execa } from 'execa';
import { workspace } from '../../programs.ts';
import { accountFiles, type ImageRecipe, type Layer } from '../recipe.ts';

/** What an app runs besides Node. The Dockerfile's images are made from this list too. */
const appPrograms: Record<string, Layer[]> = {
  console: [{ programs: ['named-checkzone'] }],
  'signal-controller': [{ programs: ['opa'] }],
  'secret-sync-controller': [
    { programs: ['kustomize'] },
    {
      // Git starts ssh through a shell.
      programs: ['git', '/usr/lib/git-core/git-remote-https', 'ssh'],
      shell: true,
      copies: { '/etc/ssl/certs/ca-certificates.crt': '/etc/ssl/certs/ca-certificates.crt' },
    },
  ],
};

/**
 * Writes the app's main.js, as `npm run build` does, into a folder that nothing else rewrites.
 * `npm test` builds each app once for all its clusters, and names that build in `TRIMTAB_BUILT_APPS`.
 */
export async function bundleApp(app: string, folder: string): Promise<string> {
  if (process.env.TRIMTAB_BUILT_APPS) return join(process.env.TRIMTAB_BUILT_APPS, app);
  const cwd = join(workspace, 'apps', app);
  await execa(process.execPath, [join(workspace, 'tools/src/bundle.ts'), folder], { cwd });
  return folder;
}

/** Node and one app's bundle, under the name that the chart gives it by default. */
export function appImage(app: string, version: string, bundleFolder: string): ImageRecipe {
  return {
    names: [`localhost/trimtab/${app}:${version}`],
    layers: [
      { programs: ['node'], files: accountFiles({ trimtab: { uid: 65532, gid: 65532 } }) },
      ...(appPrograms[app] ?? []),
      { copies: { '/app': bundleFolder } },
    ],
    entrypoint: ['node', '/app/main.js'],
    user: '65532:65532',
  };
}
