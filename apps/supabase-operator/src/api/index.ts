import { SupabaseInstance } from './supabase-instance.ts';

export const resources = [SupabaseInstance];
