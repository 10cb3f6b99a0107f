import type { ImageRecipe } from '../recipe.ts';
import { shellLayer } from './busybox.ts';

export const redisImage: ImageRecipe = {
  names: ['redis:8.8.0'],
  layers: [shellLayer, { programs: ['redis-server', 'redis-cli'] }],
  command: ['redis-server'],
};
