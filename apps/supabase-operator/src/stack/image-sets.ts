import { stalled, type Outcome } from '@trimtab/reconcile-kit';
import type { ComponentName } from '../api/components.ts';

/** `databaseTools` is an image of Trimtab's own, so it is named without its registry. */
export type ImageSet = Record<ComponentName | 'databaseTools', string>;

/** Oldest first. A released set never changes: instances that use it would be upgraded with the operator. */
export const imageSets: ReadonlyMap<string, ImageSet> = new Map([
  [
    '0.7.2',
    {
      database: 'supabase/postgres:17.6.1.136',
      databaseTools: 'trimtab/database-tools:1',
      gateway: 'nginx:1.30.0-alpine',
      auth: 'supabase/gotrue:v2.189.0',
      rest: 'postgrest/postgrest:v14.12',
      realtime: 'supabase/realtime:v2.102.3',
      storage: 'supabase/storage-api:v1.60.4',
      imgproxy: 'darthsim/imgproxy:v3.30.1',
      meta: 'supabase/postgres-meta:v0.96.6',
      studio: 'supabase/studio:2026.07.07-sha-a6a04f2',
      functions: 'supabase/edge-runtime:v1.74.0',
      pooler: 'supabase/supavisor:2.9.12',
    },
  ],
  [
    '2026.09.0',
    {
      database: 'supabase/postgres:17.6.1.136',
      databaseTools: 'trimtab/database-tools:1',
      gateway: 'nginx:1.30.0-alpine',
      auth: 'supabase/gotrue:v2.196.0',
      rest: 'postgrest/postgrest:v14.17',
      realtime: 'supabase/realtime:v2.134.10',
      storage: 'supabase/storage-api:v1.74.0',
      imgproxy: 'darthsim/imgproxy:v3.31.4',
      meta: 'supabase/postgres-meta:v0.99.0',
      studio: 'supabase/studio:2026.09.07-sha-7996410',
      functions: 'supabase/edge-runtime:v1.76.2',
      pooler: 'supabase/supavisor:2.9.12',
    },
  ],
]);

export const newestImageSet = '2026.09.0';

/** The refusal of a `chartVersion` that this operator has no images for. */
export function refuseUnknownImageSet(version: string | undefined): Outcome | undefined {
  if (version === undefined || imageSets.has(version)) return undefined;
  const known = [...imageSets.keys()].join(', ');
  return stalled('UnknownChartVersion', `chartVersion ${version} is not known. There are: ${known}.`);
}

/** A run calls `refuseUnknownImageSet` first, which tells the user what to correct. */
export function imageSet(version: string): ImageSet {
  const images = imageSets.get(version);
  if (images === undefined) throw new Error(`chartVersion ${version} is not known`);
  return images;
}

/** The image with Patroni and pgBackRest. */
export function databaseToolsImage(
  images: ImageSet,
  settings: { DATABASE_TOOLS_REGISTRY: string; DATABASE_TOOLS_IMAGE?: string | undefined },
): string {
  return (
    settings.DATABASE_TOOLS_IMAGE ?? [settings.DATABASE_TOOLS_REGISTRY, images.databaseTools].filter(Boolean).join('/')
  );
}
