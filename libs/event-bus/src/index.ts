export { credentialsSpecShape, credentialsStatusShape, endpointsStatusShape, SupabaseSource } from './contracts.ts';
export { EventBus, type EventBusOptions } from './event-bus.ts';
export { failingSince, readinessSources } from './readiness.ts';
export type { Subscription } from './receiver.ts';
