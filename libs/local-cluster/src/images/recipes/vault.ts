import type { ImageRecipe } from '../recipe.ts';
import { shellLayer } from './busybox.ts';

export const vaultImage: ImageRecipe = {
  names: ['hashicorp/vault:2.0.1'],
  layers: [shellLayer, { programs: ['vault'] }],
  entrypoint: ['vault'],
};
