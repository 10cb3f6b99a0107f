import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import type { ControllerApp } from '@trimtab/controller-host';
import { kinds } from '@trimtab/reconcile-kit';
import { eventually, startApp, type RunningApp } from '@trimtab/testbed';
import { app } from '../../src/app.ts';
import { operatorEnv, startFleet, type Fleet } from './fleet.ts';

type StartOptions = Partial<Parameters<typeof startApp>[1]> & { version?: ControllerApp };

/**
 * Gives a test file one API server. Each test starts the operators that it needs, and leaves no operator and no
 * object of our kinds behind, so no test depends on another. Namespaces do stay, so each test has project names of its own.
 */
export function useOperators(options: Parameters<typeof startFleet>[0] = { controllerManager: false }) {
  const fleet = {} as Fleet;
  const started: RunningApp[] = [];
  const stopAll = () => Promise.all(started.splice(0).map((operator) => operator.stop()));

  beforeAll(async () => void Object.assign(fleet, await startFleet(options)));
  afterAll(() => fleet.stop());
  afterEach(async () => {
    await stopAll();
    await fleet.forgetAll();
  });

  async function start(env = {}, { version = app as ControllerApp, ...rest }: StartOptions = {}) {
    const { kubeconfig } = fleet.plane;
    const operator = await startApp(version, { kubeconfig, env: { ...operatorEnv, ...env }, ...rest });
    started.push(operator);
    return operator;
  }

  /** Resolves once the operator has run each of these instances, and has nothing left to do. */
  async function settled(operator: RunningApp, ...names: string[]) {
    const hasRun = (object: string) => operator.logs.some((line) => line.object === object && 'reason' in line);
    await eventually(() => expect(names.filter(hasRun)).toEqual(names));
    await operator.idle();
  }

  /** The Leases by which an instance holds names. */
  async function reservationsOf(name: string) {
    const leases = await fleet.client.list(kinds.Lease, { namespace: 'default' });
    return leases.filter(({ spec }) => spec?.holderIdentity === name);
  }

  return { fleet, start, stopAll, settled, reservationsOf };
}
