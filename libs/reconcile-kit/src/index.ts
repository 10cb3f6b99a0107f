export type { Logger } from 'pino';
export type { SharedInformerOptions } from './cache/informer-set.ts';
export { Informer, NotSyncedError, type InformerOptions } from './cache/informer.ts';
export { MultiMap } from './cache/multimap.ts';
export type { Change } from './cache/store.ts';
export { isCopyOf, NotOursError, type ApplyOptions } from './children/children.ts';
export { marks, ownerKeyOf, ownerUidOf } from './children/marks.ts';
export {
  KubeClient,
  type CallOptions,
  type ClientOptions,
  type DeleteOptions,
  type Selection,
  type TokenOptions,
} from './client/client.ts';
export { discoverKinds, type ServedKind } from './client/discovery.ts';
export { ConnectionError, hasCode, isConflict, isNotFound, KubeError, messageOf } from './client/errors.ts';
export { collectionPath, objectPath, withQuery } from './client/paths.ts';
export type { ApiRequest } from './client/transport.ts';
export type { WatchEvent } from './client/watch-stream.ts';
export { Manager, type ManagerOptions, type Task } from './manager.ts';
export { WorkQueue, type Priority, type WorkItem } from './queue/work-queue.ts';
export { hasRight } from './rbac/access-review.ts';
export { rulesAllow, type PolicyRule, type Right, type RightOptions } from './rbac/rights.ts';
export { toRbac, type RbacManifest } from './rbac/to-rbac.ts';
export { reconcileNowAnnotation } from './reconcile/active-run.ts';
export type { ControllerOptions, Reconciler, Run, StatusOf } from './reconcile/contract.ts';
export type { Controller } from './reconcile/controller.ts';
export { deferred, done, OutcomeError, retry, stalled, wait, type Outcome } from './reconcile/outcomes.ts';
export { isOutcome, mergeOutcomes } from './reconcile/steps.ts';
export { contextFrom, currentTraceparent, traceAnnotations, traceFields } from './reconcile/tracing.ts';
export { SecretData, secretMissing } from './references/secret-data.ts';
export { SecretReader } from './references/secret-reader.ts';
export { Reservations } from './reservations/reservations.ts';
export {
  admissionRules,
  celMatches,
  stricterOnApply,
  textMatching,
  type AdmissionRule,
} from './resources/admission.ts';
export { kinds } from './resources/built-in.ts';
export { celRules } from './resources/cel-rules.ts';
export { toCrd, type Crd } from './resources/crd.ts';
export {
  defineResource,
  type CustomObject,
  type PrinterColumn,
  type ResourceDefinition,
  type ResourceOptions,
} from './resources/define-resource.ts';
export { sameJson } from './resources/json.ts';
export {
  defineKind,
  qualifiedPlural,
  type Kind,
  type KindNames,
  type Manifest,
  type ManifestOf,
  type ObjectOf,
} from './resources/kind.ts';
export {
  annotationsSchema,
  celIsDnsSubdomain,
  dnsLabelSchema,
  dnsSubdomainSchema,
  labelsSchema,
} from './resources/names.ts';
export {
  keyOf,
  refOf,
  type KubeObject,
  type ManifestMetadata,
  type ObjectRef,
  type Wire,
} from './resources/objects.ts';
export { parseSpec, type ParsedSpec, type Unparsed } from './resources/parse-spec.ts';
export { parseQuantity, quantityValue, type Quantity } from './resources/quantity.ts';
export { labelSelectorSchema } from './resources/selector-schema.ts';
export { matchesSelector, type LabelSelector } from './resources/selectors.ts';
export {
  celAmount,
  celIsAtMost,
  celIsQuantity,
  celWith,
  misspeltUnit,
  sizeProblem,
  sizeRule,
  type SizeOf,
} from './resources/sizes.ts';
export type { Scaling } from './scaling/coordinator.ts';
export type { LeaseTiming } from './scaling/election.ts';
export {
  findCondition,
  isFailing,
  isReady,
  withCondition,
  withOutcome,
  type CommonStatus,
  type Condition,
  type Finding,
} from './status/conditions.ts';
export type { KubeEvent } from './status/event-recorder.ts';
export { Alarm } from './time/alarm.ts';
export { backoffMs, type BackoffRange } from './time/backoff.ts';
export { dateOf, systemClock, type Clock, type Timer } from './time/clock.ts';
export { durationMs, durationSchema } from './time/duration.ts';
export { timestamp } from './time/timestamp.ts';
export { abandonOnAbort, deadline, DeadlineError, pause, settleWithin } from './time/waiting.ts';
export { matchesNoProxy } from './client/no-proxy.ts';
