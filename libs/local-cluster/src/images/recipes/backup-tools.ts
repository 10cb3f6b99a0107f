import type { ImageRecipe } from '../recipe.ts';
import { shellLayer } from './busybox.ts';

// Like the makers' own images, each has one program beside BusyBox.
export const rcloneImage: ImageRecipe = {
  names: ['rclone/rclone:1.73.3'],
  layers: [shellLayer, { programs: ['rclone'] }],
};

export const resticImage: ImageRecipe = {
  names: ['restic/restic:0.18.1'],
  layers: [shellLayer, { programs: ['restic'] }],
};
