import { hash } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, jest } from '@jest/globals';
import { findCondition, kinds, Manager } from '@trimtab/reconcile-kit';
import { conditionViolations } from '@trimtab/reconcile-kit/testing';
import {
  apiUrlOf,
  callApi,
  codeBlocks,
  databaseSettingsOf,
  eventually,
  runShellExamples,
  startPostgres,
  tempFolder,
  type Postgres,
} from '@trimtab/testbed';
import { parse } from 'yaml';
import { SignalProcessing } from '../src/api/signal-processing.ts';
import { AuditStore } from '../src/audit/audit-store.ts';
import { alwaysPriority, policyWith, swapMount } from './support/policies.ts';
import { nineEvents, production, startSite, type Site } from './support/site.ts';

const folder = tempFolder('processing');
const shop = { kind: 'Namespace', name: 'shop' };
let site: Site;
let postgres: Postgres;

beforeAll(async () => {
  [site, postgres] = await Promise.all([startSite(), startPostgres()]);
  await postgres.psql('create database signals');
  await site.namespace('shop', { ...production, 'kubernaut.ai/team': 'web', 'kubernaut.ai/business-unit': 'retail' });
});
afterEach(async () => {
  await site.stopReplicas();
  await site.removeAll(SignalProcessing);
});
afterAll(async () => {
  await Promise.all([site.stop(), postgres.stop()]);
  folder.remove();
});

const start = (env = {}, options = {}) => site.start({ ...databaseSettingsOf(postgres, 'signals'), ...env }, options);
const reasons = ({ conditions }) =>
  Object.fromEntries(conditions.map(({ type, status, reason }) => [type, `${status} ${reason}`]));
const released = (name) => eventually(async () => expect((await site.get(name)).metadata.finalizers).toBeUndefined());

async function audited(name, column = 'event_type') {
  const rows = await postgres.psql(
    `select ${column} from signal_audit_events where resource_id = '${name}' order by sequence`,
    'signals',
  );
  return rows.split('\n').filter(Boolean);
}

async function eventReasons(name) {
  const events = await site.client.list(kinds.Event, {
    namespace: 'default',
    fieldSelector: `involvedObject.name=${name}`,
  });
  return events.map(({ reason }) => reason).sort();
}

