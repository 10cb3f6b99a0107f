import { SupabaseBackup } from './supabase-backup.ts';
import { SupabaseInstance } from './supabase-instance.ts';

export const resources = [SupabaseInstance, SupabaseBackup];
