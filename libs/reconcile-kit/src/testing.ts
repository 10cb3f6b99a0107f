export { conditionViolations } from './status/check-conditions.ts';
