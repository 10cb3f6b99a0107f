import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { KubeClient, kinds, toCrd } from '@trimtab/reconcile-kit';
import {
  apiUrlOf,
  callApi,
  codeBlocks,
  eventually,
  runShellExamples,
  startApp,
  startControlPlane,
  workspaceRoot,
  type ControlPlane,
  type RunningApp,
} from '@trimtab/testbed';
import { resources } from '../src/api/index.ts';
import { projectNameRule, SupabaseInstance } from '../src/api/supabase-instance.ts';
import { app } from '../src/app.ts';
import { namesOf } from '../src/stack/layout.ts';

const off = ['rest', 'realtime', 'storage', 'meta', 'studio', 'functions'].map((name) => [name, { enabled: false }]);
const env = { SERVER_PORT: '0', COMPONENT_DEFAULTS: JSON.stringify(Object.fromEntries(off)) };
const time = expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/);

let plane: ControlPlane;
let client: KubeClient;
let leader: RunningApp;
let standby: RunningApp;

beforeAll(async () => {
  plane = await startControlPlane({ crds: resources.map(toCrd) });
  client = KubeClient.connect({ name: 'test', kubeconfig: plane.kubeconfig });
  leader = await startApp(app, { kubeconfig: plane.kubeconfig, env });
  await eventually(() => expect(leader.manager.leading).toBe(true));
  standby = await startApp(app, { kubeconfig: plane.kubeconfig, env: { ...env, POD_NAME: 'standby' } });
});

afterAll(async () => {
  await Promise.all([leader.stop(), standby.stop(), client.close()]);
  await plane.stop();
});

/** Requests go to the replica that reconciles nothing. */
const call = (route, options = {}) => callApi(standby, route, { token: plane.token, ...options });
const create = (name, options = {}) => call('POST /api/v1/instances', { body: { name }, ...options });
const refusal = (status, message) => ({ status, body: { message } });
const show = async (name) => (await call(`GET /api/instances/${name}`)).body.instance;
const deploymentsOf = (name) => client.list(kinds.Deployment, { namespace: `supa-${name}` });

async function provisioned(name) {
  await create(name);
  await eventually(async () => expect((await show(name)).api_url).toBeDefined());
  await eventually(async () => expect(await deploymentsOf(name)).toHaveLength(2));
}

async function tokenWith(name, ...rules) {
  const metadata = { name, namespace: 'default' };
  await client.create(kinds.ServiceAccount, { metadata });
  const inGroup = rules.map((rule) => ({
    apiGroups: [SupabaseInstance.group],
    resources: ['supabaseinstances'],
    ...rule,
  }));
  await client.create(kinds.ClusterRole, { metadata: { name }, rules: inGroup });
  await client.create(kinds.ClusterRoleBinding, {
    metadata: { name },
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name },
    subjects: [{ kind: 'ServiceAccount', ...metadata }],
  });
  return (await plane.request('POST', `/api/v1/namespaces/default/serviceaccounts/${name}/token`, {})).status.token;
}

