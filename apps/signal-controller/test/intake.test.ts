import { hash } from 'node:crypto';
import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, jest } from '@jest/globals';
import { defineResource, done, retry, stalled, toCrd, wait } from '@trimtab/reconcile-kit';
import {
  apiUrlOf,
  callApi,
  codeBlocks,
  databaseSettingsOf,
  eventually,
  onFreePort,
  startApp,
  startPostgres,
  startRedis,
  startServerProcess,
  tempFolder,
} from '@trimtab/testbed';
import { parse } from 'yaml';
import { z } from 'zod';
import { SignalProcessing } from '../src/api/signal-processing.ts';
import { intakeConcurrency } from '../src/intake/intake.ts';
import { nineEvents, production, startSite, type Site } from './support/site.ts';

/** Another controller's kind, cut down to a spec that says how its reconcile ends. */
const Config = defineResource({
  group: 'secret-management.octopilot.io',
  version: 'v1beta1',
  kind: 'SecretManagerConfig',
  plural: 'secretmanagerconfigs',
  categories: ['readiness-sources'],
  spec: z.object({ outcome: z.string() }),
});
const Unreadable = { ...Config, kind: 'Unreadable', plural: 'unreadables' };

const token = 'webhook-token';
const route = 'POST /api/v1/signals/alertmanager';
const folder = tempFolder('intake');
const others = [];
let site: Site;
let postgres;

beforeAll(async () => {
  [site, postgres] = await Promise.all([startSite([toCrd(Config), toCrd(Unreadable)]), startPostgres()]);
  await site.namespace('shop', production);
});
afterEach(async () => {
  jest.useRealTimers();
  await site.stopReplicas();
  for (const other of others.splice(0).reverse()) await other.stop();
  await site.removeAll(Config, 'shop');
  await site.removeAll(SignalProcessing);
});
afterAll(async () => {
  await Promise.all([site.stop(), postgres.stop()]);
  folder.remove();
});

const start = (env = {}, options = {}) =>
  site.start({ SERVER_PORT: '0', WEBHOOK_TOKEN: `${token}\n`, ...env }, options);
const deliver = (replica, alerts, headers = {}) =>
  callApi(replica, route, { token, headers, body: { version: '4', routeLabels: {}, alerts } });
const alert = (alertname, labels = {}, more = {}) => ({
  status: 'firing',
  labels: { alertname, ...labels },
  startsAt: '2026-03-01T10:00:00.123456789Z',
  ...more,
});
const signalsNamed = async (name) =>
  (await site.client.list(SignalProcessing)).filter(({ spec }) => spec.signal.name === name);
const kept = async (starting) => others[others.push(await starting) - 1];

const outcomes = {
  ready: done(),
  waiting: wait('Waiting', 'soon'),
  stalled: stalled('BadKey', 'no key'),
  retrying: retry('Refused', 'no store'),
};
const source = {
  name: 'secret-sync-controller',
  settings: z.object({}),
  setUp: ({ manager }) => manager.control({ kind: Config, reconcile: ({ spec }) => outcomes[spec.outcome] }),
};
const signalsFor = async (name) =>
  (await signalsNamed('SecretManagerConfigFailing')).filter(({ spec }) => spec.signal.targetResource.name === name);

async function put(name, outcome) {
  const metadata = { name, namespace: 'shop' };
  const { generation } = (await site.client.apply(Config, { metadata, spec: { outcome } })).metadata;
  await eventually(async () =>
    expect((await site.client.get(Config, metadata)).status?.observedGeneration).toBe(generation),
  );
}

