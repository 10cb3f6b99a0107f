// An API server with Trimtab's kinds and no controller, so that a test can put an object into any state.
import { join } from 'node:path';
import { ourCrds, startControlPlane, tempFolder } from '@trimtab/testbed';

const supabase = 'supacontrol.qubitquilt.com/v1alpha1';
const bindy = 'bindy.firestoned.io/v1beta1';

export async function startStage({ apiServerFlags = [] as string[], without = 'nothing' } = {}) {
  const crds = ourCrds().filter(({ metadata }) => !metadata.name.endsWith(without));
  const cluster = await startControlPlane({ crds, apiServerFlags });
  const files = tempFolder('console');
  files.write({ 'ca.crt': cluster.ca });
  const pathOf = ({ apiVersion, kind, metadata: { namespace, name } }) =>
    `/apis/${apiVersion}/namespaces/${namespace}/${kind.toLowerCase()}s/${name}`;
  let count = 0;

  return {
    cluster,
    /** Those of a console at which users sign in. */
    settings: { KUBERNETES_URL: cluster.server, KUBERNETES_CA_FILE: join(files.path, 'ca.crt') },
    read: (object) => cluster.request('GET', pathOf(object)),
    patch: (object, patch) => cluster.request('PATCH', pathOf(object), patch),
    remove: (object) => cluster.request('DELETE', pathOf(object)),
    list: async (namespace, plural) =>
      (await cluster.request('GET', `/apis/${supabase}/namespaces/${namespace}/${plural}`)).items,
    /** Creates an object, and gives it a status as its controller would. */
    async put(object, status?) {
      await cluster.request('POST', pathOf(object).replace(/\/[^/]+$/, ''), object);
      if (status) await this.setStatus(object, status);
      return object;
    },
    setStatus: (object, status) => cluster.request('PATCH', `${pathOf(object)}/status`, { status }),
    /** A new namespace, with a service account that may use these verbs there on Trimtab's kinds, and nothing else. */
    async team(verbs = ['*'], subject?) {
      const namespace = `team-${++count}`;
      const [metadata, rbac] = [{ name: 'dev', namespace }, 'rbac.authorization.k8s.io'];
      const apiGroups = [...new Set(crds.map(({ spec }) => spec.group))];
      const post = (path, body) => cluster.request('POST', path, body);
      await post('/api/v1/namespaces', { metadata: { name: namespace } });
      await post(`/api/v1/namespaces/${namespace}/serviceaccounts`, { metadata });
      await post(`/apis/${rbac}/v1/namespaces/${namespace}/roles`, {
        metadata,
        rules: [{ apiGroups, resources: ['*'], verbs }],
      });
      await post(`/apis/${rbac}/v1/namespaces/${namespace}/rolebindings`, {
        metadata,
        roleRef: { apiGroup: rbac, kind: 'Role', name: 'dev' },
        subjects: [subject ?? { kind: 'ServiceAccount', ...metadata }],
      });
      const { status } = await post(`/api/v1/namespaces/${namespace}/serviceaccounts/dev/token`, { spec: {} });
      return { namespace, user: `system:serviceaccount:${namespace}:dev`, token: status.token };
    },
    stop: () => cluster.stop().finally(files.remove),
  };
}

export const project = (namespace, name, spec = {}, metadata = {}) => ({
  apiVersion: supabase,
  kind: 'SupabaseProject',
  metadata: { namespace, name, ...metadata },
  spec,
});

export const conditions = (status, reason = 'Done', message = '', more: string[] = []) => ({
  conditions: [
    { type: 'Ready', status, reason, message, observedGeneration: 1 },
    ...more.map((type) => ({ type, status: 'True', reason, message })),
  ],
});

export const zone = (namespace) => ({
  apiVersion: bindy,
  kind: 'DNSZone',
  metadata: { namespace, name: 'example.com' },
  spec: {
    zoneName: 'example.com',
    soaRecord: {
      ...{ primaryNs: 'ns1.example.net.', adminEmail: 'hostmaster.example.net.' },
      ...{ serial: 1, refresh: 3600, retry: 600, expire: 604_800, negativeTtl: 60 },
    },
    recordsFrom: [{ selector: { matchLabels: { zone: 'main' } } }],
  },
});

export const record = (namespace, kind, spec, metadata = {}) => ({
  apiVersion: bindy,
  kind,
  metadata: { namespace, name: spec.name, labels: { zone: 'main' }, ...metadata },
  spec,
});
