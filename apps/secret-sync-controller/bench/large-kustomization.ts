import { randomBytes } from 'node:crypto';

const fillers = 32;
/** Of the limit on all files, this is left for the kustomization and its secrets. */
const spareBytes = 64 * 1024;

/**
 * A source of just under `mebibytes`. Random Base64 packs to three quarters, so at the limit of 128 MiB the artifact is
 * near its own limit of 100 MiB. `builtShare` of the bytes go into the build's output, as ConfigMaps.
 */
export function largeKustomization(mebibytes: number, builtShare: number, secrets: string): Record<string, string> {
  const bytes = Math.floor((mebibytes * 2 ** 20 - spareBytes) / fillers / 4) * 3;
  const names = Array.from({ length: fillers }, (_, index) => `filler${index}`);
  const kustomization = {
    secretGenerator: [{ name: 'app', envs: ['app.env'] }],
    configMapGenerator: names.slice(0, Math.floor(fillers * builtShare)).map((name) => ({ name, files: [name] })),
  };
  return {
    ...Object.fromEntries(names.map((name) => [`app/${name}`, randomBytes(bytes).toString('base64')])),
    'app/app.env': secrets,
    'app/kustomization.yaml': JSON.stringify(kustomization),
  };
}