describe('the webhook', () => {
  it('takes what a real Alertmanager sends, configured as in the docs, also after refusing it for a while', async () => {
    const replica = await start();
    replica.proxy.intercept = ({ method, path }) =>
      method === 'POST' && path.includes('/signalprocessings') ? { status: 500, body: 'away' } : undefined;
    const config = parse(
      codeBlocks('docs/signals/signal-processing.md', 'yaml').find(({ text }) => text.includes('receivers')).text,
    );
    const [webhook] = config.receivers[0].webhook_configs;
    webhook.url = apiUrlOf(replica) + new URL(webhook.url).pathname;
    webhook.http_config.authorization.credentials_file = join(folder.path, 'token');
    Object.assign(config.route, { group_wait: '0s', group_interval: '1s', repeat_interval: '1s' });
    folder.write({ token, 'alertmanager.yml': JSON.stringify(config) });
    const address = await onFreePort(async ({ port }) => {
      const args = [
        '--config.file=alertmanager.yml',
        '--storage.path=data',
        `--web.listen-address=127.0.0.1:${port}`,
        '--cluster.listen-address=',
      ];
      const ready = () => fetch(`http://127.0.0.1:${port}/-/ready`);
      await kept(
        startServerProcess({
          program: 'prometheus-alertmanager',
          args,
          cwd: folder.path,
          log: join(folder.path, 'log'),
          ready,
        }),
      );
      return `http://127.0.0.1:${port}/api/v2/alerts`;
    });
    const post = async (...alerts) => {
      const response = await fetch(address, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(alerts),
      });
      expect(response.status).toBe(200);
    };
    async function moreAnswers(status_code, count) {
      const answers = () => replica.metric('signalprocessing_api_requests_total', { status_code });
      const before = await answers();
      await eventually(async () => expect(await answers()).toBeGreaterThanOrEqual(before + count));
    }
    const crash = (pod, severity) => ({ labels: { alertname: 'Real', namespace: 'shop', pod, severity } });

    await post(crash('a', 'critical'), crash('b', 'warn'));
    await moreAnswers('503', 1);
    replica.proxy.intercept = undefined;
    await moreAnswers('200', 2);
    await post({ ...crash('a', 'critical'), endsAt: new Date().toISOString() });
    await moreAnswers('200', 2);
    expect(await signalsNamed('Real')).toHaveLength(2);

    await post(crash('a', 'critical'));
    await eventually(async () => {
      const seen = (await signalsNamed('Real')).map(
        ({ spec, status }) => `${spec.signal.targetResource.name} ${status?.priorityAssignment?.priority}`,
      );
      expect(seen.sort()).toEqual(['a P0', 'a P0', 'b P2']);
    });
  });

  it('opens one signal for an episode, in any order and on any replica, before it answers', async () => {
    const [one, other] = [await start(), await start({ POD_NAME: 'other' })];
    const labels = { namespace: 'shop', pod: 'a' };
    const resolved = alert('Twice', labels, { status: 'resolved', annotations: { summary: 'over' } });
    const reordered = alert('Twice', { pod: 'a', namespace: 'shop' }, { startsAt: '2026-03-01T12:00:00.123+02:00' });
    const answers = await Promise.all([
      deliver(one, [resolved, resolved]),
      deliver(other, [reordered]),
      deliver(other, [alert('Twice', labels)]),
    ]);
    expect(answers.map(({ body }) => body.created).sort()).toEqual([0, 0, 1]);

    const [id] = answers[0].body.correlation_ids;
    expect(await signalsNamed('Twice')).toMatchObject([
      {
        metadata: { name: `sp-${id}`, namespace: 'default' },
        spec: {
          remediationRequestRef: { name: id },
          signal: { fingerprint: hash('sha256', 'shop:Pod:a'), severity: '' },
        },
      },
    ]);
    expect((await site.finished(`sp-${id}`)).signalClassification.severity).toBe('unknown');
    const different = [
      alert('Twice', { ...labels, pod: 'b' }),
      alert('Twice', labels, { startsAt: '2026-03-02T10:00:00Z' }),
    ];
    expect((await deliver(one, [resolved, ...different])).body.created).toBe(2);
  });

  it("carries a delivery's trace into the signal's reconcile", async () => {
    const replica = await start();
    await eventually(() => expect(replica.manager.leading).toBe(true));
    const traceId = '7'.repeat(32);
    await deliver(replica, [alert('Traced')], { traceparent: `00-${traceId}-${'a'.repeat(16)}-01` });
    const inTrace = () =>
      replica.spans.filter((span) => span.spanContext().traceId === traceId).map(({ name }) => name);
    await eventually(() => expect(inTrace()).toContain('reconcile signalprocessing'));
  });

  it('takes the good alerts beside a bad one, and cuts what is too long', async () => {
    const replica = await start();
    const long = alert(
      'Mixed',
      { pod: `x${'😀'.repeat(300)}`, namespace: 'shop' },
      { annotations: { text: 'x'.repeat(3_000_000) } },
    );
    expect(await deliver(replica, [long, alert('Mixed', {}, { startsAt: 'yesterday' }), null])).toMatchObject({
      status: 400,
      body: { message: 'alerts[1].startsAt: must be an RFC 3339 time. 1 of 3 alerts were taken' },
    });
    const [{ metadata, spec }] = await signalsNamed('Mixed');
    expect([spec.signal.annotations.text.length, (await site.finished(metadata.name)).phase]).toEqual([
      2048,
      'Completed',
    ]);
  });

  it('refuses what is past its limits, or has no right token', async () => {
    const [replica, closed] = [await start(), await start({ WEBHOOK_TOKEN: '', POD_NAME: 'closed' })];
    const body = { alerts: [alert('Refused')] };
    const answers = [
      await callApi(replica, route, { body }),
      await callApi(replica, route, { body, token: `${token}x` }),
      await callApi(closed, route, { body, token }),
      await callApi(replica, route, { body: [], token }),
      await deliver(replica, Array(5001).fill(alert('Refused'))),
      await callApi(replica, route, { body: `{"alerts":[${'{},'.repeat(2_700_000)}{}]}`, token }),
      await callApi(replica, route, { body: `{"alerts":[${'0,'.repeat(4_000_000)}0]}`, token }),
      await callApi(replica, route, { body: '['.repeat(8_000_000), token }),
      await deliver(replica, Array(5000).fill({ labels: { ['x'.repeat(1000)]: 1, second: 2 } })),
      await callApi(replica, route, { body: ' '.repeat(8 * 2 ** 20 + 1), token }),
      await callApi(replica, 'GET /api/v1/audit/events?correlation_id=a', { token }),
    ];
    expect(answers.map(({ status, body }) => `${status} ${body.message}`)).toEqual([
      '401 missing authorization header',
      '401 invalid token',
      '404 this route is off until WEBHOOK_TOKEN is set',
      '400 the body must be an object with a list named alerts',
      '400 a delivery has at most 5000 alerts',
      '400 a request body has at most 50000 objects and lists',
      '400 a request body has at most 500000 values',
      '400 a request body has at most 64 levels of nesting',
      `400 alerts[0].labels.${'x'.repeat(283)}: Invalid input: expected string, received number. 0 of 5000 alerts were taken`,
      '413 a request body has at most 8388608 bytes',
      '404 this route is off until DB_HOST is set',
    ]);
    expect(await signalsNamed('Refused')).toEqual([]);
  });

  it.each([
    ['without a token', '', 1, 401],
    ['past the limit', token, 8 * 2 ** 20 + 1, 413],
  ])('refuses a body %s without waiting for its end', async (_, bearer, bytes, status) => {
    const url = `${apiUrlOf(await start())}/api/v1/signals/alertmanager`;
    const unfinished = httpRequest(url, { method: 'POST', headers: { authorization: `Bearer ${bearer}` } });
    unfinished.write(' '.repeat(bytes));
    const [{ statusCode }] = await once(unfinished, 'response');
    unfinished.destroy();
    expect(statusCode).toBe(status);
  });

  it('sheds load with 503 while too many alerts wait', async () => {
    const replica = await start();
    const held = Promise.withResolvers();
    replica.proxy.intercept = ({ method, path }) =>
      method === 'POST' && path.includes('/signalprocessings') ? held.promise : undefined;
    const flood = [1, 2, 3].map(() => deliver(replica, Array(4000).fill(alert('Flood'))));
    const shed = await Promise.race(flood);
    expect([shed.status, shed.headers.get('retry-after')]).toEqual([503, '1']);
    held.resolve(undefined);
    expect((await Promise.all(flood)).map(({ status }) => status).sort()).toEqual([200, 200, 503]);
    expect(await signalsNamed('Flood')).toHaveLength(1);
  });
});