describe('phases', () => {
  it('are each written once, with their conditions, events and metrics', async () => {
    const replica = await start();
    const status = await site.process('plain', shop, { name: 'PredictedOOMKill' });
    await released('plain');
    await replica.idle();

    const written = replica.proxy.requests
      .filter(({ path }) => path.includes('/plain/status'))
      .map(({ body }) => JSON.parse(body).status.phase);
    expect(written).toEqual(['Pending', 'Enriching', 'Classifying', 'Categorizing', 'Completed']);
    expect(status).toMatchObject({
      observedGeneration: 1,
      completionTime: expect.any(String),
      priorityAssignment: { priority: 'P0', source: 'rego-policy', policyName: 'production-critical' },
      signalClassification: { signalMode: 'proactive', signalName: 'OOMKilled', sourceSignalName: 'PredictedOOMKill' },
      businessClassification: { businessUnit: 'retail', criticality: 'High', slaRequirement: 'Gold' },
    });
    expect(reasons(status)).toEqual({
      EnrichmentComplete: 'True EnrichmentSucceeded',
      ClassificationComplete: 'True ClassificationSucceeded',
      CategorizationComplete: 'True CategorizationSucceeded',
      ProcessingComplete: 'True ProcessingSucceeded',
      Ready: 'True Ready',
    });
    expect(conditionViolations(await site.get('plain'))).toEqual([]);
    expect(await eventReasons('plain')).toEqual([
      'PhaseTransition',
      'PhaseTransition',
      'SignalEnriched',
      'SignalProcessed',
    ]);
    expect(await audited('plain')).toEqual(nineEvents);
    expect(await replica.metric('signalprocessing_processing_total', { result: 'success' })).toBe(5);
  });

  it('are not taken again by a run whose write comes second', async () => {
    const replica = await start();
    const theirs = { environment: 'Staging', source: 'another replica', classifiedAt: '2026-01-01T00:00:00Z' };
    replica.proxy.intercept = async ({ path, body }) => {
      if (!path.includes('/raced/status') || JSON.parse(body).status.phase !== 'Categorizing') return undefined;
      replica.proxy.intercept = undefined;
      const signal = JSON.parse(body);
      await site.client.replace(
        SignalProcessing,
        { ...signal, status: { ...signal.status, environmentClassification: theirs } },
        'status',
      );
      return undefined;
    };
    expect(await site.process('raced', shop)).toMatchObject({
      environmentClassification: theirs,
      businessClassification: { criticality: 'Medium' },
    });
    await released('raced');
    expect(await audited('raced')).toEqual(nineEvents);
    expect(await audited('raced', `event_data->>'environment'`)).toEqual(['Staging', 'Staging']);
  });

  it('are not taken by a write that was refused, so none loses its events', async () => {
    const replica = await start();
    const toRefuse = new Set(['Classifying', 'Completed']);
    replica.proxy.intercept = ({ path, body }) =>
      path.includes('/refused/status') && toRefuse.delete(JSON.parse(body).status.phase)
        ? { status: 403, body: 'not now' }
        : undefined;
    expect(reasons(await site.process('refused', shop)).Ready).toBe('True Ready');
    await released('refused');
    await replica.idle();
    expect(await eventReasons('refused')).toEqual(expect.arrayContaining(['SignalEnriched', 'SignalProcessed']));
    expect(await replica.metric('signalprocessing_processing_total', { phase: 'completed' })).toBe(1);
    expect([toRefuse.size, await audited('refused')]).toEqual([0, nineEvents]);
  });

  it('wait out a target that cannot be read, and audit each error', async () => {
    const replica = await start();
    let refusals = 2;
    replica.proxy.intercept = ({ path }) =>
      path.endsWith('/namespaces/shop') && refusals-- > 0 ? { status: 503, body: 'away' } : undefined;
    const status = await site.process('patient', shop);
    expect([status.phase, status.failureInfo]).toEqual(['Completed', undefined]);
    const counts = replica.proxy.requests
      .filter(({ path }) => path.includes('/patient/status'))
      .map(({ body }) => JSON.parse(body).status.failureInfo?.consecutiveFailures);
    expect(counts.filter(Boolean)).toEqual([1, 2]);
    expect(await replica.metric('signalprocessing_enrichment_errors_total', { error_type: 'api_error' })).toBe(2);
    await eventually(async () => expect(await eventReasons('patient')).toContain('EnrichmentFailed'));
    await released('patient');
    expect(await audited('patient')).toEqual(
      nineEvents.toSpliced(2, 0, ...Array(2).fill('signalprocessing.error.occurred')),
    );
  });

  it('end in Failed at the twentieth error', async () => {
    const created = await site.create('hopeless', shop);
    const history = Array(19).fill({ time: '2030-01-01T00:00:00Z', phase: 'Enriching', error: 'no' });
    await site.client.replace(SignalProcessing, { ...created, status: { phase: 'Enriching', history } }, 'status');
    await start(
      {},
      {
        prepare: (proxy) =>
          (proxy.intercept = ({ path }) =>
            path.endsWith('/namespaces/shop') ? { status: 403, body: 'no right' } : undefined),
      },
    );
    const status = await site.finished('hopeless');
    expect(status.failureInfo.error).toMatch(/Gave up after 20 errors: .*no right/);
    expect(reasons(status)).toMatchObject({
      EnrichmentComplete: 'False EnrichmentFailed',
      ProcessingComplete: 'False ProcessingFailed',
    });
  });

  it("end in Failed at a deadline or a policy's error, which is audited", async () => {
    folder.write({
      'strict/policy.rego': policyWith({
        severity: 'severity := input.signal.severity',
        priority: 'priority := {"priority": "P1"} if input.signal.name != "Odd"',
      }),
    });
    await start({ POLICY_DIR: join(folder.path, 'strict') });
    const [late, severity, priority] = await Promise.all([
      site.process('late', shop, {}, { timesOutAt: '2020-01-01T00:00:00Z' }),
      site.process('bad-severity', shop, { severity: 'loud', targetType: 'aws' }),
      site.process('bad-priority', shop, { name: 'Odd' }),
    ]);
    expect(reasons(late)).toMatchObject({ ProcessingComplete: 'False TimedOut', Ready: 'False NotReady' });
    expect(reasons(severity)).toMatchObject({
      ClassificationComplete: 'False RegoEvaluationError',
      ProcessingComplete: 'False ProcessingFailed',
    });
    expect(reasons(priority)).toMatchObject({ ClassificationComplete: 'False ClassificationFailed' });
    expect([priority.phase, priority.completionTime]).toEqual(['Failed', undefined]);
    await eventually(async () => {
      expect(await eventReasons('late')).toContain('ProcessingTimedOut');
      expect(await eventReasons('bad-severity')).toEqual(
        expect.arrayContaining(['PolicyEvaluationFailed', 'UnsupportedTargetType']),
      );
    });
    await released('bad-priority');
    expect(
      (
        await audited('bad-priority', `event_action, event_outcome, event_data->>'error', event_data->>'to_phase'`)
      ).slice(4),
    ).toEqual([
      'error|failure|The rule priority is undefined for this signal: give it a default|',
      'phase_transition|failure||Failed',
    ]);
  });

  it('carry the cluster and its class, and report a missing target and a field without effect', async () => {
    folder.write({ 'fleet/policy.rego': policyWith({ cluster: 'cluster := "edge"' }) });
    const replica = await start({ POLICY_DIR: join(folder.path, 'fleet') });
    const target = { kind: 'Pod', name: 'gone', namespace: 'shop' };
    const status = await site.process('far', target, { clusterID: 'east' }, { enrichmentConfig: { timeout: '5s' } });
    expect(status).toMatchObject({
      kubernetesContext: { clusterID: 'east' },
      environmentClassification: { environment: 'Test', source: 'default' },
      signalClassification: { clusterClassification: 'edge' },
      businessClassification: { businessUnit: 'retail', criticality: 'Low', slaRequirement: 'Bronze' },
    });
    expect(findCondition({ status }, 'EnrichmentComplete').message).toContain('spec.enrichmentConfig has no effect');
    expect(await replica.metric('signalprocessing_enrichment_errors_total', { error_type: 'not_found' })).toBe(1);
    await released('far');
    expect(await audited('far', 'cluster_id')).toEqual(Array(9).fill('east'));
    await eventually(async () => expect(await eventReasons('far')).toContain('EnrichmentDegraded'));
  });

  it("have time to wait behind every other run's runaway policy", async () => {
    const control = jest.spyOn(Manager.prototype, 'control');
    await start({ POLICY_TIMEOUT_MS: '60000' });
    const [[{ timeoutMs, concurrency }]] = control.mock.calls;
    control.mockRestore();
    expect(timeoutMs).toBeGreaterThan(concurrency * 60_000);
  });

  it('use a reloaded policy for new signals only, and mappings from a file', async () => {
    const POLICY_DIR = join(folder.path, 'mount');
    swapMount(POLICY_DIR, alwaysPriority('P1'));
    folder.write({ 'mappings.yaml': '\uFEFFproactive_signal_mappings:\r\n  Soon: Now\r\n' });
    const replica = await start({ POLICY_DIR, SIGNAL_MAPPINGS_FILE: join(folder.path, 'mappings.yaml') });
    const before = await site.process('before', shop, { name: 'Soon' });
    expect(before.signalClassification).toMatchObject({
      signalName: 'Now',
      policyHash: hash('sha256', alwaysPriority('P1')),
    });
    swapMount(POLICY_DIR, alwaysPriority('P2'));
    await eventually(async () => expect(await replica.metric('signalprocessing_policy_reloads_total')).toBe(1));
    expect(await site.process('after', shop)).toMatchObject({
      priorityAssignment: { priority: 'P2' },
      signalClassification: { policyHash: hash('sha256', alwaysPriority('P2')) },
    });
    expect((await site.get('before')).status).toEqual(before);
  });
});

