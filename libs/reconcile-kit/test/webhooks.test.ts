import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { connect } from 'node:tls';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { eventually, startControlPlane } from '@trimtab/testbed';
import { execa } from 'execa';
import { Agent, request } from 'undici';
import { collectionPath, done, kinds, Manager, pause, toCrd, toRbac } from '../src/index.ts';
import { Webhooks } from '../src/webhooks.ts';
import { backupsIn } from './webhooks/backups.ts';
import { gadgetsIn, refuseOddSizes } from './webhooks/gadgets.ts';
import { startStage } from './webhooks/stage.ts';

const [minute, hour, day] = [60_000, 3600_000, 24 * 3600_000];
let cluster;
const stages = [];

beforeAll(async () => {
  cluster = await startControlPlane();
});

afterAll(async () => {
  await Promise.all(stages.map((stage) => stage.stop()));
  await cluster?.stop();
});

async function stageFor(namespace, options?) {
  const stage = await startStage(cluster, namespace, options);
  stages.push(stage);
  const { client, ref } = stage;
  const Gadget = gadgetsIn(`${namespace}.example`);
  await client.apply(kinds.CustomResourceDefinition, toCrd(Gadget));
  await eventually(() => client.list(Gadget));
  const secretRef = ref('backups-webhook-tls');
  const configuration = `/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/backups.${namespace}`;
  const decode = (base64) => Buffer.from(base64, 'base64').toString();
  return {
    ...stage,
    Gadget,
    secretRef,
    configuration,
    create: (name, spec, metadata = {}) => client.create(Gadget, { metadata: { ...ref(name), ...metadata }, spec }),
    untilValidating: () => stage.untilRefused(Gadget, { spec: { size: 1 } }, 'must be even'),
    stored: async (key) => decode((await client.get(kinds.Secret, secretRef)).data[key]),
    bundle: async () => decode((await cluster.request('GET', configuration)).webhooks[0].clientConfig.caBundle),
  };
}

