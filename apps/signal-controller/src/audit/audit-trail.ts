import type { Counter } from '@opentelemetry/api';
import {
  Alarm,
  backoffMs,
  done,
  keyOf,
  messageOf,
  pause,
  wait,
  type ControllerOptions,
  type Logger,
  type Manager,
  type Outcome,
  type Clock,
} from '@trimtab/reconcile-kit';
import { isFinished, SignalProcessing } from '../api/signal-processing.ts';
import { auditEventsOf } from './audit-events.ts';
import { isRefusedValue, type AuditStore } from './audit-store.ts';

/** It is on a signal until the signal is finished and all its events are stored. */
export const auditFinalizer = 'kubernaut.ai/audit';

export const awaitsAudit = ({ metadata }: SignalProcessing): boolean =>
  metadata.finalizers?.includes(auditFinalizer) ?? false;

const entriesOf = ({ status }: SignalProcessing): number => status?.history?.length ?? 0;

interface Account {
  signal: SignalProcessing;
  /** How many entries of its history are known to be stored. */
  stored: number;
}

const signalsPerBatch = 100;
const gatherMs = 200;

/**
 * Brings signals' histories to the store, in batches and never in a reconcile's way. The objects are the buffer:
 * this holds only references to them, so there is nothing here to overflow or to lose.
 */
export class AuditTrail {
  readonly finalizer: NonNullable<ControllerOptions<SignalProcessing>['finalizer']> = {
    name: auditFinalizer,
    isNeeded: (signal) => !isFinished(signal) || (awaitsAudit(signal) && !this.#isStored(signal)),
    cleanUp: (signal) => this.#holdUntilStored(signal),
  };

  readonly #store: AuditStore;
  readonly #clock: Clock;
  readonly #log: Logger;
  readonly #batches: Counter;
  readonly #onReleasable: (signal: SignalProcessing) => void;
  readonly #accounts = new Map<string, Account>();
  readonly #behind = new Set<Account>();
  readonly #alarm = new Alarm();
  #problem: string | undefined;

  /** `onReleasable` hears of each signal that needs its finalizer no more. */
  constructor(manager: Manager, store: AuditStore, onReleasable: (signal: SignalProcessing) => void) {
    const { clock, meter, log } = manager;
    this.#clock = clock;
    this.#store = store;
    this.#log = log;
    this.#onReleasable = onReleasable;
    this.#batches = meter.createCounter('signalprocessing_audit_batches_total', {
      description: 'Batches stored or failed',
    });
    meter
      .createObservableGauge('signalprocessing_audit_pending_signals', {
        description: 'Signals with events that are not stored yet',
      })
      .addCallback((result) => result.observe(this.#behind.size));
    manager.informer(SignalProcessing).onChange(({ type, object }) => {
      if (type === 'deleted' || !awaitsAudit(object)) this.#accounts.delete(object.metadata.uid);
    });
    manager.whileRunning('store audit events', (signal) => this.#storeUntil(signal));
  }

  /** Returns at once. It may be told of one state any number of times. */
  record(signal: SignalProcessing): void {
    if (!awaitsAudit(signal) || this.#isStored(signal)) return;
    const account = this.#accounts.get(signal.metadata.uid) ?? { signal, stored: 0 };
    if (entriesOf(signal) >= entriesOf(account.signal)) account.signal = signal;
    this.#accounts.set(signal.metadata.uid, account);
    this.#behind.add(account);
    this.#alarm.ring();
  }

  #isStored(signal: SignalProcessing): boolean {
    return (this.#accounts.get(signal.metadata.uid)?.stored ?? 0) >= entriesOf(signal);
  }

  #holdUntilStored(signal: SignalProcessing): Outcome {
    this.record(signal);
    if (this.#isStored(signal)) return done();
    return wait('AuditPending', `It is kept until its audit events are stored. ${this.#problem ?? ''}`.trim());
  }

  async #storeUntil(stopping: AbortSignal): Promise<void> {
    stopping.addEventListener('abort', () => this.#alarm.ring());
    let failures = 0;
    while (!stopping.aborted) {
      if (this.#behind.size === 0) await this.#alarm.sleep(60_000, this.#clock);
      await pause(
        failures === 0 ? gatherMs : backoffMs(failures, { firstMs: 250, longestMs: 5000 }),
        stopping,
        this.#clock,
      );
      failures = (await this.#flush()) ? 0 : failures + 1;
    }
    await this.#flush();
    await this.#store.close();
  }

  /** Stores what is behind now. What comes meanwhile is left to gather, or a busy controller would send tiny batches. */
  async #flush(): Promise<boolean> {
    const accounts = [...this.#behind];
    try {
      while (accounts.length > 0) await this.#storeWhatIsTaken(accounts.splice(0, signalsPerBatch));
      return true;
    } catch (error) {
      this.#batches.add(1, { result: 'failed' });
      if (this.#problem === undefined)
        this.#log.error({ cause: messageOf(error) }, 'cannot store audit events, and keeps their signals');
      this.#problem = messageOf(error);
      return false;
    }
  }

  /** A signal that Postgres refuses holds up no other. It keeps its finalizer, and its next run offers it again. */
  async #storeWhatIsTaken(accounts: Account[]): Promise<void> {
    try {
      await this.#storeBatch(accounts);
    } catch (error) {
      if (!isRefusedValue(error)) throw error;
      this.#batches.add(1, { result: 'failed' });
      for (const account of accounts) {
        if (accounts.length > 1) await this.#storeWhatIsTaken([account]);
        else this.#setAside(account, error);
      }
    }
  }

  #setAside(account: Account, error: unknown): void {
    this.#behind.delete(account);
    const fields = { object: keyOf(account.signal.metadata), cause: messageOf(error) };
    this.#log.error(fields, "Postgres refuses a signal's audit events, so the signal is kept");
  }

  async #storeBatch(accounts: Account[]): Promise<void> {
    const batch = accounts.map((account) => ({ account, signal: account.signal }));
    await this.#store.add(batch.flatMap(({ account, signal }) => auditEventsOf(signal, account.stored)));
    this.#batches.add(1, { result: 'stored' });
    if (this.#problem !== undefined) this.#log.info('stores audit events again');
    this.#problem = undefined;
    for (const { account, signal } of batch) {
      account.stored = entriesOf(signal);
      if (entriesOf(account.signal) > account.stored) continue;
      this.#behind.delete(account);
      if (isFinished(account.signal) || account.signal.metadata.deletionTimestamp) this.#onReleasable(account.signal);
    }
  }
}