describe('the kind', () => {
  it('has an immutable spec, and can be selected by its correlation id', async () => {
    await site.create('fixed', shop);
    const change = site.client.patch(
      SignalProcessing,
      { name: 'fixed', namespace: 'default' },
      { spec: { signal: { severity: 'info' } } },
    );
    await expect(change).rejects.toThrow('spec is immutable');
    await expect(site.create('nameless', shop, {}, { remediationRequestRef: { name: '' } })).rejects.toThrow(
      'remediationRequestRef.name',
    );
    expect(
      await site.plane.kubectl([
        'get',
        'sp',
        '-o',
        'name',
        '--field-selector',
        'spec.remediationRequestRef.name=fixed',
      ]),
    ).toBe('signalprocessing.kubernaut.ai/fixed');
  });

  it('runs the examples of the docs', async () => {
    const API = apiUrlOf(await start({ SERVER_PORT: '0', WEBHOOK_TOKEN: 'docs' }));
    const blocks = codeBlocks('docs/signals/signal-processing.md');
    const run = (headings) =>
      runShellExamples(
        blocks.filter(({ heading }) => headings.includes(heading)),
        { env: { API, TOKEN: 'docs', KUBECONFIG: site.plane.kubeconfig } },
      );
    const [, ...examples] = [...(await run(['Example'])), ...(await run(['Take alerts from Alertmanager']))];
    await eventually(async () => expect(await audited('sp-cart-down')).toHaveLength(9));
    examples.push(...(await run(['Audit'])));
    expect(examples).toHaveLength(blocks.filter(({ language }) => language === 'sh').length - 1);
    expect(examples.map(({ printed }) => parse(printed))).toMatchObject(examples.map(({ shown }) => parse(shown)));
  });
});