describe('admission', () => {
  it.concurrent('defaults come before validation, which refuses with every reason and warns', async () => {
    const { client, ref, Gadget, add, create, untilValidating } = await stageFor('hooks');
    const seen = [];
    const replica = await add((webhooks) =>
      webhooks.admit(Gadget, {
        setDefaults({ metadata, spec }, { user }) {
          spec.size ??= 2;
          spec.parts?.forEach((part) => (part.count ??= part.name.length));
          metadata.labels = { 'made/by': user.username, ...metadata.labels };
        },
        validate(gadget, request) {
          const { spec } = gadget;
          seen.push({ name: gadget.metadata.name, dryRun: request.dryRun, colour: spec.colour });
          refuseOddSizes(gadget, request);
          if (request.old && spec.size < request.old.spec.size) request.refuse('cannot shrink', 'spec.size');
          if (spec.colour === 'grey') request.warn('grey is\ndull');
        },
      }),
    );
    await untilValidating();
    await eventually(() => create('bare', undefined));
    expect(await client.get(Gadget, ref('bare'))).toMatchObject({
      metadata: { labels: { 'made/by': 'admin' } },
      spec: { size: 2 },
    });
    const parts = [{ name: 'abc' }, { name: 'd', count: 9 }];
    expect((await create('a', { size: 4, parts })).spec.parts).toEqual([{ name: 'abc', count: 3 }, parts[1]]);

    const kubectl = (spec, ...flags) => {
      const input = JSON.stringify({ apiVersion: Gadget.apiVersion, kind: 'Gadget', metadata: ref('a'), spec });
      const env = { KUBECONFIG: cluster.kubeconfig, KUBECACHEDIR: `${cluster.kubeconfig}.cache` };
      return execa({ env, input, reject: false })`kubectl apply --server-side --force-conflicts -f - ${flags}`;
    };
    expect((await kubectl({ size: 3, colour: 'grey' })).stderr.split('\n')).toEqual([
      'Warning: grey is dull',
      'The Gadget "a" is invalid: ',
      '* spec.size: must be even',
      '* spec.size: cannot shrink',
    ]);
    expect(await kubectl({ size: 6 }, '--dry-run=server')).toMatchObject({ exitCode: 0 });
    expect(seen.at(-1)).toEqual({ name: 'a', dryRun: true, colour: 'red' });
    expect((await client.get(Gadget, ref('a'))).spec.size).toBe(4);

    await expect(create('b', { word: 'forbidden' })).rejects.toThrow('spec.word: is a forbidden word');
    await expect(create('b', { parts: 'none' })).rejects.toThrow('spec.parts in body must be of type array');
    expect(await replica.metric('controller_runtime_webhook_requests_total', { code: '500' })).toBe(0);
  });

  it.concurrent('a deletion can be refused, and the removal of a finalizer cannot, even with no replica', async () => {
    const { client, ref, Gadget, add, create, untilValidating } = await stageFor('deletion');
    const finalizers = ['test.example/a', 'test.example/b', 'test.example/c'];
    await create('older', { size: 1, word: 'forbidden' }, { finalizers });
    await create('kept', { size: 2, word: 'keep' });
    const validateDeletion = ({ spec }, { refuse }) => void (spec.word === 'keep' && refuse('it is to be kept'));
    const replica = await add((webhooks) => webhooks.admit(Gadget, { validate: refuseOddSizes, validateDeletion }));
    await untilValidating();
    await expect(client.delete(Gadget, ref('kept'))).rejects.toMatchObject({
      code: 403,
      message: expect.stringContaining('it is to be kept'),
    });

    const patch = (metadata, spec?) => client.patch(Gadget, ref('older'), { metadata, spec });
    await patch({ finalizers: finalizers.slice(1) });
    await expect(patch({ finalizers: finalizers.slice(2), labels: { a: 'b' } })).rejects.toThrow('must be even');
    await client.delete(Gadget, ref('older'));
    await expect(patch({ finalizers: [] }, { size: 3, word: null })).rejects.toThrow('must be even');

    await replica.stop();
    await expect(create('new', { size: 2 })).rejects.toThrow('failed calling webhook');
    await client.delete(Gadget, ref('older'));
    await patch({ finalizers: null, annotations: { by: 'hand' } });
    expect(await client.find(Gadget, ref('older'))).toBeUndefined();
  });

  it.concurrent('shards label an object that is older than a rule, and correct its label with no replica', async () => {
    const { client, ref, Gadget, add, create, untilValidating } = await stageFor('shards');
    const label = 'partition.reconcile-kit/backups.gadget';
    const stored = () => client.get(Gadget, ref('older'));
    const patch = (labels) => client.patch(Gadget, ref('older'), { metadata: { labels } });
    await create('older', { size: 1 }, { labels: { team: 'a' } });
    const register = (webhooks, manager) => {
      webhooks.admit(Gadget, { setDefaults: ({ spec }) => void (spec.word ??= 'new'), validate: refuseOddSizes });
      manager.control({ kind: Gadget, shardCache: true, reconcile: async () => done() });
    };
    const replica = await add(register, { scaling: 'shard' });
    await untilValidating();
    const partition = await eventually(async () => (await stored()).metadata.labels[label].toString());
    await patch({ [label]: String((Number(partition) + 1) % 240) });
    await eventually(async () => expect((await stored()).metadata.labels[label]).toBe(partition));
    for (const other of [{ team: 'b' }, { team: null }, { more: 'c' }])
      await expect(patch({ [label]: null, ...other })).rejects.toThrow('must be even');

    await replica.stop();
    expect((await patch({ [label]: null })).metadata.labels).toEqual({ team: 'a' });
    await expect(patch({ team: 'b' })).rejects.toThrow('failed calling webhook');
  });

  it.concurrent('a hook that throws or hangs is left to the failure policy, and its signal aborts', async () => {
    const { Gadget, add, create, untilValidating } = await stageFor('failures');
    const signals = [];
    const validate = (gadget, request) => {
      if (gadget.spec.word === 'throw') throw new Error('the hook has a bug');
      signals.push(request.signal);
      return gadget.spec.word === 'hang' ? new Promise(() => {}) : refuseOddSizes(gadget, request);
    };
    const strict = await add((webhooks) => webhooks.admit(Gadget, { validate, validateDeletion() {} }));
    await untilValidating();
    await expect(create('a', { size: 2, word: 'throw' })).rejects.toThrow('the hook has a bug');
    await strict.stop();

    // This release has one webhook fewer, which its manifests must remove although the kit has written into it.
    const lenient = await add((webhooks) =>
      webhooks.admit(Gadget, { validate, failurePolicy: 'Ignore', timeoutSeconds: 1 }),
    );
    await untilValidating();
    await eventually(() => create('a', { size: 2, word: 'throw' }));
    await create('b', { size: 2, word: 'hang' });
    await eventually(() => expect(signals.at(-1).aborted).toBe(true));
    expect(lenient.logs).toContainEqual(expect.objectContaining({ msg: 'a webhook failed' }));
  });

  it.concurrent("a built-in kind is admitted everywhere but in the operator's own namespace", async () => {
    const { client, ref, add } = await stageFor('built-in');
    const labels = { checked: 'yes' };
    const validate = (_, { refuse }) => refuse('no');
    await add((webhooks) => webhooks.admit(kinds.ConfigMap, { objectSelector: { matchLabels: labels }, validate }));
    const create = (metadata) => client.create(kinds.ConfigMap, { metadata: { ...metadata, generateName: 'a-' } });
    await eventually(() =>
      expect(create({ name: '', namespace: 'default', labels })).rejects.toThrow('denied the request: no'),
    );
    await create({ name: '', namespace: 'default' });
    await create({ ...ref(''), labels });
  });

  it.concurrent('the server refuses what is no review, or too large, and goes on', async () => {
    const { Gadget, add, stored, untilValidating } = await stageFor('requests');
    const { port, idle } = await add((webhooks) => webhooks.admit(Gadget, { validate: refuseOddSizes }));
    await idle();
    const dispatcher = new Agent({ connect: { ca: await stored('ca.crt') } });
    const call = async (path, options) => {
      const { statusCode, body } = await request(`https://127.0.0.1:${port}${path}`, {
        dispatcher,
        method: 'POST',
        ...options,
      });
      return `${statusCode} ${await body.text()}`;
    };
    const path = '/validate/gadgets.requests.example';
    expect(await call('/readyz', { method: 'GET' })).toBe('200 ok');
    expect(await call('/other')).toMatch(/^404/);
    expect(await call(path, { method: 'GET' })).toMatch(/^405/);
    expect(await call(path, { body: '{"password' })).toBe('400 the body is not JSON');
    expect(await call(path, { body: '{"request":{"uid":"1"}}' })).toMatch(/^400 the body is no review/);
    const tooLarge = Buffer.alloc(7 * 1024 * 1024 + 1);
    for (const body of [tooLarge, [tooLarge].values()])
      expect(await call(path, { body })).toBe('413 a request may have at most 7340032 bytes');
    await dispatcher.close();
    await untilValidating();
  });
});

