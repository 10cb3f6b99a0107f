import { buildApps } from './workspace.ts';

process.exitCode = buildApps() ? 0 : 1;
