import { KubeClient, kinds, marks, type Kind } from '@trimtab/reconcile-kit';
import { eventually } from '@trimtab/testbed';
import { SupabaseInstance } from '../../src/api/supabase-instance.ts';
import { fewComponents, type Fleet } from './fleet.ts';
import { newProject } from './project.ts';
import { releasedIdentifier } from './simulated-node.ts';

/**
 * The outline of what version 0.1.0 leaves of a project with two members, the second of them its primary. The upgrade
 * test has the real thing. An operator that runs meanwhile waits for the Secret `go`, which comes last.
 */
export async function leaveReleasedProject(
  { plane }: Fleet,
  name: string,
  { state = {}, isOperatorRunning = false } = {},
) {
  // Under this name, the fields are the operator's to change.
  const client = KubeClient.connect({ name: 'supabase-operator', kubeconfig: plane.kubeconfig });
  const namespace = `supa-${name}`;
  const spec = {
    projectName: name,
    ...fewComponents,
    gateway: { enabled: false },
    ingress: { enabled: false },
    backup: { suspend: true },
    database: { replicas: 2 },
    keys: { secretRef: { name: 'go' } },
  };
  const { apiVersion, kind, metadata } = await client.create(SupabaseInstance, { metadata: { name }, spec });
  const { names, keys, state: first } = await newProject(spec);
  const put = (of: Kind, own: { name: string; labels?: object }, body: object, isData = false) =>
    client.apply(of, {
      ...body,
      metadata: {
        namespace: of.namespaced ? namespace : undefined,
        name: own.name,
        labels: { ...names.labels, ...own.labels, [marks.ownerKind]: kind },
        annotations: { [marks.ownerKey]: name, [marks.ownerUid]: metadata.uid },
        ownerReferences: isData ? undefined : [{ apiVersion, kind, name, uid: metadata.uid, controller: true }],
      },
    } as never);

  await put(kinds.Namespace, { name: namespace }, {}, true);
  await put(kinds.Secret, { name: names.keysSecret }, { stringData: keys }, true);
  const database = { ...names.labels, 'app.kubernetes.io/component': 'database' };
  const selector = { ...database, 'supacontrol.io/role': 'primary' };
  await put(
    kinds.Service,
    { name: 'db', labels: selector },
    { spec: { selector, ports: [{ name: 'postgres', port: 5432, targetPort: 5432 }] } },
  );
  await put(kinds.ConfigMap, { name: 'database-files', labels: database }, { data: { 'server.sh': 'as released' } });
  for (const [member, role] of ['replica', 'primary'].entries()) {
    const labels = { ...database, 'supacontrol.io/member': String(member) };
    const own = { name: `db-${member}`, labels };
    await put(
      kinds.PersistentVolumeClaim,
      own,
      { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '10Gi' } } } },
      true,
    );
    const template = {
      metadata: {
        labels: { ...labels, 'supacontrol.io/role': role },
        annotations: { 'supacontrol.io/inputs': 'first' },
      },
      spec: {
        containers: [
          { name: 'database', image: first.image, args: ['postgres'] },
          { name: 'steward', image: first.image },
        ],
        volumes: [{ name: 'data', persistentVolumeClaim: { claimName: own.name } }],
      },
    };
    await put(kinds.StatefulSet, own, {
      spec: {
        replicas: 1,
        serviceName: 'db',
        podManagementPolicy: 'Parallel',
        selector: { matchLabels: labels },
        template,
      },
    });
  }
  const ready = {
    type: 'DatabaseReady',
    status: 'True',
    reason: 'PodsReady',
    message: '',
    observedGeneration: 1,
    lastTransitionTime: metadata.creationTimestamp,
  };
  const status = {
    phase: 'Running',
    namespace,
    conditions: [ready],
    credentialsSecretRef: { namespace, name: names.keysSecret },
    database: {
      ...first,
      primary: 1,
      memberNumbers: [0, 1],
      systemIdentifier: releasedIdentifier,
      hasServed: true,
      ...state,
    },
  };
  await client.patch(SupabaseInstance, { name }, { status }, 'status');
  const record = { namespace: 'default', name: `${name}-${metadata.uid.slice(0, 8)}-stack` };
  if (isOperatorRunning) await eventually(() => client.get(kinds.Secret, record));
  await client.create(kinds.Secret, { metadata: { namespace, name: 'go' } });
  await client.close();
}
