import { readFileSync } from 'node:fs';
import type { ClusterAdmin } from '../cluster-admin.ts';
import { ownFile } from '../programs.ts';

/** What a real cluster would have already. Each lives in the namespace of its name. */
export const addOns = ['traefik', 'vault', 'flux-system'] as const;
export type AddOn = (typeof addOns)[number];

export async function applyAddOn(admin: ClusterAdmin, name: AddOn): Promise<void> {
  await admin.apply(readFileSync(ownFile(`add-ons/${name}.yaml`), 'utf8'));
}