/** Rounds of three writes at once, of which one must be refused. With `Old`, a fourth needs a conversion. */
function startLoad({ client, ref, Gadget }, Old?) {
  const load = { answered: 0, failures: [], afterRound: undefined, stop: undefined };
  let isRunning = true;
  async function write(kind, spec, expected = 'admitted') {
    const body = { apiVersion: kind.apiVersion, kind: kind.kind, metadata: ref('load'), spec };
    const path = `${collectionPath(kind, body.metadata.namespace)}?dryRun=All`;
    const outcome = await client.json({ method: 'POST', path, body }).then(() => 'admitted', String);
    if (!outcome.includes(expected)) load.failures.push(outcome);
  }
  async function work() {
    while (isRunning) {
      const writes = [
        write(Gadget, { size: 1 }, 'must be even'),
        write(Gadget, { size: 2 }),
        write(Gadget, { size: 4 }),
      ];
      await Promise.all([...writes, Old && write(Old, { cron: 'daily' })]);
      await load.afterRound?.();
      load.answered += 1;
      await pause(150);
    }
  }
  const working = work();
  load.stop = () => ((isRunning = false), working);
  stages.unshift(load);
  return load;
}

async function untilAnswered(load, more = 1) {
  const target = load.answered + more;
  await eventually(() => expect(load.answered).toBeGreaterThan(target));
}

