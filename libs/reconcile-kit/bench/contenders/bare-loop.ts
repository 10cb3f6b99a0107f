// No cache, watch, queue, lease or comparison: one list, and then the writes, straight on an undici pool.
import type { RequestOptions } from 'node:https';
import { KubeConfig } from '@kubernetes/client-node';
import { Pool } from 'undici';
import { concurrency, Sample, writesFor } from '../sample.ts';
import { count, job, limited, untilGo } from './job.ts';

const config = new KubeConfig();
const options: RequestOptions = {};
config.loadFromDefault();
await config.applyToHTTPSOptions(options);
const pool = new Pool(config.getCurrentCluster()?.server ?? '', { connect: { ca: options.ca }, allowH2: false });
const authorization = `Bearer ${config.getCurrentUser()?.token ?? ''}`;

async function call(method: string, path: string, body?: object, type = 'application/json'): Promise<unknown> {
  const headers = { authorization, 'content-type': type };
  const answer = await pool.request({ method, path, headers, body: body && JSON.stringify(body) });
  if (answer.statusCode >= 300) throw new Error(await answer.body.text());
  return answer.body.json();
}

// As the kit sends it, since `fieldValidation` spares the API server some work.
const query = 'fieldManager=bench&fieldValidation=Ignore';
const samples = `/apis/${Sample.apiVersion}/namespaces/${job.namespace}/samples`;
const converge = limited(concurrency, async (sample: Sample) => {
  const { child, status } = writesFor(sample);
  const childPath = `/api/v1/namespaces/${job.namespace}/configmaps/${child.metadata.name}`;
  await call('PATCH', `${childPath}?${query}&force=true`, child, 'application/apply-patch+yaml');
  await call('PUT', `${samples}/${sample.metadata.name}/status?${query}`, { ...sample, status });
  count();
});

await untilGo();
for (const sample of ((await call('GET', samples)) as { items: Sample[] }).items) converge(sample);
