// OpenShift cannot run here. This makes a stock API server refuse and change what OpenShift's would.
import { rejects, strictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, startControlPlane, type ClusterAdmin, type ControlPlane } from '@trimtab/test-kit';

/** The user that a pod runs as if it names none. No image's /etc/passwd has it. */
export const openShiftUser = 1_000_650_000;

export const openShiftApiServerFlags: readonly string[] = [
  '--enable-admission-plugins=OwnerReferencesPermissionEnforcement',
  '--feature-gates=MutatingAdmissionPolicy=true',
  '--runtime-config=admissionregistration.k8s.io/v1beta1=true',
];

interface Pod {
  spec: { securityContext: { runAsUser?: number } };
}

/** Needs an API server with those flags. Policies take a moment to come into force, and this waits for that. */
export async function applyOpenShiftAdmission(admin: ClusterAdmin): Promise<void> {
  await admin.apply(readFileSync(join(import.meta.dirname, 'openshift-admission.yaml'), 'utf8'));
  const tryPod = (securityContext: object): Promise<Pod> =>
    admin.request('POST', '/api/v1/namespaces/default/pods?dryRun=All', {
      metadata: { name: 'trial' },
      spec: { securityContext, containers: [{ name: 'trial', image: 'trial' }] },
    });
  await eventually(async () => {
    strictEqual((await tryPod({})).spec.securityContext.runAsUser, openShiftUser);
    await rejects(tryPod({ runAsUser: 1 }), /runAsUser must be in the range/);
  });
}

export async function startOpenShiftControlPlane(): Promise<ControlPlane> {
  const plane = await startControlPlane({ apiServerFlags: openShiftApiServerFlags });
  try {
    await applyOpenShiftAdmission(plane);
    return plane;
  } catch (error) {
    await plane.stop();
    throw error;
  }
}
