import { expect } from '@jest/globals';
import { findCondition, kinds, type Kind } from '@trimtab/reconcile-kit';
import { eventually } from '@trimtab/testbed';
import { SupabaseClass } from '../../src/api/supabase-class.ts';
import { SupabaseProjectBackup } from '../../src/api/supabase-project-backup.ts';
import { SupabaseProject } from '../../src/api/supabase-project.ts';
import { SupabaseRestore } from '../../src/api/supabase-restore.ts';
import { decodeSecret } from '../../src/operator/references.ts';
import { instanceNameFor } from '../../src/teams/names.ts';
import { fewComponents, type Fleet } from './fleet.ts';

const noBackups = { suspend: true, finalBackup: false, archive: { enabled: false } };
export const smallInstance = { ...fewComponents, backup: noBackups };

/** Offers the class `default` to every namespace, unless it is told otherwise. */
export function offer(fleet: Fleet, { name = 'default', instance = {}, ...spec } = {}) {
  return fleet.client.apply(SupabaseClass, {
    metadata: { name },
    spec: { namespaceSelector: {}, ...spec, instance: { ...smallInstance, ...instance } },
  });
}

/** Makes a team's namespace. Its projects' pods are played, unless `wait` runs a simulated node instead. */
export async function newTeam(fleet: Fleet, namespace: string, wait?: (check) => Promise<unknown>) {
  const { client } = fleet;
  await client.apply(kinds.Namespace, { metadata: { name: namespace } });
  const ref = (name: string) => ({ namespace, name });

  /** Resolves to the status, with Ready's message, once Ready has this reason. */
  async function until(name: string, reason: string, kind: Kind = SupabaseProject) {
    const check = async () => {
      const object = (await client.get(kind, ref(name))) as SupabaseProject;
      if (!wait && object.status?.namespace) await fleet.startPods(object.status.namespace);
      const ready = findCondition(object, 'Ready');
      expect(ready).toMatchObject({ reason, observedGeneration: object.metadata.generation, message: ready?.message });
      return { ...object.status, message: ready!.message };
    };
    return (wait ?? eventually)(check) as ReturnType<typeof check>;
  }
  const create = (name: string, spec = {}) => client.create(SupabaseProject, { metadata: ref(name), spec });

  return {
    namespace,
    ref,
    until,
    create,
    running: (name: string, spec = {}) => create(name, spec).then(() => until(name, 'ProvisioningComplete')),
    change: (name: string, spec: object) => client.patch(SupabaseProject, ref(name), { spec }),
    instanceName: (name: string) => instanceNameFor(ref(name)),
    instance: (name: string) => fleet.get(instanceNameFor(ref(name))),
    putSecret: (name: string, stringData) => client.apply(kinds.Secret, { metadata: ref(name), stringData }),
    secret: async (name: string) => decodeSecret(await client.get(kinds.Secret, ref(name))),
    backUp: (name: string, project: string) =>
      client.create(SupabaseProjectBackup, { metadata: ref(name), spec: { projectRef: { name: project } } }),
    restore: (name: string, spec) => client.create(SupabaseRestore, { metadata: ref(name), spec }),
  };
}
