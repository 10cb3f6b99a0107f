import { Metrics, observeProcess, serveProbes } from '@trimtab/reconcile-kit/probes';
import { createManager } from './operator.ts';

const metrics = new Metrics('widget-operator');
observeProcess(metrics.meter);
const manager = createManager({ meter: metrics.meter });
await manager.prepare();
const probes = await serveProbes(manager, { metrics, host: process.env.HOST, port: Number(process.env.PORT ?? 8081) });
manager.start();

await new Promise((resolve) => process.once('SIGTERM', resolve).once('SIGINT', resolve));
await manager.stop();
await probes.close();
