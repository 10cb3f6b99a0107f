import { fluxKinds, isFluxKind } from '@trimtab/flux-sources';
import { defineKind, keyOf, type Kind } from '@trimtab/reconcile-kit';
import type { Config } from '../api/config.ts';
import type { AttachmentRef } from '../api/status.ts';
import { Application } from '../sources/kinds.ts';
import { sourceRefOf } from '../sources/read-source.ts';

export const Alert = defineKind({
  apiVersion: 'notification.toolkit.fluxcd.io/v1beta3',
  kind: 'Alert',
  plural: 'alerts',
  namespaced: true,
});

export const attachableKinds: Partial<Record<string, Kind>> = { ...fluxKinds, Application, Alert };

/** Fields that a config sets on an object of Flux's or Argo CD's. An Alert is all its own. */
export interface Attachment {
  readonly ref: AttachmentRef;
  /** The field of the config that asks for it. */
  readonly field: string;
  readonly annotations?: Record<string, string>;
  readonly spec?: Record<string, unknown>;
}

/** Starts each notification, so that a config's Alert can tell its own from the source's other events. */
export function messagePrefix({ metadata }: Config): string {
  return `SecretManagerConfig ${keyOf(metadata)}: `;
}

export function wantedAttachments(config: Config): Attachment[] {
  const { metadata, spec } = config;
  const source = { kind: spec.sourceRef.kind, ...sourceRefOf(config) };
  const { fluxcd, argocd } = spec.notifications ?? {};
  const wanted: Attachment[] = [];
  if (isFluxKind(source.kind) && spec.suspendGitPulls) {
    wanted.push({ ref: source, field: 'suspendGitPulls', spec: { suspend: true } });
  }
  if (isFluxKind(source.kind) && fluxcd) {
    // An Alert can name only a Provider of its own namespace, and only Flux's kinds as the subject of events.
    const { name, namespace = metadata.namespace ?? '' } = fluxcd.providerRef;
    wanted.push({
      ref: { kind: Alert.kind, namespace, name: `secret-drift-alert-${metadata.name}` },
      field: 'notifications.fluxcd',
      spec: {
        providerRef: { name },
        eventSources: [source],
        inclusionList: [`^${messagePrefix(config).replaceAll('.', '\\.')}`],
      },
    });
  }
  if (source.kind === 'Application' && argocd) {
    const byName = Map.groupBy(
      argocd.subscriptions,
      ({ trigger, service }) => `notifications.argoproj.io/subscribe.${trigger}.${service}`,
    );
    const annotations = [...byName].map(([name, all]) => [name, all.map(({ channel }) => channel).join(';')] as const);
    wanted.push({ ref: source, field: 'notifications.argocd', annotations: Object.fromEntries(annotations) });
  }
  return wanted;
}
