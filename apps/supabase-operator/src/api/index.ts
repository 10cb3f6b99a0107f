import { SupabaseArchive } from './supabase-archive.ts';
import { SupabaseBackup } from './supabase-backup.ts';
import { SupabaseClass } from './supabase-class.ts';
import { SupabaseDatabase } from './supabase-database.ts';
import { SupabaseInstance } from './supabase-instance.ts';
import { SupabaseProjectBackup } from './supabase-project-backup.ts';
import { SupabaseProject } from './supabase-project.ts';
import { SupabaseRestore } from './supabase-restore.ts';

export const resources = [
  SupabaseInstance,
  SupabaseDatabase,
  SupabaseBackup,
  SupabaseArchive,
  SupabaseRestore,
  SupabaseClass,
  SupabaseProject,
  SupabaseProjectBackup,
];
