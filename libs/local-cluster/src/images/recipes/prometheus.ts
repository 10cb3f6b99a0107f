import type { ImageRecipe } from '../recipe.ts';

export const prometheusImage: ImageRecipe = {
  names: ['prom/prometheus:v2.34.0'],
  layers: [{ programs: ['prometheus'] }],
  entrypoint: ['prometheus'],
  user: '65534',
};
