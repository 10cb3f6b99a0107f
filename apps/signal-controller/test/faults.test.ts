import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { conditionViolations } from '@trimtab/reconcile-kit/testing';
import { databaseSettingsOf, eventually, FaultHarness, faults, startPostgres, type Postgres } from '@trimtab/testbed';
import { SignalProcessing } from '../src/api/signal-processing.ts';
import { app } from '../src/app.ts';
import { nineEvents, production, startSite, type Site } from './support/site.ts';

let site: Site;
let postgres: Postgres;
let harness: FaultHarness;

beforeAll(async () => {
  [site, postgres] = await Promise.all([startSite(), startPostgres()]);
  await site.namespace('shop', production);
  harness = new FaultHarness({
    app,
    cluster: site.plane,
    env: { ...databaseSettingsOf(postgres), POLICY_TIMEOUT_MS: '30000' },
    async play({ id }) {
      await site.process(id, { kind: 'Namespace', name: 'shop' });
      await eventually(async () => expect((await site.get(id)).metadata.finalizers).toBeUndefined());
    },
    async endState({ id }) {
      const signal = await site.get(id);
      const rows = await postgres.psql(
        `select event_type from signal_audit_events where correlation_id = '${id}' order by sequence`,
      );
      return {
        history: signal.status.history.map(({ phase }) => phase),
        priority: signal.status.priorityAssignment.priority,
        violations: conditionViolations(signal),
        audited: rows.split('\n'),
      };
    },
    async cleanUp({ id }) {
      await site.client.delete(SignalProcessing, { name: id, namespace: 'default' });
    },
  });
});

afterAll(() => Promise.all([site.stop(), postgres.stop()]));

it.each(Object.keys(faults))('takes each step once, and stores each event once, after %s', async (fault) => {
  expect((await harness.run(fault)).endState).toEqual({
    history: ['Pending', 'Enriching', 'Classifying', 'Categorizing', 'Completed'],
    priority: 'P0',
    violations: [],
    audited: nineEvents,
  });
});