describe("other controllers' failures", () => {
  it('arrive by event, one signal for each episode', async () => {
    const env = { REDIS_URL: (await kept(startRedis())).url };
    const replica = await start(env, { events: { sweepEveryMs: 3600_000 } });
    await eventually(() =>
      expect(replica.proxy.requests.some(({ path }) => path.includes('secretmanagerconfigs'))).toBe(true),
    );
    await kept(startApp(source, { kubeconfig: site.plane.kubeconfig, env }));
    await put('flaky', 'retrying');
    await eventually(async () =>
      expect(await signalsFor('flaky')).toMatchObject([{ status: { priorityAssignment: { priority: 'P2' } } }]),
    );
    const [{ spec }] = await signalsFor('flaky');
    expect(spec.signal).toMatchObject({
      labels: { reason: 'Refused' },
      annotations: { message: 'no store' },
      targetResource: { namespace: 'shop' },
    });

    for (const outcome of ['stalled', 'waiting', 'retrying', 'ready']) await put('flaky', outcome);
    // Times of transitions are in whole seconds.
    await eventually(() => expect(Date.now()).toBeGreaterThan(Date.parse(spec.signal.firingTime) + 1000));
    await put('flaky', 'stalled');
    await eventually(async () =>
      expect((await signalsFor('flaky')).map(({ spec }) => spec.signal.severity).sort()).toEqual(['high', 'warning']),
    );
  });

  it('are found with no Redis, although another kind cannot be listed, and waiting is not failing', async () => {
    await kept(startApp(source, { kubeconfig: site.plane.kubeconfig }));
    await Promise.all([put('broken', 'stalled'), put('patient', 'waiting')]);
    const prepare = (proxy) =>
      (proxy.intercept = ({ path }) => (path.includes('unreadables') ? { status: 403, body: 'no' } : undefined));
    const replica = await start({}, { prepare });
    await eventually(() =>
      expect(replica.logs.filter(({ msg }) => msg === 'a sweep failed').length).toBeGreaterThan(1),
    );
    expect([(await signalsFor('broken')).length, (await signalsFor('patient')).length]).toEqual([1, 0]);
  });
});

