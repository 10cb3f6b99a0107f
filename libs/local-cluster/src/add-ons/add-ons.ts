import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ClusterAdmin } from '../cluster-admin.ts';

/** What a real cluster would have already. Each is a Deployment of this name, in a namespace of this name. */
export type AddOn = 'traefik';

export async function applyAddOn(admin: ClusterAdmin, name: AddOn): Promise<void> {
  await admin.apply(readFileSync(join(import.meta.dirname, `${name}.yaml`), 'utf8'));
}
