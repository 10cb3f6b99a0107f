// Free of decorators, so that Node can load an app's definition from source.
export { serveApi, type Api, type ApiOptions } from './serve-api.ts';
export { serverSettings, type ServerSettings } from './settings.ts';
export { bearerToken, RetryLater } from './protocol.ts';
