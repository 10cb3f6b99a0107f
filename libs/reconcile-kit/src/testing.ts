export { conditionViolations } from './status/check-conditions.ts';
export { checkRoundTrips, type RoundTripOptions } from './versions/check-round-trips.ts';
