import { existsSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { findProgram } from '../../programs.ts';
import { changeCache } from '../blob-store.ts';
import type { ImageRecipe } from '../recipe.ts';
import { shellLayer } from './busybox.ts';
import { postgresImage, serverLayer, startUpLayer } from './postgres.ts';

/** Supabase's images went from this major version to the toolchain's. One conda environment cannot hold both. */
const version = '15.18';

/** Programs have their environment's path compiled in, so it is made in its final place, and then marked as whole. */
async function installed(cache: string): Promise<string> {
  const folder = join(realpathSync(cache), `postgresql-${version}`);
  const mark = join(folder, 'installed');
  if (existsSync(mark)) return folder;
  const onPath = ['micromamba', 'mamba', 'conda'].map((name) => findProgram(name));
  const conda = [...onPath, process.env.MAMBA_EXE, process.env.CONDA_EXE].find(Boolean);
  if (conda === undefined)
    throw new Error(`PostgreSQL ${version} comes from conda-forge, which needs micromamba, mamba or conda.`);
  rmSync(folder, { recursive: true, force: true });
  const args = ['create', '--yes', '--prefix', folder, '--override-channels', '--channel', 'conda-forge'];
  await execa(conda, [...args, `postgresql=${version}`], { env: { CONDA_REGISTER_ENVS: 'false' } });
  writeFileSync(mark, '');
  return folder;
}

/** The conda environment whose `bin` has the programs of PostgreSQL 15. */
export function olderPostgresFolder(cache: string): Promise<string> {
  return changeCache(cache, () => installed(cache));
}

/** For tests of a major upgrade. It has only the extensions that come with PostgreSQL. */
export const olderPostgresImage: ImageRecipe = {
  ...postgresImage,
  names: ['supabase/postgres:15.8.1.085'],
  // This build has no ICU.
  env: { ...postgresImage.env, INITDB_LOCALE: '' },
  layers: [shellLayer, async (cache) => ({ ...serverLayer, toolchain: await installed(cache) }), startUpLayer],
};
