import { expect, test } from '@jest/globals';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { problemForBackup } from './take-backup.ts';

const problemOf = (spec: object) =>
  problemForBackup({ metadata: { name: 'shop' }, spec: { projectName: 'shop', ...spec } } as SupabaseInstance);

test('a mistake in a stored spec holds up a backup only if the backup needs that field', () => {
  const resources = { limits: { memory: '1GB' } };
  expect(problemOf({ auth: { resources }, database: { resources } })).toBeUndefined();
  expect(problemOf({ backup: { volume: { size: '10GB' } } })).toContain('spec.backup.volume.size');
  expect(problemOf({ database: { volume: { size: '10GB' } } })).toContain('spec.database.volume.size');
});
