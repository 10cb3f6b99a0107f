import * as k8s from '@kubernetes/client-node';
import { concurrency, Sample, writesFor } from '../sample.ts';
import { count, job, limited, untilGo } from './job.ts';

const { namespace } = job;
const config = new k8s.KubeConfig();
config.loadFromDefault();
const custom = config.makeApiClient(k8s.CustomObjectsApi);
const core = config.makeApiClient(k8s.CoreV1Api);
const samples = { group: Sample.group, version: Sample.version, plural: Sample.plural, namespace };
const asApply = k8s.setHeaderOptions('Content-Type', k8s.PatchStrategy.ServerSideApply);

const converge = limited(concurrency, async (sample: Sample) => {
  const { name } = sample.metadata;
  const { child, status } = writesFor(sample);
  await core.patchNamespacedConfigMap({ name, namespace, body: child, fieldManager: 'bench', force: true }, asApply);
  await custom.replaceNamespacedCustomObjectStatus({ ...samples, name, body: { ...sample, status } });
  count();
});

const owners = k8s.makeInformer(config, `/apis/${Sample.apiVersion}/namespaces/${namespace}/samples`, () =>
  custom.listNamespacedCustomObject(samples),
);
const children = k8s.makeInformer(config, `/api/v1/namespaces/${namespace}/configmaps`, () =>
  core.listNamespacedConfigMap({ namespace }),
);
owners.on('add', (sample) => converge(sample as unknown as Sample));

await untilGo();
await Promise.all([owners.start(), children.start()]);
