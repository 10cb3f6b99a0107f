// Free of decorators, so that Node can load an app's definition from source. `runApp` is in `./main`.
export { assemble, type AppContext, type ControllerApp } from './controller-app.ts';
export { dispatcherFor } from './dispatchers.ts';
export { KeyedLimit } from './keyed-limit.ts';
export { nestLogger } from './logging.ts';
export { portSetting, readSettings, SettingsError, type Environment } from './settings.ts';
export { Telemetry, telemetrySettings } from './telemetry.ts';
export { agentFor, proxyEnvironment, proxyFor, type ProxySettings } from './outbound-proxy.ts';
export { wildcardAddress } from './wildcard-address.ts';
