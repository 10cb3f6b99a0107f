import { GenericKind, K8s, kind, RegisterKind } from 'kubernetes-fluent-client';
import { concurrency, Sample, writesFor } from '../sample.ts';
import { count, job, limited, untilGo } from './job.ts';

class FluentSample extends GenericKind {}
RegisterKind(FluentSample, { group: Sample.group, version: Sample.version, kind: Sample.kind, plural: Sample.plural });

const converge = limited(concurrency, async (sample: Sample) => {
  const { child, status } = writesFor(sample);
  await K8s(kind.ConfigMap).Apply(child, { force: true });
  await K8s(FluentSample).PatchStatus({ metadata: { name: sample.metadata.name, namespace: job.namespace }, status });
  count();
});

const seen = new Set<string>();
const owners = K8s(FluentSample)
  .InNamespace(job.namespace)
  .Watch((object) => {
    const sample = object as unknown as Sample;
    if (!seen.has(sample.metadata.uid)) converge(sample);
    seen.add(sample.metadata.uid);
  });
const children = K8s(kind.ConfigMap)
  .InNamespace(job.namespace)
  .Watch(() => undefined);

await untilGo();
await Promise.all([owners.start(), children.start()]);
