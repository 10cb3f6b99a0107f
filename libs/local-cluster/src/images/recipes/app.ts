import type { ImageRecipe } from '../recipe.ts';

/** Node and one app's bundle, under the name that the chart uses. It has no shell. */
export function appImage(name: string, bundleFolder: string): ImageRecipe {
  return {
    names: [name],
    layers: [{ programs: ['node'] }, { copies: { '/app': bundleFolder } }],
    entrypoint: ['node', '/app/main.js'],
    user: '65532:65532',
  };
}
