export { Database } from './database.ts';
export type { Schema } from './migrate.ts';
export { databaseSettings, type DatabaseSettings } from './settings.ts';
