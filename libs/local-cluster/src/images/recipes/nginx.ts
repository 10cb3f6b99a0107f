import { accountFiles, type ImageRecipe } from '../recipe.ts';
import { shellLayer } from './busybox.ts';

/** Stands in for the official image, with the toolchain's nginx. */
export const nginxImage: ImageRecipe = {
  names: ['nginx:1.30.0-alpine'],
  layers: [
    shellLayer,
    { programs: ['nginx'], relocate: ['nginx'], files: accountFiles({ nginx: { uid: 101, gid: 101 } }) },
  ],
  command: ['nginx', '-g', 'daemon off;'],
  stopSignal: 'SIGQUIT',
};
