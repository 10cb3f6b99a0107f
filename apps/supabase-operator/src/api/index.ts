import { SupabaseArchive } from './supabase-archive.ts';
import { SupabaseBackup } from './supabase-backup.ts';
import { SupabaseDatabase } from './supabase-database.ts';
import { SupabaseInstance } from './supabase-instance.ts';
import { SupabaseRestore } from './supabase-restore.ts';

export const resources = [SupabaseInstance, SupabaseDatabase, SupabaseBackup, SupabaseArchive, SupabaseRestore];
