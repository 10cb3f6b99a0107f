// The archive's pod programs as plain processes, with real pgBackRest and Postgres.
import './archive/recoveries.ts';
import './archive/repository-server.ts';
