import { runApp } from '../../../src/run-app.ts';
import { app } from './app.ts';

await runApp(app);
