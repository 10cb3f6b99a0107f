/** Unless told not to, the Supabase CLI sends telemetry and looks for a newer version. */
export const offlineSupabaseCli = {
  DO_NOT_TRACK: '1',
  SUPABASE_TELEMETRY_DISABLED: '1',
  SUPABASE_NO_UPDATE_NOTIFIER: '1',
} as const;
