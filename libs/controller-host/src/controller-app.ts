import { EventBus, type EventBusOptions } from '@trimtab/event-bus';
import { Manager, messageOf, type ManagerOptions } from '@trimtab/reconcile-kit';
import type { z } from 'zod';
import { proxySettings, type ProxySettings } from './outbound-proxy.ts';
import { hostSettings, readSettings, SettingsError, type Environment, type HostSettings } from './settings.ts';

export interface AppContext<Settings> {
  /** It also has the app's client, log, meter, tracer, namespace and replica name. */
  manager: Manager;
  events: EventBus;
  settings: Settings & HostSettings & ProxySettings;
  /** What `/metrics` shows. */
  scrape: () => Promise<string>;
}

/** All that an app says about itself. The host runs it as a process, and the testbed runs it under faults. */
export interface ControllerApp<Settings = unknown> {
  name: string;
  /** Its own environment variables, beside those that every app reads. */
  settings: z.ZodType<Settings>;
  /** Refuses `SCALING=shard`. */
  leaderOnly?: boolean;
  /** Registers controllers, subscriptions and tasks. Nothing has started yet. */
  setUp(context: AppContext<Settings>): void;
}

/** What the environment does not decide. */
export interface Surroundings {
  manager: Pick<ManagerOptions, 'log' | 'meter' | 'tracer' | 'lease' | 'drainMs' | 'clock'>;
  events?: Omit<EventBusOptions, 'redisUrl'>;
  scrape: AppContext<unknown>['scrape'];
}

function createManager(name: string, settings: HostSettings, options: Surroundings['manager']): Manager {
  const { KUBECONFIG: kubeconfig, POD_NAMESPACE: namespace, POD_NAME: replica, SCALING: scaling } = settings;
  try {
    return new Manager({ ...options, name, kubeconfig, namespace, replica, scaling });
  } catch (error) {
    throw new SettingsError(`Bad setting. KUBECONFIG: ${messageOf(error)}`, { cause: error });
  }
}

function redisUrlOf({ REDIS_URL, REDIS_PASSWORD }: HostSettings): string | undefined {
  if (REDIS_URL === undefined || REDIS_PASSWORD === undefined) return REDIS_URL;
  const url = new URL(REDIS_URL);
  url.password = encodeURIComponent(REDIS_PASSWORD);
  return url.href;
}

function sentinelOf(settings: HostSettings): EventBusOptions['sentinel'] {
  const { REDIS_SENTINEL_MASTER: master, REDIS_SENTINEL_ADDRESSES: addresses } = settings;
  if (master !== undefined && settings.REDIS_URL === undefined) {
    throw new SettingsError('Bad setting. REDIS_SENTINEL_MASTER: needs the address of a Sentinel in REDIS_URL');
  }
  if (master === undefined && addresses !== undefined) {
    throw new SettingsError('Bad setting. REDIS_SENTINEL_ADDRESSES: needs REDIS_SENTINEL_MASTER');
  }
  if (master === undefined) return undefined;
  return { master, addresses, username: settings.REDIS_SENTINEL_USERNAME, password: settings.REDIS_SENTINEL_PASSWORD };
}

/** Builds one replica of an app, to be prepared and started. Throws `SettingsError`. */
export function assemble<Settings>(
  app: ControllerApp<Settings>,
  environment: Environment,
  surroundings: Surroundings,
): Manager {
  const settings = {
    ...readSettings(hostSettings, environment),
    ...readSettings(proxySettings, environment),
    ...readSettings(app.settings, environment),
  };
  if (app.leaderOnly && settings.SCALING === 'shard') {
    throw new SettingsError(`Bad setting. SCALING: ${app.name} runs only as "leader"`);
  }
  const redis = { redisUrl: redisUrlOf(settings), sentinel: sentinelOf(settings) };
  const manager = createManager(app.name, settings, surroundings.manager);
  const events = new EventBus(manager, { ...surroundings.events, ...redis });
  app.setUp({ manager, events, settings, scrape: surroundings.scrape });
  return manager;
}