describe('instances', () => {
  it('creates one that every replica shows at once, under both prefixes', async () => {
    const instance = { project_name: 'shop', namespace: 'supa-shop', status: 'provisioning', created_at: time };
    const { status, body } = await create('shop');
    expect([status, body]).toEqual([
      202,
      { instance: { ...instance, updated_at: '0001-01-01T00:00:00Z' }, message: 'Instance provisioning started' },
    ]);
    for (const prefix of ['/api', '/api/v1']) {
      const listed = await callApi(leader, `GET ${prefix}/instances`, { token: plane.token });
      expect([listed.status, listed.body.count]).toEqual([200, listed.body.instances.length]);
      expect(listed.body.instances.filter(({ project_name }) => project_name === 'shop')).toMatchObject([instance]);
      expect(listed.body.count).toBe((await client.list(SupabaseInstance)).length);
    }
    expect((await client.get(SupabaseInstance, { name: 'shop' })).metadata.labels).toEqual({
      'app.kubernetes.io/managed-by': 'supacontrol-api',
    });
    const urls = {
      api_url: 'https://shop-api.supabase.example.com',
      studio_url: 'https://shop-studio.supabase.example.com',
    };
    await eventually(async () => expect(await show('shop')).toEqual({ ...instance, ...urls, updated_at: time }));
  });

  it('refuses a name that is taken, also as the project of an instance with another name', async () => {
    const statuses = (await Promise.all([create('twice'), create('twice')])).map(({ status }) => status);
    expect(statuses.sort()).toEqual([202, 409]);
    await client.create(SupabaseInstance, { metadata: { name: 'alias' }, spec: { projectName: 'held' } });
    await eventually(() => expect(standby.manager.informer(SupabaseInstance).get({ name: 'alias' })).toBeDefined());
    expect(await create('held')).toMatchObject(refusal(409, 'this project name belongs to instance alias'));
  });

  it.each(['Shop', 'a_b', '-a', 'a.b', 'a b', 'é', 'a\n', 'A'.repeat(57), 'a'.repeat(57)])(
    'gives the rule for the name %j',
    async (name) => {
      expect(await create(name)).toMatchObject(refusal(400, projectNameRule));
    },
  );

  it.each([
    ['{}', 400, 'project name is required'],
    ['{"name": ""}', 400, 'project name is required'],
    ['{"name": "a", "export_credentials_to": "team"}', 400, 'export_credentials_to must be a list of namespaces'],
    ['{"name": "a", "export_credentials_to": ["A b"]}', 400, 'export_credentials_to must be a list of namespaces'],
    ['{"name": ', 400, 'invalid request body'],
    ['', 400, 'invalid request body'],
    ['['.repeat(8000) + ']'.repeat(8000), 400, 'a request body has at most 64 levels of nesting'],
    [
      `{"name": "a", "export_credentials_to": ["a"${',0'.repeat(8000)}]}`,
      400,
      'export_credentials_to must be a list of namespaces',
    ],
    [`{"name": "big"}${' '.repeat(16 * 1024)}`, 413, 'a request body has at most 16384 bytes'],
  ])('refuses bad body %#', async (body, status, message) => {
    const answer = await call('POST /api/v1/instances', { body });
    expect([answer.status, answer.body]).toEqual([status, { message }]);
  });

  it('takes a body as an editor on Windows saves it', async () => {
    expect((await call('POST /api/instances', { body: '\uFEFF{\r\n"name": "7saved"\r\n}\r\n' })).status).toBe(202);
  });

  it.each(['GET ~', 'DELETE ~', 'POST ~/start', 'POST ~/stop', 'POST ~/restart', 'GET ~/logs'])(
    'answers %s with 404 for no instance',
    async (route) => {
      for (const name of ['absent', 'a%2Fb', 'a'.repeat(300)]) {
        expect(await call(route.replace('~', `/api/v1/instances/${name}`))).toMatchObject(
          refusal(404, 'instance not found'),
        );
      }
    },
  );

  it('stops the pods for one of several callers, and starts them again', async () => {
    await provisioned('nap');
    const replicas = async () => (await deploymentsOf('nap')).map(({ spec }) => spec.replicas);
    expect((await call('POST /api/instances/nap/start')).status).toBe(409);
    const stops = await Promise.all([1, 2, 3].map(() => call('POST /api/instances/nap/stop')));
    expect(stops.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
    await eventually(async () => expect([await replicas(), (await show('nap')).status]).toEqual([[0, 0], 'stopped']));

    expect(await call('POST /api/instances/nap/start')).toMatchObject({ status: 200, body: { status: 'Starting' } });
    expect((await show('nap')).status).toBe('provisioning');
    await eventually(async () => expect(await replicas()).toEqual([1, 1]));
  });

  it("restarts the instance's own Deployments, and the operator does not undo it", async () => {
    await provisioned('roll');
    const [{ spec }] = await deploymentsOf('roll');
    await client.create(kinds.Deployment, { metadata: { name: 'tenants', namespace: 'supa-roll' }, spec });
    const answer = await call('POST /api/instances/roll/restart');
    expect(answer).toMatchObject({ status: 200, body: { status: 'Restarting', restarted: 2 } });

    await client.patch(SupabaseInstance, { name: 'roll' }, { spec: { auth: { replicas: 3 } } });
    await eventually(async () => expect((await deploymentsOf('roll'))[0].spec.replicas).toBe(3));
    const stamps = (await deploymentsOf('roll')).map(
      ({ spec }) => spec.template.metadata.annotations['kubectl.kubernetes.io/restartedAt'],
    );
    expect(stamps).toEqual([time, time, undefined]);
  });

  it("gives an instance that was refused a project's name no hold on that project", async () => {
    await provisioned('owned');
    await client.create(SupabaseInstance, { metadata: { name: 'rival' }, spec: { projectName: 'owned' } });
    const metadata = { namespace: 'supa-owned', name: 'theirs', labels: namesOf({ projectName: 'owned' }).labels };
    await client.create(kinds.Pod, { metadata, spec: { containers: [{ name: 'main', image: 'none' }] } });
    await eventually(async () => expect((await call('GET /api/instances/rival')).body.instance.status).toBe('failed'));
    expect((await call('POST /api/instances/rival/restart')).status).toBe(500);
    expect((await call('GET /api/instances/rival/logs')).body).not.toContain('theirs');
  });

  it('shows why one has failed, and has nothing of it to restart or read', async () => {
    await client.create(kinds.Namespace, { metadata: { name: 'supa-foreign' } });
    await create('foreign');
    const failed = { status: 'failed', error_message: expect.stringContaining('supa-foreign') };
    await eventually(async () => expect(await show('foreign')).toMatchObject(failed));
    expect(await call('POST /api/instances/foreign/restart')).toMatchObject(
      refusal(500, 'no deployments found for this instance'),
    );
    expect(await call('GET /api/instances/foreign/logs')).toMatchObject({
      status: 200,
      body: 'No pods found for this instance\n',
    });
  });

  it('reads the log of each container, and says so where there is none', async () => {
    await provisioned('chatty');
    const [{ spec }] = await deploymentsOf('chatty');
    const pod = (name, labels) => ({
      metadata: { name, namespace: 'supa-chatty', labels },
      spec: { initContainers: [{ name: 'first', image: 'x' }], containers: [{ name: 'main', image: 'x' }] },
    });
    await client.create(kinds.Pod, pod('ours', spec.template.metadata.labels));
    await client.create(kinds.Pod, pod('tenants', {}));
    // There is no kubelet here to answer for the API server.
    standby.proxy.intercept = ({ path }) => {
      const [, container, lines] = /\/log\?container=(\w+)&tailLines=(\d+)/.exec(path) ?? [];
      if (container === undefined) return undefined;
      return container === 'first'
        ? { status: 200, body: `${lines} lines\n` }
        : { status: 400, body: 'waiting to start' };
    };
    const logs = (query) => call(`GET /api/instances/chatty/logs${query}`);

    const { headers, body } = await logs('?lines=7');
    expect(headers.get('content-type')).toBe('text/plain; charset=utf-8');
    expect(body).toMatch(
      /^=== Logs from pod: ours ===\n--- Container: first ---\n7 lines\n\n--- Container: main ---\nError getting logs: .*waiting to start\n\n$/,
    );
    for (const query of ['', '?lines=', '?lines=many', '?lines=-1', '?lines=0', '?lines=1.5', '?lines=1&lines=2']) {
      expect((await logs(query)).body).toContain('\n100 lines\n');
    }
    expect(await logs('?lines=10001')).toMatchObject(refusal(400, 'lines is at most 10000'));
    standby.proxy.intercept = undefined;
  });

  it("carries each request's trace into the reconcile on another replica", async () => {
    const requests = [['POST /api/instances', { name: 'traced' }], ['POST ~/stop'], ['POST ~/restart'], ['DELETE ~']];
    for (const [index, [route, body]] of requests.entries()) {
      const traceId = String(index + 1).repeat(32);
      const headers = { traceparent: `00-${traceId}-${'a'.repeat(16)}-01` };
      await call(route.replace('~', '/api/instances/traced'), { body, headers });
      const inTrace = ({ spans }) => spans.filter((span) => span.spanContext().traceId === traceId);
      await eventually(() => {
        const [request] = inTrace(standby);
        expect(inTrace(leader)[0].parentSpanContext.spanId).toBe(request.spanContext().spanId);
      });
      await leader.idle();
    }
    expect((await show('traced')).status).toBe('deleting');
  });
});

describe('Kubernetes tokens', () => {
  it.each([
    [undefined, 'missing authorization header'],
    ['Basic YTpi', 'invalid authorization header format'],
    ['Bearer', 'invalid authorization header format'],
    ['Bearer sk_unknown', 'invalid API key'],
    ['bearer unknown', 'invalid JWT token'],
  ])('refuses the header %j before it reads the body', async (authorization, message) => {
    const answer = await callApi(standby, 'POST /api/instances', {
      body: '{',
      headers: authorization ? { authorization } : {},
    });
    expect(answer).toMatchObject(refusal(401, message));
  });

  const routes = {
    list: ['GET /api/instances'],
    create: ['POST /api/instances'],
    get: ['GET ~'],
    delete: ['DELETE ~'],
    patch: ['POST ~/start', 'POST ~/stop', 'POST ~/restart'],
    log: ['GET ~/logs'],
  };
  it.each(Object.keys(routes))('opens to the right %s its routes and no others', async (right) => {
    const rule = right === 'log' ? { verbs: ['get'], resources: ['supabaseinstances/log'] } : { verbs: [right] };
    const token = await tokenWith(`may-${right}`, rule);
    await eventually(async () => {
      const open = [];
      for (const route of Object.values(routes).flat()) {
        const { status } = await call(route.replace('~', '/api/instances/absent'), { token });
        if (status !== 403) open.push(route);
      }
      expect(open).toEqual(routes[right]);
    });
  });

  it('confines a user to named instances, and knows who they are', async () => {
    await create('mine');
    const token = await tokenWith('owner', { verbs: ['get'], resourceNames: ['mine'] });
    const username = 'system:serviceaccount:default:owner';
    await eventually(async () => expect((await call('GET /api/instances/mine', { token })).status).toBe(200));
    expect(await call('GET /api/instances/other', { token })).toMatchObject(
      refusal(403, `${username} may not get supabaseinstances in API group supacontrol.qubitquilt.com`),
    );
    expect((await call('GET /api/auth/me', { token })).body.user).toMatchObject({
      id: 0,
      username,
      role: 'kubernetes',
    });
    expect((await call('GET /api/auth/api-keys', { token })).status).toBe(403);
    expect((await call('POST /api/auth/login', { body: { username: 'admin', password: 'admin' } })).status).toBe(501);
    expect(JSON.stringify([standby.logs, standby.spans.map(({ attributes }) => attributes)])).not.toContain(token);
  });

  it('admits nobody while reviews fail, and logs why under the id of the request', async () => {
    standby.proxy.intercept = ({ path }) =>
      path.includes('subjectaccessreviews') ? { status: 503, body: 'away' } : undefined;
    const { status, headers, body } = await create('unreviewed');
    standby.proxy.intercept = undefined;
    expect([status, await show('unreviewed')]).toEqual([500, undefined]);
    expect(body.message).not.toContain('away');
    const logged = { requestId: headers.get('x-request-id'), cause: expect.stringContaining('away') };
    expect(standby.logs).toContainEqual(expect.objectContaining(logged));
  });
});

describe('the server', () => {
  it('serves health and metrics with no token, and counts by route, not by path', async () => {
    await Promise.all([call('GET /api/v1/instances/made-up'), call('GET /made-up')]);
    expect((await callApi(standby, 'GET /healthz')).body).toEqual({ status: 'healthy', time });
    const { body } = await callApi(standby, 'GET /metrics');
    expect(body).toContain(
      'supacontrol_api_requests_total{endpoint="/api/v1/instances/:name",method="GET",status_code="404"}',
    );
    expect(body).toContain('supacontrol_api_request_duration_seconds_bucket{endpoint="/healthz",method="GET"');
    expect(body).not.toContain('made-up');
  });

  it('lets a page on any origin call it', async () => {
    const asking = {
      origin: 'https://ui.example',
      'access-control-request-method': 'DELETE',
      'access-control-request-headers': 'authorization',
    };
    const { headers } = await callApi(standby, 'OPTIONS /api/instances/shop', { headers: asking });
    expect(Object.fromEntries(headers)).toMatchObject({
      'access-control-allow-origin': '*',
      'access-control-allow-methods': expect.stringContaining('DELETE'),
      'access-control-allow-headers': 'authorization',
    });
    const refused = await callApi(standby, 'GET /api/instances', {
      headers: { origin: asking.origin, 'x-request-id': 'mine-1' },
    });
    expect(Object.fromEntries(refused.headers)).toMatchObject({
      'access-control-allow-origin': '*',
      'x-request-id': 'mine-1',
    });
  });

  it('describes in OpenAPI the routes of the docs, with the rules that it enforces', async () => {
    const { body: document } = await callApi(standby, 'GET /api/v1/openapi.json');
    const described = Object.entries(document.paths).flatMap(([path, item]) =>
      Object.keys(item).map((method) => `${method.toUpperCase()} ${path}`),
    );
    const page = await readFile(join(workspaceRoot, 'docs/supabase/api.md'), 'utf8');
    expect(described.sort()).toEqual([...page.matchAll(/^\| `([A-Z]+ \/\S+)`/gm)].map(([, route]) => route).sort());

    const { requestBody, responses } = document.paths['/api/v1/instances'].post;
    expect(requestBody.content['application/json'].schema.properties.name).toMatchObject({
      maxLength: 56,
      pattern: expect.any(String),
    });
    expect(requestBody.content['application/json'].schema).toMatchObject({
      properties: { export_credentials_to: { type: 'array', items: { type: 'string' } } },
      required: ['name'],
    });
    expect(Object.keys(responses)).toEqual(['202', '400', '401', '403', '409']);
    expect(document.components.schemas.Instance.properties.status.enum).toContain('running');
    expect(document.paths['/api/v1/instances/{name}/logs'].get.parameters).toContainEqual(
      expect.objectContaining({ name: 'lines', required: false, schema: expect.objectContaining({ maximum: 10_000 }) }),
    );
  });

  it('does not start on a port that is taken', async () => {
    const starting = startApp(app, {
      kubeconfig: plane.kubeconfig,
      env: { SERVER_PORT: new URL(apiUrlOf(leader)).port },
    });
    await expect(starting).rejects.toThrow(/SERVER_PORT: .*EADDRINUSE/);
  });

  it('runs the examples of the docs', async () => {
    const blocks = codeBlocks('docs/supabase/api.md').filter(({ heading }) => heading === 'Use a Kubernetes token');
    const [, ...examples] = await runShellExamples(blocks, {
      env: { API: apiUrlOf(leader), KUBECONFIG: plane.kubeconfig },
    });
    expect(examples.map(({ printed }) => JSON.parse(printed))).toMatchObject(
      examples.map(({ shown }) => JSON.parse(shown)),
    );
  });
});
