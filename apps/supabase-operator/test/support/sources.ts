import { Archive } from '@trimtab/flux-sources';
import { packFolder } from '@trimtab/local-cluster';
import { tempFolder } from '@trimtab/testbed';
import { filesUnder, folderLimits } from '../../src/migrations/folder-files.ts';
import { readFolder } from '../../src/migrations/folder.ts';

/** The artifact that Flux would make of a repository with these files in its folder `supabase`. */
export async function artifactOf(files: Record<string, string | Buffer>) {
  const repository = tempFolder('repository');
  repository.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`supabase/${name}`, text])));
  return packFolder(repository.path).finally(repository.remove);
}

export async function folderOf(files: Record<string, string | Buffer>, path?: string) {
  return readFolder(await filesUnder(new Archive(await artifactOf(files), '', folderLimits), path));
}