/** Of the certificate that a replica serves now. It fails unless `ca` has signed that. */
async function servedSerial({ port }, ca) {
  const socket = connect({ host: '127.0.0.1', port, ca, checkServerIdentity: () => undefined });
  try {
    await once(socket, 'secureConnect');
    return socket.getPeerX509Certificate().serialNumber;
  } finally {
    socket.destroy();
  }
}

const count = (bundle) => bundle.match(/BEGIN/g).length;

describe('certificates', () => {
  it.concurrent(
    'no request fails while the leaf and the CA are renewed, the Secret is lost, and a replica stops',
    async () => {
      const options = { certificateLifetimeMs: 300 * day, authorityLifetimeMs: 360 * day };
      const stage = await stageFor('renewal', { viaService: true, options });
      const { client, Gadget, add, stored, bundle, secretRef } = stage;
      const { Old, versions } = backupsIn('renewal.example');
      // The API server checks by the real date. So the replicas' dates begin in the past, and move up to the present.
      let ago = 250 * day;
      const register = (webhooks, manager) => {
        manager.clock.date = () => new Date(Date.now() - ago);
        webhooks.admit(Gadget, { validate: refuseOddSizes });
        webhooks.convert(versions(), { migrationDelayMs: day });
      };
      const replicas = await Promise.all([add(register), add(register)]);
      const skipAndRetry = (error) => {
        for (const { clock } of replicas) clock.skip(3 * minute);
        throw error;
      };
      const advanceUntil = (check) => eventually(() => check().catch(skipAndRetry), { intervalMs: 400 });
      const untilAllServe = async (ca) => {
        await advanceUntil(async () => {
          const { serialNumber } = new X509Certificate(await stored('tls.crt'));
          for (const replica of replicas) expect(await servedSerial(replica, ca)).toBe(serialNumber);
        });
        await untilAnswered(load);
      };
      const newestCa = async () => new X509Certificate(await stored('ca.crt')).toString();
      await Promise.all(replicas.map(({ idle }) => idle()));
      await stage.untilValidating();
      await eventually(() => client.create(Old, { metadata: stage.ref('a'), spec: { cron: 'daily' } }));
      const load = startLoad(stage, Old);
      // An open connection would hide a certificate that the API server does not trust.
      load.afterRound = stage.closeConnections;
      const [firstCa, firstLeaf] = [await stored('ca.crt'), await stored('tls.crt')];

      ago = 45 * day;
      await advanceUntil(async () => expect(await stored('tls.crt')).not.toBe(firstLeaf));
      await untilAllServe(firstCa);
      expect(await bundle()).toBe(firstCa);

      // The CA is due. While one API object cannot be told of the new one, the leaf stays.
      const secondLeaf = await stored('tls.crt');
      const refuseCrd = ({ method, path }) =>
        method === 'PATCH' && path.includes('customresourcedefinitions') ? { status: 500 } : undefined;
      for (const { proxy } of replicas) proxy.intercept = refuseCrd;
      ago = 5 * day;
      let skips = 0;
      await advanceUntil(async () => expect(count(await bundle()) === 2 && (skips += 1) > 4).toBe(true));
      expect(await stored('tls.crt')).toBe(secondLeaf);
      await eventually(() =>
        expect(replicas[0].manager.problems).toContainEqual(expect.stringContaining("cannot inject the webhooks' CA")),
      );
      for (const { proxy } of replicas) proxy.intercept = undefined;
      const secondCa = await newestCa();
      await untilAllServe(secondCa);
      ago -= 2 * hour;
      await advanceUntil(async () => expect(await bundle()).toBe(secondCa));

      await client.delete(kinds.Secret, secretRef);
      await eventually(async () => expect(count(await bundle())).toBe(2));
      await untilAllServe(secondCa);
      await untilAllServe(await newestCa());

      load.afterRound = undefined;
      await untilAnswered(load);
      await replicas.pop().stop();
      await untilAnswered(load);
      await load.stop();
      expect(load.failures).toEqual([]);
    },
  );

  it.concurrent(
    'a damaged Secret and a lost CA bundle heal, and then nothing is written, also after a restart',
    async () => {
      const { client, Gadget, add, stored, bundle, secretRef, configuration, untilValidating } =
        await stageFor('healing');
      const register = (webhooks) => webhooks.admit(Gadget, { validate: refuseOddSizes });
      const first = await add(register);
      await untilValidating();
      const garbage = Buffer.from('garbage').toString('base64');
      for (const [key, value] of [
        ['tls.crt', garbage],
        ['tls.key', null],
        ['ca.crt', garbage],
        ['ca.key', garbage],
      ]) {
        await client.patch(kinds.Secret, secretRef, { data: { [key]: value, other: garbage } });
        await eventually(async () => expect(await stored(key)).toContain('-----BEGIN'));
        await eventually(async () => expect(await bundle()).toBe(await stored('ca.crt')));
        await servedSerial(first, await bundle());
      }
      expect(await stored('other')).toBe('garbage');
      const { webhooks, ...rest } = await cluster.request('GET', configuration);
      delete webhooks[0].clientConfig.caBundle;
      await cluster.request('PUT', configuration, { ...rest, webhooks });
      await eventually(async () => expect(await bundle()).toBe(await stored('ca.crt')));

      // With no replica left to remember the certificates, they are made anew.
      await first.stop();
      await client.patch(kinds.Secret, secretRef, { data: null });
      const second = await add(register);
      await second.idle();
      await untilValidating();
      await second.stop();

      const third = await add(register);
      await third.idle();
      const reads = () =>
        third.proxy.requests.filter(({ path }) => path.endsWith('/secrets/backups-webhook-tls')).length;
      const readsBefore = reads();
      await eventually(() => (third.clock.skip(day), expect(reads()).toBeGreaterThan(readsBefore + 1)), {
        intervalMs: 400,
      });
      expect(third.proxy.writes).toEqual([]);
    },
  );

  it.concurrent(
    'every replica serves, and one that is killed under load fails only the requests that it held',
    async () => {
      const stage = await stageFor('killed');
      const { client, ref, Gadget, add, create, nextPort, address, stored } = stage;
      const survivor = await add((webhooks) => webhooks.admit(Gadget, { validate: refuseOddSizes }));
      await stage.untilValidating();
      await eventually(() => expect(survivor.manager.leading).toBe(true));
      const port = await nextPort();
      const env = {
        KUBECONFIG: cluster.kubeconfig,
        POD_NAMESPACE: 'killed',
        OPTIONS: JSON.stringify({ ...address, port }),
      };
      const standby = execa({
        env,
        reject: false,
      })`node ${fileURLToPath(new URL('webhooks/killed-replica.ts', import.meta.url))}`;
      let load;
      try {
        await eventually(async () => servedSerial({ port }, await stored('ca.crt')));
        await stage.closeConnections();
        load = startLoad(stage);
        const admitted = [];
        await eventually(() => {
          const name = `kill-${admitted.length}`;
          return expect(create(name, { size: 2, word: 'kill' }).then(() => admitted.push(name))).rejects.toThrow(
            'failed calling webhook',
          );
        });
        expect((await standby).signal).toBe('SIGKILL');
        expect((await client.list(Gadget, ref(''))).map(({ metadata }) => metadata.name).sort()).toEqual(
          admitted.sort(),
        );
      } finally {
        standby.kill('SIGKILL');
      }
      await untilAnswered(load);
      const failuresAtKill = [...load.failures];
      await untilAnswered(load, 5);
      await load.stop();
      expect(load.failures).toEqual(failuresAtKill);
      expect(failuresAtKill.filter((failure) => !failure.includes('failed calling webhook'))).toEqual([]);
      expect(failuresAtKill.length).toBeLessThanOrEqual(3);
    },
  );
});

