// The upgrade itself. It runs once, before any test, and takes every registered part through the same stages.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, jest } from '@jest/globals';
import { chartNamespace, controllers, installChart, waitForDeployments, workspace } from '@trimtab/local-cluster';
import { reconcileNowAnnotation } from '@trimtab/reconcile-kit';
import { ourCrds, type ImageRecipe } from '@trimtab/testbed';
import { buildRelease, releasedCommit } from '../../src/compatibility/release.ts';
import {
  describeCluster,
  expectReady,
  get,
  list,
  node,
  patch,
  patiently,
  startCluster,
  stopCluster,
} from './cluster.ts';
import { databaseSettings, startDatabase } from './database.ts';

interface Part<Stored, State> {
  images?: ImageRecipe[];
  /** Stores things with the release, and returns what the part's tests need to know of them. */
  fill: () => Promise<Stored>;
  /** Reads what the upgrade must leave alone: once before it, and once when the new controllers have done their work. */
  observe: (stored: Stored) => Promise<State>;
}

export const adminPassword = 'only-for-this-test';

const absentServices = ['auth', 'rest', 'realtime', 'storage', 'meta', 'studio', 'functions'];

/** Both charts get these. */
const values = {
  'supabase-operator': {
    settings: {
      ...databaseSettings,
      ADMIN_PASSWORD: adminPassword,
      JWT_SECRET: 'signs-the-login-tokens-of-this-test',
      DEFAULT_INGRESS_DOMAIN: 'supabase.test',
      COMPONENT_DEFAULTS: Object.fromEntries(absentServices.map((name) => [name, { enabled: false }])),
    },
  },
  'signal-controller': { settings: databaseSettings },
  // With no standby, the BIND pods have no primary for a while.
  'dns-zone-controller': { replicas: 1 },
};

const parts = [];

/** Registers a part. Its tests call the returned function, which throws if the part did not get through the upgrade. */
export function acrossUpgrade<Stored, State>(part: Part<Stored, State>) {
  const outcome = {} as { stored: Stored; before: State; after: State; error?: Error };
  parts.push({ ...part, outcome });
  return () => {
    if (outcome.error) throw outcome.error;
    return outcome;
  };
}

/** A part that fails drops out, so that the others still report. */
async function forEachPart(result: 'stored' | 'before' | 'after', step: 'fill' | 'observe') {
  const take = async ({ outcome, [step]: act }) => {
    try {
      outcome[result] = await act(outcome.stored);
    } catch (cause) {
      outcome.error = new Error(`A part failed to ${step}.\n${await describeCluster()}`, { cause });
    }
  };
  await Promise.all(parts.filter(({ outcome }) => !outcome.error).map(take));
}

async function install(release?: string) {
  const imageCache = join(workspace, '.local', 'cache', 'images');
  await installChart(node, { controllers: controllers(release), values, imageCache, release });
  await waitForDeployments(node, chartNamespace);
}

/** The path of every object of Trimtab's kinds. */
async function ourObjects() {
  const pathsOf = async ({ spec: { group, versions, names } }) => {
    const api = `/apis/${group}/${versions[0].name}`;
    return (await list(`${api}/${names.plural}`)).map(({ metadata: { namespace, name } }) =>
      [api, ...(namespace ? ['namespaces', namespace] : []), names.plural, name].join('/'),
    );
  };
  return (await Promise.all(ourCrds().map(pathsOf))).flat();
}

let requests = 0;

/** Asks for a full pass over an object, and waits until a controller has made it and the object is ready. */
export async function reconcileNow(path: string) {
  const request = `upgrade-test-${++requests}`;
  await patch(path, { metadata: { annotations: { [reconcileNowAnnotation]: request } } });
  return patiently(async () => {
    const object = await get(path);
    expect({ path, handled: object.status.lastHandledReconcileAt }).toEqual({ path, handled: request });
    return expectReady(object);
  });
}

/** That nothing has changed says little until the new controllers, and only they, have been over every object. */
async function untilTakenOver() {
  await patiently(async () => {
    const pods = await list(`/api/v1/namespaces/${chartNamespace}/pods`);
    expect(pods.map(({ spec }) => spec.containers[0].image).filter((image) => image.endsWith(':released'))).toEqual([]);
  });
  const paths = await ourObjects();
  // Twice, because a first pass may only record in status what the next one acts on.
  for (let pass = 0; pass < 2; pass++) await Promise.all(paths.map(reconcileNow));
}

jest.setTimeout(1_500_000);

beforeAll(async () => {
  const images = parts.flatMap((part) => part.images ?? []);
  const started = startCluster(images).then(startDatabase);
  // The node must have started before `afterAll` can stop it, also if the build fails.
  const [release] = await Promise.all([buildRelease(releasedCommit()), started]).finally(() => started);
  try {
    await install(release);
    await forEachPart('stored', 'fill');
    await forEachPart('before', 'observe');
    await install();
    await untilTakenOver();
    await forEachPart('after', 'observe');
  } catch (cause) {
    throw new Error(`The upgrade failed.\n${await describeCluster()}`, { cause });
  }
});

afterAll(stopCluster);
