// A replica in a process of its own, which stops itself in the middle of a run, as a paused VM or a long GC would.
import { pino } from 'pino';
import { done, kinds, Manager } from '../src/index.ts';

const { POD_NAMESPACE: namespace, SCALING: scaling, LEASE: lease } = process.env;
const manager = new Manager({ name: 'widgets', scaling, lease: JSON.parse(lease), log: pino({ level: 'silent' }) });

manager.control({
  kind: kinds.Secret,
  namespace,
  async reconcile(_, run) {
    process.stdout.write('freezing\n', () => process.kill(process.pid, 'SIGSTOP'));
    await new Promise((resolve) => process.once('SIGCONT', resolve));
    const write = run.client.create(kinds.ConfigMap, { metadata: { name: 'stale', namespace } });
    console.log(await write.then(() => 'wrote', String), `(aborted: ${run.signal.aborted})`);
    return done();
  },
});
manager.start();