describe('while Postgres is down', () => {
  it('every replica refuses new alerts past the backlog limit, and takes them once the audit has caught up', async () => {
    const env = { ...databaseSettingsOf(postgres, 'late'), AUDIT_BACKLOG_LIMIT: '3' };
    const leader = await start(env, { events: { sweepEveryMs: 200 } });
    await eventually(() => expect(leader.manager.leading).toBe(true));
    const startsAt = new Date().toISOString();
    const alerts = ['a', 'b', 'c', 'd', 'e'].map((pod) => alert('Backlog', { pod }, { startsAt }));
    const refusal = {
      status: 503,
      body: { message: expect.stringContaining('3 signals (AUDIT_BACKLOG_LIMIT) already wait to be stored') },
    };

    const refused = await deliver(leader, alerts);
    expect(refused).toMatchObject(refusal);
    expect(refused.headers.get('retry-after')).toBe('10');
    const standby = await start({ ...env, POD_NAME: 'standby' });
    await standby.manager.whenSynced();
    expect(await deliver(standby, alerts)).toMatchObject(refusal);
    expect(await signalsNamed('Backlog')).toHaveLength(3);
    expect(await deliver(standby, alerts.slice(0, 3))).toMatchObject({ status: 200, body: { created: 0 } });

    // Nobody would send a controller's failure again once it is over, so that is never refused.
    await kept(startApp(source, { kubeconfig: site.plane.kubeconfig }));
    await put('unaudited', 'stalled');
    await eventually(async () => expect(await signalsFor('unaudited')).toHaveLength(1));

    await postgres.psql('create database late');
    await eventually(async () => expect((await deliver(standby, alerts)).status).toBe(200));
    const rows = `select count(*) from signal_audit_events where event_data->>'signal' = 'Backlog'`;
    await eventually(async () => expect(await postgres.psql(rows, 'late')).toBe(String(5 * nineEvents.length)));
  });
});

describe('removal', () => {
  /** Only the date stands still. Timers keep running, since real servers are involved. */
  function freezeDate(now) {
    const timers = ['Timeout', 'Interval', 'Immediate'].flatMap((name) => [`set${name}`, `clear${name}`]);
    jest.useFakeTimers({ now, doNotFake: [...timers, 'hrtime', 'nextTick', 'performance', 'queueMicrotask'] });
  }

  it('opens no second signal for a report that was waiting in line when the first one went', async () => {
    const replica = await start();
    const name = `sp-${(await deliver(replica, [alert('Queued')])).body.correlation_ids[0]}`;
    await site.finished(name);
    const [reached, held] = [Promise.withResolvers(), Promise.withResolvers()];
    replica.proxy.intercept = ({ method, path }) => {
      if (method !== 'POST' || !path.includes('/signalprocessings')) return undefined;
      reached.resolve(undefined);
      return held.promise;
    };
    const answer = deliver(replica, [...Array(intakeConcurrency).fill(alert('Ahead')), alert('Queued')]);
    await reached.promise;
    const ref = { name, namespace: 'default' };
    await site.client.delete(SignalProcessing, ref);
    await eventually(() => expect(replica.manager.informer(SignalProcessing).get(ref)).toBeUndefined());
    held.resolve(undefined);
    expect([(await answer).body.created, await signalsNamed('Queued')]).toEqual([1, []]);
  });

  it('spares a signal that is still reported, and the audit prevents a second one afterwards', async () => {
    // An hour ahead, so that the API server's own timestamps are never the latest.
    freezeDate(Date.now() + 3_600_000);
    const replica = await start({ ...databaseSettingsOf(postgres), SIGNAL_TTL: '1s' });
    const [lasting, brief] = (await deliver(replica, [alert('Lasting'), alert('Brief')])).body.correlation_ids.map(
      (id) => `sp-${id}`,
    );
    const { uid } = (await site.get(lasting)).metadata;
    const cache = replica.manager.informer(SignalProcessing);
    await eventually(() =>
      expect(cache.list().map(({ metadata }) => metadata.finalizers)).toEqual([undefined, undefined]),
    );
    jest.setSystemTime(Date.now() + 600);
    await deliver(replica, [alert('Lasting')]);
    jest.setSystemTime(Date.now() + 600);
    await site.gone(brief);
    await eventually(() => expect(cache.list()).toHaveLength(1));
    expect((await site.get(lasting)).metadata).toMatchObject({
      uid,
      annotations: { 'kubernaut.ai/last-reported': expect.any(String) },
    });
    expect((await deliver(replica, [alert('Brief')])).body.created).toBe(0);
  });
});
