export { credentialsSpecShape, credentialsStatusShape, endpointsStatusShape, type SourceOf } from './contracts.ts';
export { EventBus, type EventBusOptions } from './event-bus.ts';
export { failingSince } from './readiness.ts';
export type { Subscription } from './receiver.ts';
export type { SourceKinds } from './source-kinds.ts';
