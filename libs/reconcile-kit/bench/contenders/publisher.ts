// What kube-controller-manager's root CA publisher does, on the kit.
import { pino } from 'pino';
import { done, kinds, Manager } from '../../src/index.ts';
import { job, untilGo } from './job.ts';

const manager = new Manager({ name: 'bench', namespace: job.namespace, log: pino({ level: 'warn' }) });
const data = { 'ca.crt': job.certificate ?? '' };

manager.control({
  kind: kinds.Namespace,
  concurrency: job.concurrency,
  owns: [kinds.ConfigMap],
  async reconcile({ metadata }, run) {
    await run.apply(kinds.ConfigMap, { metadata: { name: 'kube-root-ca.crt', namespace: metadata.name }, data });
    return done();
  },
});

await untilGo();
manager.start();
