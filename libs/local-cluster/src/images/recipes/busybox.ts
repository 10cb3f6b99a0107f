import { pauseImageName } from '../../node/components.ts';
import { accountFiles, type ImageRecipe, type Layer } from '../recipe.ts';

/** A shell with the usual commands, and a writable /tmp. */
export const shellLayer: Layer = { shell: true, files: accountFiles(), folders: { '/tmp': { mode: 0o1777 } } };

export const busyboxImage: ImageRecipe = { names: ['busybox:1'], layers: [shellLayer], command: ['sh'] };

/** Holds a pod's namespaces open. */
export const pauseImage: ImageRecipe = {
  names: [pauseImageName],
  layers: [shellLayer],
  entrypoint: ['sleep', '2147483647'],
  user: '65535:65535',
};
