import type { SupabaseInstance } from '../api/supabase-instance.ts';

/** The Helm release that the spec names, or the one that SupaControl installed for this very object. */
export function releaseToAdopt({ spec, status }: SupabaseInstance): string | undefined {
  return spec.adopt?.release ?? (status?.helmReleaseName || undefined);
}