describe('the audit', () => {
  const open = (isOpen) =>
    postgres.psql(`alter database signals allow_connections ${isOpen};
      select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = 'signals'`);

  it('is stored in batches, whatever text a signal holds', async () => {
    const names = Array.from({ length: 40 }, (_, index) => `batch-${index}`);
    await Promise.all(names.map((name) => site.create(name, shop, { severity: `\0'); --\\u0000` })));
    // The outage gathers them, however slow the machine is.
    await open(false);
    const replica = await start();
    for (const name of names) await site.finished(name);
    await open(true);
    for (const name of names) await released(name);
    expect(
      await postgres.psql(`select count(*) from signal_audit_events where resource_id like 'batch-%'`, 'signals'),
    ).toBe('360');
    expect(await replica.metric('signalprocessing_audit_batches_total', { result: 'stored' })).toBeLessThan(5);
    expect(await audited('batch-0', `event_data->>'external_severity'`)).toEqual([`\uFFFD'); --\\u0000`]);
  });

  it('is not held up by one signal that Postgres refuses, which is kept', async () => {
    const created = await site.create('ancient', shop);
    const history = [{ time: '0000-01-01T00:00:00Z', phase: 'Pending' }];
    await site.client.replace(SignalProcessing, { ...created, status: { phase: 'Pending', history } }, 'status');
    const replica = await start();
    await Promise.all([site.finished('ancient'), site.process('beside', shop)]);
    await released('beside');
    expect(await audited('beside')).toEqual(nineEvents);
    await eventually(() =>
      expect(replica.logs).toContainEqual(
        expect.objectContaining({ object: 'default/ancient', cause: expect.stringContaining('out of range') }),
      ),
    );
    const { metadata } = await site.get('ancient');
    expect(metadata.finalizers).toEqual(['kubernaut.ai/audit']);
  });

  it('is sent each event once, and nothing after a restart', async () => {
    const add = jest.spyOn(AuditStore.prototype, 'add');
    await start();
    await site.process('quiet', shop);
    await released('quiet');
    await site.stopReplicas();
    const restarted = await start();
    await eventually(() => expect(restarted.manager.leading).toBe(true));
    await restarted.idle();
    await restarted.stop();
    expect(add.mock.calls.flat(2).filter(({ resource_id }) => resource_id === 'quiet')).toHaveLength(9);
    add.mockRestore();
  });

  it('is flushed at shutdown', async () => {
    const replica = await start();
    await replica.idle();
    const stopped = new Promise((resolve) => {
      replica.proxy.afterWrite = ({ body }) => body.includes('"phase":"Completed"') && resolve(replica.stop());
    });
    await site.create('last', shop);
    await stopped;
    expect(await audited('last')).toEqual(nineEvents);
  });

  it('can be queried page by page, with a token of its own', async () => {
    const replica = await start({ SERVER_PORT: '0', WEBHOOK_TOKEN: 'sender', AUDIT_TOKEN: 'auditor' });
    await site.process('queried', shop, {}, { remediationRequestRef: { name: `a'b c` } });
    await released('queried');
    const query = (text, token = 'auditor') => callApi(replica, `GET /api/v1/audit/events?${text}`, { token });
    const { body } = await query(`correlation_id=a'b%20c&limit=2&offset=7`);
    expect(body.events.map(({ event_type }) => event_type)).toEqual(nineEvents.slice(7));
    expect(body.events[1]).toMatchObject({
      ...{
        version: '1.0',
        event_category: 'signalprocessing',
        event_action: 'processed',
        actor_id: 'signalprocessing-controller',
      },
      ...{
        resource_type: 'SignalProcessing',
        resource_id: 'queried',
        namespace: 'default',
        duration_ms: expect.any(Number),
      },
      event_data: {
        phase: 'Completed',
        signal: 'Down',
        environment_source: 'namespace-labels',
        priority_source: 'rego-policy',
      },
    });
    expect((await query('correlation_id=%00')).body).toEqual({ events: [], count: 0 });
    const refused = await Promise.all([
      query('correlation_id=a', 'sender'),
      query(''),
      query('correlation_id=a&limit=1001'),
    ]);
    expect(refused.map(({ status }) => status)).toEqual([401, 400, 400]);
  });

  it('loses nothing to an outage and a crash, and holds up only removal', async () => {
    const first = await start({ SIGNAL_TTL: '1s' });
    await site.create('earlier', shop);
    await site.gone('earlier');
    await open(false);
    for (const name of ['expiring', 'deleted']) expect((await site.process(name, shop)).phase).toBe('Completed');
    await site.client.delete(SignalProcessing, { name: 'deleted', namespace: 'default' });
    await eventually(async () => expect(reasons((await site.get('deleted')).status).Ready).toBe('False AuditPending'));
    expect(await first.metric('signalprocessing_audit_pending_signals')).toBeGreaterThanOrEqual(2);
    await first.crash();
    await site.releaseLeases();

    const second = await start({ SIGNAL_TTL: '1s' });
    expect((await site.process('later', shop)).phase).toBe('Completed');
    await eventually(async () =>
      expect(await second.metric('signalprocessing_audit_batches_total', { result: 'failed' })).toBeGreaterThan(2),
    );
    expect((await site.get('expiring')).metadata.deletionTimestamp).toBeUndefined();
    await open(true);
    for (const name of ['earlier', 'expiring', 'deleted', 'later']) {
      await site.gone(name);
      expect(await audited(name)).toEqual(nineEvents);
    }
  });

  it('answers 503 while it is away, and holds no signal back once it is switched off', async () => {
    const replica = await start({ DB_NAME: 'absent', SERVER_PORT: '0', AUDIT_TOKEN: 'auditor' });
    const { status } = await callApi(replica, 'GET /api/v1/audit/events?correlation_id=a', { token: 'auditor' });
    expect(status).toBe(503);
    await site.process('stranded', shop);
    await site.stopReplicas();
    expect((await site.get('stranded')).metadata.finalizers).toEqual(['kubernaut.ai/audit']);
    await site.start();
    await released('stranded');
  });
});
