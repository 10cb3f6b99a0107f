// Server-side apply restores the fields that we set, and leaves what others have added. These remove the additions
// that would do harm, whether a person made them or bindy did.
import {
  kinds,
  sameJson,
  wait,
  type Kind,
  type KubeObject,
  type ManifestOf,
  type Outcome,
  type Run,
} from '@trimtab/reconcile-kit';
import type { Instance } from '../api/servers.ts';
import { isOwnedBy } from '../objects/selection.ts';

/** Makes a child's spec exactly this one. */
export async function enforceSpec<Owner extends KubeObject, Child extends KubeObject & { spec: object }>(
  run: Run<Owner>,
  kind: Kind<Child>,
  child: Child,
  spec: object,
): Promise<Child> {
  if (sameJson(child.spec, spec)) return child;
  return run.client.patch(kind, child.metadata, [
    { op: 'test', path: '/metadata/uid', value: child.metadata.uid },
    { op: 'replace', path: '/spec', value: spec },
  ]);
}

/** The instance's child of its own name. One that bindy made has no marks yet, so it is not in the cache. */
async function namesake<T extends KubeObject>(
  instance: Instance,
  run: Run<Instance>,
  kind: Kind<T>,
): Promise<T | undefined> {
  const found = run.child(kind, instance.metadata) ?? (await run.client.find(kind, instance.metadata));
  return found && isOwnedBy(found, instance) ? found : undefined;
}

/** Ports merge by number, so an edited one would stay beside ours, under the same name, and no apply could succeed. */
export async function dropStrayPorts(
  instance: Instance,
  run: Run<Instance>,
  { spec }: ManifestOf<typeof kinds.Service>,
): Promise<void> {
  const live = await namesake(instance, run, kinds.Service);
  const ports = spec?.ports ?? [];
  const hasStray = live?.spec?.ports?.some(
    (stray) => !ports.some(({ port, protocol = 'TCP' }) => port === stray.port && protocol === stray.protocol),
  );
  if (live && hasStray)
    await run.client.patch(kinds.Service, live.metadata, { metadata: { uid: live.metadata.uid }, spec: { ports } });
}

/**
 * bindy's Deployment has another selector, and a selector cannot change. It is deleted without its pods: ours then
 * adopts them, and replaces each only when a successor serves the zones.
 */
export async function retireBindyDeployment(
  instance: Instance,
  run: Run<Instance>,
  { spec }: ManifestOf<typeof kinds.Deployment>,
): Promise<Outcome | undefined> {
  const live = await namesake(instance, run, kinds.Deployment);
  if (!live || sameJson(live.spec?.selector, spec?.selector)) return undefined;
  await run.client.delete(kinds.Deployment, live.metadata, { uid: live.metadata.uid, propagation: 'Orphan' });
  return wait('TakingOver', "Replacing bindy's Deployment. Its pods go on answering", { recheckAfterMs: 500 });
}

/** A paused Deployment would take neither a new key nor a new configuration. */
export async function resumeRollouts({ metadata }: Instance, run: Run<Instance>): Promise<void> {
  const live = run.child(kinds.Deployment, metadata);
  if (live?.spec?.paused)
    await run.client.patch(kinds.Deployment, metadata, {
      metadata: { uid: live.metadata.uid },
      spec: { paused: null },
    });
}
