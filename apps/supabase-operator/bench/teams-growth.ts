// How the time grows with the number of projects, on a control plane with no node.
import { findCondition, kinds, Manager, toCrd } from '@trimtab/reconcile-kit';
import { startControlPlane } from '@trimtab/testbed';
import { inPool, secondsOf } from '@trimtab/testbed/bench';
import { pino } from 'pino';
import { resources } from '../src/api/index.ts';
import { SupabaseProject } from '../src/api/supabase-project.ts';
import { startOperator, until } from './operator-process.ts';

const projectsPerTeam = 5;
const concurrency = 32;

/** The seconds until each project has its keys, and says that its objects exist. */
export async function timeProjects(count: number): Promise<number> {
  const plane = await startControlPlane({ crds: resources.map(toCrd) });
  const observer = new Manager({ name: 'bench', kubeconfig: plane.kubeconfig, log: pino({ level: 'silent' }) });
  const { client } = observer;
  const provisioned = new Set<string>();
  observer.informer(SupabaseProject).onChange(({ object }) => {
    if (findCondition(object, 'GatewayReady') && object.status?.secretName) provisioned.add(object.metadata.name);
  });
  observer.start();
  const offer = { namespaceSelector: {}, limits: { projectsPerNamespace: projectsPerTeam } };
  const operator = await startOperator(plane.kubeconfig, { DEFAULT_CLASS: JSON.stringify(offer) });
  const teams = Math.ceil(count / projectsPerTeam);
  try {
    await inPool(teams, concurrency, (index) => client.create(kinds.Namespace, { metadata: { name: `t${index}` } }));
    return await secondsOf(async () => {
      await inPool(count, concurrency, (index) =>
        client.create(SupabaseProject, { metadata: { namespace: `t${index % teams}`, name: `p${index}` }, spec: {} }),
      );
      await until(() => provisioned.size === count);
    });
  } finally {
    await operator.stop();
    await observer.stop();
    await plane.stop();
  }
}
