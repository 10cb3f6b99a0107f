import { SupabaseBackup } from './supabase-backup.ts';
import { SupabaseDatabase } from './supabase-database.ts';
import { SupabaseInstance } from './supabase-instance.ts';

export const resources = [SupabaseInstance, SupabaseDatabase, SupabaseBackup];
