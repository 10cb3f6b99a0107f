import { expect, test } from '@jest/globals';
import { chartNamespace } from '@trimtab/local-cluster';
import { callController, list, patiently, secretValue } from './cluster.ts';
import { untilDatabaseAnswers } from './database.ts';
import { acrossUpgrade } from './upgrade.ts';

const signals = `/apis/kubernaut.ai/v1alpha1/namespaces/${chartNamespace}/signalprocessings`;
const startsAt = new Date().toISOString();

async function call(route: string, token: string, body?: object) {
  const answer = await callController('signal-controller', route, { token, body });
  expect(answer).toMatchObject({ status: 200 });
  return answer.body;
}

const sendAlert = (token: string, alertname: string) =>
  call('POST /api/v1/signals/alertmanager', token, {
    alerts: [{ labels: { alertname, severity: 'critical', namespace: 'default', pod: 'postgres' }, startsAt }],
  });

/** The audit rows of a signal, once they tell of its end. */
const auditRowsOf = (token: string, correlationId: string) =>
  patiently(async () => {
    const { events } = await call(`GET /api/v1/audit/events?correlation_id=${correlationId}`, token);
    expect(events.map((event) => event.event_data.to_phase)).toContain('Completed');
    return events;
  });

const upgraded = acrossUpgrade({
  async fill() {
    await untilDatabaseAnswers();
    const token = await secretValue(chartNamespace, 'trimtab-signal-controller-webhook', 'token');
    const [id] = (await patiently(() => sendAlert(token, 'BeforeUpgrade'))).correlation_ids;
    await auditRowsOf(token, id);
    return { token, id };
  },
  async observe({ token, id }) {
    const found = (await list(signals)).filter(({ spec }) => spec.signal.name === 'BeforeUpgrade');
    return {
      signals: found.map(({ metadata: { uid }, spec, status }) => ({ uid, spec, status })),
      auditRows: await auditRowsOf(token, id),
    };
  },
});

test('a signal keeps its result and its audit rows', () => {
  const { before, after } = upgraded();
  expect(before.signals).toMatchObject([{ status: { phase: 'Completed' } }]);
  expect(after).toMatchObject(before);
});

test.concurrent('an alert from before is known as a repeat, and a new one is audited', async () => {
  const { token, id } = upgraded().stored;
  expect(await sendAlert(token, 'BeforeUpgrade')).toMatchObject({ created: 0, correlation_ids: [id] });
  const { created, correlation_ids } = await sendAlert(token, 'AfterUpgrade');
  expect(created).toBe(1);
  await auditRowsOf(token, correlation_ids[0]);
});
