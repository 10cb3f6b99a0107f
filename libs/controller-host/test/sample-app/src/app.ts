import { defineKind, defineResource, done, pause } from '@trimtab/reconcile-kit';
import { z } from 'zod';

export const Chore = defineResource({
  group: 'test.example',
  version: 'v1',
  kind: 'Chore',
  plural: 'chores',
  spec: z.object({ held: z.boolean().default(false), strays: z.boolean().default(false) }),
});

const Foreign = defineKind({ apiVersion: 'other.example/v1', kind: 'Foreign', plural: 'foreigns', namespaced: true });

/** A run of a chore that is `held` lasts until the process gets SIGUSR2. */
export const app = {
  name: 'sample',
  settings: z.object({ COLOUR: z.enum(['red', 'blue']).default('red') }),
  setUp({ manager }) {
    let released = false;
    process.on('SIGUSR2', () => (released = true));
    manager.informer(Foreign, { optional: true });
    manager.control({
      kind: Chore,
      namespace: manager.namespace,
      async reconcile({ spec }, run) {
        run.log.info('working');
        if (spec.strays) void Promise.reject(new Error('a stray promise'));
        while (spec.held && !released) await pause(20);
        return done();
      },
    });
  },
};
