// Free of decorators, so that Node can load an app's definition from source.
export type { Api } from './api-options.ts';
export { serveApi } from './serve-api.ts';
export { serverSettings } from './settings.ts';
export { bearerToken, RetryLater } from './protocol.ts';
