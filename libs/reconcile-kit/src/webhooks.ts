// An entry point of its own, so that an operator that needs no webhook does not bundle any of this.
export {
  defineVersions,
  type Conversion,
  type DeepPartial,
  type SpokeOptions,
  type Versions,
} from './versions/define-versions.ts';
export type { AdmissionHooks, AdmissionRequest, Draft } from './webhooks/hooks.ts';
export { Webhooks, type ConversionOptions, type WebhooksOptions } from './webhooks/webhooks.ts';
