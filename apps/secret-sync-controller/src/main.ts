import { runApp } from '@trimtab/controller-host/main';
import { app } from './app.ts';

await runApp(app);
