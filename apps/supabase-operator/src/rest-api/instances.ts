import { ConflictException, Inject, Injectable, InternalServerErrorException, NotFoundException } from '@nestjs/common';
import { isConflict, isNotFound, kinds, Manager, traceAnnotations } from '@trimtab/reconcile-kit';
import { dnsName } from '../api/fields.ts';
import { SupabaseInstance } from '../api/supabase-instance.ts';
import { hasClaimed } from '../lifecycle/claim-namespace.ts';
import { namesOf } from '../stack/layout.ts';

const notFound = (): Error => new NotFoundException('instance not found');

/** What the API does to instances. It reads past the cache, so that any replica shows what another just wrote. */
@Injectable()
export class Instances {
  @Inject(Manager) private readonly manager!: Manager;

  list(): Promise<SupabaseInstance[]> {
    return this.manager.client.list(SupabaseInstance);
  }

  async get(name: string): Promise<SupabaseInstance> {
    const instance = dnsName.safeParse(name).success && (await this.manager.client.find(SupabaseInstance, { name }));
    if (!instance) throw notFound();
    return instance;
  }

  async create(name: string, exportCredentialsTo?: string[]): Promise<SupabaseInstance> {
    // Only a courtesy, so the cache will do: the reconciler is what refuses a second claim.
    const known = this.manager.informer(SupabaseInstance);
    const claims = ({ spec, metadata }: SupabaseInstance): boolean =>
      spec.projectName === name && metadata.name !== name;
    const holder = known.synced ? known.list().find(claims) : undefined;
    if (holder) throw new ConflictException(`this project name belongs to instance ${holder.metadata.name}`);

    const labels = { 'app.kubernetes.io/managed-by': 'supacontrol-api' };
    const spec = { projectName: name, exportCredentialsTo };
    const manifest = { metadata: { name, labels, annotations: traceAnnotations() }, spec };
    return this.manager.client.create(SupabaseInstance, manifest).catch((error: unknown) => {
      throw isConflict(error) ? new ConflictException('instance with this name already exists') : error;
    });
  }

  async delete(name: string): Promise<void> {
    const { client } = this.manager;
    const { uid } = (await this.get(name)).metadata;
    if (!(await client.delete(SupabaseInstance, { name }, { uid }))) throw notFound();
    // A deletion can carry no annotation. The finalizer holds the object for this one, unless it is already done.
    const annotations = traceAnnotations();
    if (Object.keys(annotations).length === 0) return;
    await client.patch(SupabaseInstance, { name }, { metadata: { uid, annotations } }).catch(() => undefined);
  }

  /** Of callers that race, exactly one makes the change, and the others are told that it is made. */
  async setPaused(name: string, paused: boolean, attemptsLeft = 10): Promise<void> {
    const { metadata, spec } = await this.get(name);
    if ((spec.paused ?? false) === paused) {
      throw new ConflictException(paused ? 'instance is already stopped' : 'instance is already running');
    }
    const guard = { resourceVersion: metadata.resourceVersion, annotations: traceAnnotations() };
    try {
      await this.manager.client.patch(SupabaseInstance, { name }, { metadata: guard, spec: { paused } });
    } catch (error) {
      if (attemptsLeft === 1 || !(isConflict(error) || isNotFound(error))) throw error;
      await this.setPaused(name, paused, attemptsLeft - 1);
    }
  }

  /** Rolls the instance's Deployments, and no others: an adopted namespace may be shared. Returns how many. */
  async restart(name: string): Promise<number> {
    const { client } = this.manager;
    const instance = await this.get(name);
    const { namespace, labels } = namesOf(instance.spec);
    const selection = { namespace, labelSelector: { matchLabels: labels }, metadataOnly: true };
    const deployments = hasClaimed(instance) ? await client.list(kinds.Deployment, selection) : [];
    if (deployments.length === 0) throw new InternalServerErrorException('no deployments found for this instance');

    const annotations = { 'kubectl.kubernetes.io/restartedAt': new Date().toISOString() };
    const patch = { metadata: { annotations: traceAnnotations() }, spec: { template: { metadata: { annotations } } } };
    await Promise.all(deployments.map(({ metadata }) => client.patch(kinds.Deployment, metadata, patch)));
    return deployments.length;
  }
}
