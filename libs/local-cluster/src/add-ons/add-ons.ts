import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ClusterAdmin } from '@trimtab/test-kit/servers';
import { chartFolder } from '../chart.ts';
import { ownFile } from '../programs.ts';

/** What a real cluster would have already. Each lives in the namespace of its name. */
export const addOns = ['traefik', 'vault', 'flux-system', 'prometheus'] as const;
export type AddOn = (typeof addOns)[number];

/** Prometheus reads its files at start, so a checksum of them restarts it after an edit. */
function withAlerts(manifests: string): (string | object)[] {
  const alerts = readFileSync(join(chartFolder, 'alerts.yaml'), 'utf8');
  const metadata = { name: 'alerts', namespace: 'prometheus' };
  return [
    manifests.replace('CHECKSUM', hash('sha256', manifests + alerts)),
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { 'alerts.yaml': alerts } },
  ];
}

export async function applyAddOn(admin: ClusterAdmin, name: AddOn): Promise<void> {
  const manifests = readFileSync(ownFile(`add-ons/${name}.yaml`), 'utf8');
  await admin.apply(...(name === 'prometheus' ? withAlerts(manifests) : [manifests]));
}
