import { deepStrictEqual, ok } from 'node:assert';
import { collectionPath, kinds, type KubeClient } from '@trimtab/reconcile-kit';
import {
  databaseSettingsOf,
  eventually,
  startBuiltApp,
  startPostgres,
  sumMetric,
  type RunningBundle,
} from '@trimtab/testbed';
import { inPool, interleave, secondsOf, type BenchOptions, type Report } from '@trimtab/testbed/bench';
import { SignalProcessing } from '../src/api/signal-processing.ts';
import { intakeConcurrency } from '../src/intake/intake.ts';
import { concurrency } from '../src/processing/controller.ts';
import { onStage, type Stage } from './stage.ts';

/** What the controller wrote in its last run, for the bare loop to write too. */
interface Writes {
  /** One signal, after each write to it. */
  versions: SignalProcessing[];
  /** In all. A storm may drop some. */
  events: number;
}

const namespace = 'default';
const alertsPerDelivery = 100;
const token = 'bench';

async function countEvents(client: KubeClient): Promise<number> {
  const path = `${collectionPath(kinds.Event, namespace)}?limit=1`;
  const { items, metadata } = await client.json<{ items: unknown[]; metadata: { remainingItemCount?: number } }>({
    method: 'GET',
    path,
  });
  return items.length + (metadata.remainingItemCount ?? 0);
}

async function deliver(app: RunningBundle, alerts: object[]): Promise<void> {
  const address = String(app.logs.find(({ msg }) => msg === 'serving the API')?.address);
  const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: JSON.stringify({ alerts }) };
  const response = await fetch(`${address}/api/v1/signals/alertmanager`, request);
  ok(response.ok, await response.text());
}

async function untilProcessed(app: RunningBundle, signals: number): Promise<void> {
  const check = async (): Promise<void> => {
    const { text } = await app.get('/metrics');
    const busy = ['signalprocessing_audit_pending_signals', 'workqueue_depth', 'controller_runtime_active_workers'];
    const finished = sumMetric(text, 'signalprocessing_processing_total', { phase: 'completed' });
    deepStrictEqual([finished, ...busy.map((name) => sumMetric(text, name))], [signals, 0, 0, 0]);
  };
  await eventually(check, { intervalMs: 200, timeoutMs: 900_000 });
}

async function recordOneSignal(app: RunningBundle, { client, alerts: [alert] }: Stage): Promise<SignalProcessing[]> {
  const versions: SignalProcessing[] = [];
  const recorded = new AbortController();
  const resourceVersion = await client.listPages(SignalProcessing, { namespace }, () => undefined);
  await deliver(app, [{ ...alert, startsAt: '2100-01-01T00:00:00Z' }]);
  await untilProcessed(app, 1);
  await client
    .with({ signal: recorded.signal })
    .watch(SignalProcessing, { namespace, resourceVersion }, ({ object }) => {
      versions.push(object);
      if (!object.metadata.finalizers) recorded.abort();
    })
    .catch((error: unknown) => ok(recorded.signal.aborted, String(error)));
  return versions;
}

async function stormOnController(stage: Stage): Promise<Writes & { seconds: number }> {
  const { client, kubeconfig, alerts } = stage;
  const postgres = await startPostgres();
  const app = await startBuiltApp('signal-controller', {
    KUBECONFIG: kubeconfig,
    POD_NAMESPACE: namespace,
    WEBHOOK_TOKEN: token,
    ...databaseSettingsOf(postgres),
  });
  try {
    const versions = await recordOneSignal(app, stage);
    const earlierEvents = await countEvents(client);
    const seconds = await secondsOf(async () => {
      // Each delivery comes twice, as from two replicas of Alertmanager.
      await inPool((2 * alerts.length) / alertsPerDelivery, 4, (index) => {
        const start = Math.floor(index / 2) * alertsPerDelivery;
        return deliver(app, alerts.slice(start, start + alertsPerDelivery));
      });
      await untilProcessed(app, alerts.length + 1);
    });
    const events = (await countEvents(client)) - earlierEvents;

    const signals = await client.list(SignalProcessing);
    const whole = signals.filter(
      ({ metadata, status }) =>
        !metadata.finalizers && status?.kubernetesContext?.ownerChain?.length === 2 && status.phase === 'Completed',
    );
    const audited = await postgres.psql(
      'select count(*) from (select from signal_audit_events group by correlation_id having count(*) = 9) whole',
    );
    deepStrictEqual(
      [signals.length, whole.length, Number(audited)],
      Array(3).fill(alerts.length + 1),
      'signals were lost or doubled',
    );
    return { seconds, versions, events };
  } finally {
    await app.stop();
    await postgres.stop();
  }
}

function stormOnBareLoop({ client, alerts }: Stage, { versions, events }: Writes): Promise<number> {
  const [first, ...later] = versions;
  ok(first);
  let eventsWritten = 0;
  return secondsOf(() =>
    inPool(alerts.length, concurrency + intakeConcurrency, async (index) => {
      const name = `bare-${index}`;
      let signal = await client.create(SignalProcessing, {
        metadata: { name, namespace, finalizers: first.metadata.finalizers },
        spec: first.spec,
      });
      for (const { status } of later.slice(0, -1)) {
        signal = await client.replace(
          SignalProcessing,
          { ...signal, metadata: { ...signal.metadata, managedFields: undefined }, status },
          'status',
        );
      }
      await client.patch(SignalProcessing, signal.metadata, {
        metadata: { resourceVersion: signal.metadata.resourceVersion, finalizers: [] },
      });
      while (eventsWritten < (events * (index + 1)) / alerts.length) {
        eventsWritten += 1;
        const now = new Date().toISOString();
        await client.create(kinds.Event, {
          metadata: { name: '', generateName: `${name}-`, namespace },
          involvedObject: {
            apiVersion: signal.apiVersion,
            kind: signal.kind,
            name,
            namespace,
            uid: signal.metadata.uid,
          },
          ...{
            type: 'Normal',
            reason: 'PhaseTransition',
            message: 'From Pending to Enriching',
            source: { component: 'bench' },
          },
          ...{ count: 1, firstTimestamp: now, lastTimestamp: now },
        });
      }
    }),
  );
}

export async function benchStorm(report: Report, { small, runs }: BenchOptions): Promise<void> {
  const count = small ? 200 : 2000;
  let writes: Writes = { versions: [], events: 0 };
  const writesPerAlert: number[] = [];

  const { ours, bare } = await interleave(
    {
      async ours() {
        const { seconds, ...written } = await onStage(count, (stage) => stormOnController(stage));
        writes = written;
        writesPerAlert.push(written.versions.length + written.events / count);
        return count / seconds;
      },
      bare: async () => count / (await onStage(count, (stage) => stormOnBareLoop(stage, writes))),
    },
    runs,
  );
  report.ratio(`A storm of ${count} alerts, none lost or doubled, beside a bare loop`, 'alerts/s', ours, bare, {
    atLeast: 0.7,
  });
  report.value('API writes for each alert, on both sides', 'writes', writesPerAlert);
}
