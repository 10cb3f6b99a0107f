// The program of the console that `up` leaves running. Like every server of the local cluster, it ends with the keeper.
import { pathToFileURL } from 'node:url';
import { running } from './keeper.ts';

setInterval(() => running() ?? process.exit(0), 1000).unref();
await import(pathToFileURL(process.env.TRIMTAB_CONSOLE_MAIN ?? '').href);
