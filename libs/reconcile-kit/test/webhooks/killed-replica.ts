// A replica in a process of its own, so that it can be killed in the middle of a request.
import { pino } from 'pino';
import { Manager } from '../../src/index.ts';
import { Webhooks } from '../../src/webhooks.ts';
import { gadgetsIn, refuseOddSizes } from './gadgets.ts';

const manager = new Manager({ name: 'backups', log: pino({ level: 'silent' }) });
new Webhooks(manager, JSON.parse(process.env.OPTIONS)).admit(gadgetsIn(`${manager.namespace}.example`), {
  validate(gadget, request) {
    if (gadget.spec.word === 'kill') process.kill(process.pid, 'SIGKILL');
    refuseOddSizes(gadget, request);
  },
});
manager.start();