describe('setting up', () => {
  it.concurrent('the rights that the manager derives are enough, and name no other Secret or CRD', async () => {
    const { client, ref, Gadget, add, address, untilValidating } = await stageFor('rights');
    const { Old, versions } = backupsIn('rights.example');
    await client.apply(kinds.CustomResourceDefinition, toCrd(Old));
    await eventually(() => client.create(Old, { metadata: ref('a'), spec: { cron: 'daily' } }));
    const register = (webhooks) => {
      webhooks.admit(Gadget, { validate: refuseOddSizes });
      webhooks.convert(versions(), { migrationDelayMs: 300 });
    };
    const offline = new Manager({ name: 'backups', namespace: 'rights', offline: true });
    register(new Webhooks(offline, address));
    const rbac = toRbac(offline);
    await cluster.apply(...rbac);
    const unnamed = rbac
      .flatMap(({ rules = [] }) => rules)
      .filter(({ resourceNames, resources }) => !resourceNames && /secret|custom|webhook/.test(resources));
    expect(unnamed).toEqual([{ apiGroups: [''], resources: ['secrets'], verbs: ['create'] }]);

    const replica = await add(register, { kubeconfig: await cluster.kubeconfigFor('rights', 'backups') });
    await replica.idle();
    await untilValidating();
    const crd = () => client.get(kinds.CustomResourceDefinition, { name: 'backups.rights.example' });
    await eventually(async () => expect((await crd()).status.storedVersions).toEqual(['v2']));
  });

  it.concurrent(
    'a port in use and manifests that were never applied are problems, until they are put right',
    async () => {
      const { client, Gadget, add, nextPort, untilValidating } = await stageFor('problems');
      const port = await nextPort();
      const squatter = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
      let webhooks;
      const replica = await add((given) => (webhooks = given).admit(Gadget, { validate: refuseOddSizes }), {
        port,
        installs: false,
      });
      try {
        const problems = [
          expect.stringContaining("apply the webhooks' manifests"),
          expect.stringContaining('EADDRINUSE'),
        ];
        await eventually(() => expect(replica.manager.problems).toEqual(problems));
      } finally {
        squatter.close();
      }
      await webhooks.install(client);
      await replica.idle();
      await untilValidating();
    },
  );

  const Gadget = gadgetsIn('test.example');
  const service = { name: 'hooks' };
  it.each([
    ['must be https://host or https://host:port', { url: 'http://127.0.0.1:9443' }, []],
    ['must be https://host or https://host:port', { url: 'https://127.0.0.1/hooks' }, []],
    ['either a `service` or a `url`', {}, []],
    ['needs one of setDefaults, validate and validateDeletion', { service }, [{}]],
    ['from 1 to 30, not 31', { service }, [{ validate() {}, timeoutSeconds: 31 }]],
    ['is given twice', { service }, [{ validate() {} }, { validate() {} }]],
  ])('a mistake is named at once: %s', (message, options, hooks) => {
    expect(() => {
      const webhooks = new Webhooks(new Manager({ name: 'backups', offline: true }), options);
      for (const each of hooks) webhooks.admit(Gadget, each);
    }).toThrow(message);
  });
});
