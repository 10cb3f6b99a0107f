import type { Counter } from '@opentelemetry/api';
import { SettingsError } from '@trimtab/controller-host';
import { messageOf, pause, type Logger, type Manager, type Clock } from '@trimtab/reconcile-kit';
import type { Settings } from '../settings.ts';
import { PolicyRejected, rejections } from './errors.ts';
import { Policy } from './policy.ts';
import { readSource, type PolicySource } from './source.ts';

type PolicySettings = Pick<Settings, 'POLICY_DIR' | 'POLICY_TIMEOUT_MS'>;

/** Reading is proof against every way to replace a file or a folder. A watch is not, and policies are small. */
const readEveryMs = 1000;
const settleMs = 200;
const retryRejectedMs = 60_000;

/** The policy in force: the last good one in `POLICY_DIR`. */
export class LivePolicy {
  readonly #settings: PolicySettings;
  readonly #clock: Clock;
  readonly #log: Logger;
  readonly #reloads: Counter;
  #current: Policy | undefined;
  /** The hash of what the folder held when it was last taken up. */
  #accepted: string | undefined;
  #rejected: { hash: string | undefined; at: number; error: PolicyRejected } | undefined;

  constructor(manager: Manager, settings: PolicySettings) {
    const { clock, meter, log } = manager;
    this.#clock = clock;
    this.#settings = settings;
    this.#log = log;
    this.#reloads = meter.createCounter('signalprocessing_policy_reloads_total', {
      description: 'Changes of the policy, by result',
    });
    meter
      .createObservableGauge('signalprocessing_policy_rejected', {
        description: '1 while the policy on disk is not the one in force',
      })
      .addCallback((result) => {
        for (const reason of rejections) result.observe(Number(this.#rejected?.error.reason === reason), { reason });
      });
    manager.beforeStart(() => this.#loadFirst());
    manager.whileRunning('reload the policy', (signal) => this.#reloadUntil(signal));
  }

  /** Ask it at once, and keep it for no later question: a replaced policy answers only what it has been asked. */
  get current(): Policy {
    if (!this.#current) throw new Error('no policy has been loaded yet');
    return this.#current;
  }

  async #loadFirst(): Promise<void> {
    const { POLICY_DIR: folder, POLICY_TIMEOUT_MS: timeoutMs } = this.#settings;
    try {
      const source = folder === undefined ? undefined : await readSource(folder);
      if (source?.files.length === 0)
        this.#log.warn({ folder }, 'there is no .rego file yet, so the default policy applies');
      this.#takeUp(
        await (source?.files.length ? Policy.load(source, timeoutMs) : Policy.loadDefault(timeoutMs)),
        source,
      );
    } catch (error) {
      throw error instanceof PolicyRejected ? new SettingsError(`Bad setting. POLICY_DIR: ${error.message}`) : error;
    }
  }

  async #reloadUntil(signal: AbortSignal): Promise<void> {
    const { POLICY_DIR: folder } = this.#settings;
    while (!signal.aborted) {
      if (folder !== undefined) await this.#reload(folder);
      await pause(readEveryMs, signal, this.#clock);
    }
    await this.current.close();
  }

  async #reload(folder: string): Promise<void> {
    let source: PolicySource | undefined;
    try {
      source = await readSource(folder);
      if (source.hash === this.#accepted) this.#rejected = undefined;
      if (source.hash === this.#accepted || this.#wasJustRejected(source)) return;
      // Half a file, or half a set of files, may well compile.
      await pause(settleMs);
      if ((await readSource(folder)).hash !== source.hash) return;
      this.#takeUp(await Policy.load(source, this.#settings.POLICY_TIMEOUT_MS), source);
      this.#reloads.add(1, { result: 'loaded' });
    } catch (error) {
      this.#reject(
        error instanceof PolicyRejected ? error : new PolicyRejected('compile_error', messageOf(error)),
        source,
      );
    }
  }

  /** It gets another chance later, since the cause may have been a full disk or a starved machine. */
  #wasJustRejected({ hash }: PolicySource): boolean {
    return this.#rejected?.hash === hash && this.#clock.now() - this.#rejected.at < retryRejectedMs;
  }

  #takeUp(policy: Policy, source: PolicySource | undefined): void {
    void this.#current?.close();
    this.#current = policy;
    this.#accepted = source?.hash;
    this.#rejected = undefined;
    this.#log.info({ policyHash: policy.hash }, 'loaded a policy');
  }

  #reject(error: PolicyRejected, source: PolicySource | undefined): void {
    const isNews = this.#rejected === undefined || this.#rejected.hash !== source?.hash;
    this.#rejected = { hash: source?.hash, at: this.#clock.now(), error };
    if (!isNews) return;
    this.#reloads.add(1, { result: error.reason });
    const fields = { reason: error.reason, cause: error.message, policyHash: this.current.hash };
    this.#log.error(fields, 'rejected a policy, and keeps the last good one');
  }
}
