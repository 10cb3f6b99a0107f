// What users do to the local cluster, so that there is something to observe.
import { randomUUID } from 'node:crypto';
import type { LocalNode } from '@trimtab/local-cluster';

const labels = { workload: 'test' };
const supabaseGroup = 'supacontrol.qubitquilt.com/v1alpha1';

/** A record outside its zone, a zone with no server, and a claim to another's project. */
const mistakes = `
apiVersion: bindy.firestoned.io/v1beta1
kind: ARecord
metadata: { name: outside, namespace: dns-system, labels: { workload: test, zone: supabase.test } }
spec: { name: www.elsewhere.test., ipv4Addresses: [192.0.2.1] }
---
apiVersion: bindy.firestoned.io/v1beta1
kind: DNSZone
metadata: { name: unserved, namespace: dns-system, labels: { workload: test } }
spec:
  zoneName: unserved.test
  soaRecord:
    primaryNs: ns1.supabase.test.
    adminEmail: hostmaster.supabase.test.
    serial: 1
    refresh: 3600
    retry: 600
    expire: 604800
    negativeTtl: 5
---
apiVersion: ${supabaseGroup}
kind: SupabaseInstance
metadata: { name: copycat, labels: { workload: test } }
spec: { projectName: shop }
`;

function config(name, sourceRef, secrets, tokenSecret = 'vault-token') {
  const auth = { tokenSecretRef: { name: tokenSecret, key: 'token' } };
  return {
    apiVersion: 'secret-management.octopilot.io/v1beta1',
    kind: 'SecretManagerConfig',
    metadata: { name, namespace: 'team-shop', labels },
    spec: {
      sourceRef,
      secrets: { environment: 'dev', prefix: name, ...secrets },
      provider: { vault: { address: 'http://vault.vault.svc:8200', mount: 'secret', auth } },
    },
  };
}

async function apiOf(node: LocalNode, app, port, token) {
  const services = '/api/v1/namespaces/trimtab-system/services';
  const { spec } = await node.request<{ spec }>('GET', `${services}/trimtab-${app}`);
  return async (path, body?, headers = {}) => {
    const relay = await node.forward(spec.clusterIP, port);
    try {
      const answer = await fetch(`http://127.0.0.1:${relay.port}/api/v1/${path}`, {
        method: body ? 'POST' : 'GET',
        headers: { authorization: `Bearer ${token}`, connection: 'close', ...headers },
        body: JSON.stringify(body),
      });
      const text = await answer.text();
      if (!answer.ok) throw new Error(`${path} answered ${answer.status}: ${text}`);
    } finally {
      relay.stop();
    }
  };
}

export async function workloadOn(node: LocalNode) {
  const tokenSecret = '/api/v1/namespaces/trimtab-system/secrets/trimtab-signal-controller-webhook';
  const { data } = await node.request<{ data }>('GET', tokenSecret);
  const supabase = await apiOf(node, 'supabase-operator', 8091, node.token);
  const signals = await apiOf(node, 'signal-controller', 8092, atob(data.token));
  const examples = { kind: 'GitRepository', name: 'examples', namespace: 'flux-system' };
  const projects: string[] = [];

  return {
    /** By the REST API, with a config that waits to copy its keys. Returns the id of the call's trace. */
    async createProject(name) {
      await node.apply(config(name, { kind: 'SupabaseInstance', name }, {}));
      await node.kubectl(['wait', '-n', 'team-shop', `secretmanagerconfig/${name}`, '--for=condition=Reconciling']);
      const traceId = randomUUID().replaceAll('-', '');
      const traceparent = `00-${traceId}-${'1'.repeat(16)}-01`;
      projects.push(name);
      await supabase('instances', { name, export_credentials_to: ['team-shop'] }, { traceparent });
      return traceId;
    },

    makeMistakes: () => node.apply(config('tokenless', examples, { basePath: 'demo' }, 'no-such-secret'), mistakes),

    async addReplicaAndBackup() {
      if (projects.length === 0) await this.createProject('replicated');
      const name = projects.at(-1)!;
      const spec = { database: { replicas: 2 }, backup: { finalBackup: false } };
      await node.request('PATCH', `/apis/${supabaseGroup}/supabaseinstances/${name}`, { spec });
      const backup = { apiVersion: supabaseGroup, kind: 'SupabaseBackup', metadata: { name, labels } };
      await node.apply({ ...backup, spec: { instanceRef: { name } } });
    },

    /** A rate needs the same thing to happen on both sides of a scrape, so call this more than once. */
    async doRoutineWork() {
      const name = `routine-${randomUUID().slice(0, 8)}`;
      await node.apply(config(name, examples, { basePath: 'demo' }));
      await supabase('instances');
      const alert = { status: 'firing', labels: { alertname: name }, startsAt: new Date().toISOString() };
      await signals('signals/alertmanager', { alerts: [alert] });
    },

    async remove() {
      const kinds = 'secretmanagerconfigs,arecords,dnszones,supabasebackups,supabaseinstances';
      await node.kubectl(['delete', kinds, '-A', '--selector=workload=test']);
      for (const name of projects.splice(0))
        await node.kubectl(['delete', 'supabaseinstance', name, '--ignore-not-found']);
    },
  };
}
