// The test kit's replicas, fleets and fault harness, for an app of the controller host in place of a bare manager.
import { assemble, type ControllerApp, type Environment } from '@trimtab/controller-host';
import type { EventBusOptions } from '@trimtab/event-bus';
import * as testKit from '@trimtab/test-kit';

interface AppSetting {
  /** The app's whole environment. `POD_NAMESPACE` defaults to `default`, and `SERVER_PORT` to `off`. */
  env?: Environment | undefined;
  events?: Omit<EventBusOptions, 'redisUrl'> | undefined;
}

export type AppOptions = AppSetting & Omit<testKit.ReplicaOptions, 'namespace' | 'scaling'>;
export type RunningApp = testKit.Replica;

type AppScenario = AppSetting & { app: ControllerApp } & Omit<testKit.Scenario, 'createManager' | 'namespace'>;

function managerOf(app: ControllerApp, { env, events }: AppSetting): testKit.CreateManager {
  return ({ kubeconfig, namespace, replica, scaling, ...manager }, metrics) => {
    const environment = {
      ...{ HOST: '127.0.0.1', SERVER_PORT: 'off', ...env },
      ...{ KUBECONFIG: kubeconfig, POD_NAMESPACE: namespace, POD_NAME: replica },
      ...(scaling && { SCALING: app.leaderOnly ? 'leader' : scaling }),
    };
    return assemble(app, environment, { manager, events, scrape: () => metrics.scrape() });
  };
}

export function startApp(app: ControllerApp, options: AppOptions): Promise<RunningApp> {
  const { POD_NAMESPACE: namespace, POD_NAME: replica } = options.env ?? {};
  return testKit.startReplica(managerOf(app, options), { namespace, replica, ...options });
}

export class Fleet extends testKit.Fleet {
  /** `options` is asked for each new replica. */
  constructor(app: ControllerApp, options: () => AppOptions) {
    super((membership) => startApp(app, { ...options(), ...membership }));
  }
}

export class FaultHarness extends testKit.FaultHarness {
  constructor(scenario: AppScenario, convergeMs?: number) {
    const createManager = managerOf(scenario.app, scenario);
    super({ ...scenario, createManager, namespace: scenario.env?.POD_NAMESPACE }, convergeMs);
  }
}
