import type { ImageRecipe } from '../recipe.ts';

export const traefikImage: ImageRecipe = {
  names: ['traefik:3.7.1'],
  layers: [{ programs: ['traefik'] }],
  entrypoint: ['traefik'],
};
