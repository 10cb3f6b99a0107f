// The parts of the kit that need neither Node nor zod, so that a web page can use them.
export { hasCode, KubeError, messageOf, messageWithoutRequest, type FailureStatus } from './client/errors.ts';
export { kinds } from './resources/built-in.ts';
export { isRecord, sameJson } from './resources/json.ts';
export { qualifiedPlural, type Kind, type KindNames, type ObjectOf } from './resources/kind.ts';
export { keyOf, type KubeObject, type ManifestMetadata, type ObjectRef } from './resources/objects.ts';
export { parseQuantity, type Quantity } from './resources/quantity.ts';
export { matchesSelector, type LabelSelector } from './resources/selectors.ts';
