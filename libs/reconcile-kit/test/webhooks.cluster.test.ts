import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import {
  appImage,
  codeBlocks,
  eventually,
  isFullRun,
  nodeStartTimeoutMs,
  startNode,
  tempFolder,
  workspaceRoot,
} from '@trimtab/testbed';
import { execa } from 'execa';
import { pause } from '../src/index.ts';

const page = 'docs/kit/webhooks.md';
// A node of its own costs more than all the kit's other tests of webhooks, which reach a Service without one.
const inFullRuns = isFullRun ? describe : describe.skip;

inFullRuns("the manual's operator, as pods behind a Service", () => {
  let folder, node;

  beforeAll(async () => {
    folder = tempFolder('webhook-pods');
    folder.write({ 'package.json': '{"type":"module"}', 'src/main.ts': codeBlocks(page, 'ts')[0].text });
    symlinkSync(join(workspaceRoot, 'node_modules'), join(folder.path, 'node_modules'));
    const inFolder = execa({ cwd: folder.path });
    const bundle = join(folder.path, 'bundle');
    await inFolder`node ${join(workspaceRoot, 'tools/src/bundle.ts')} ${bundle}`;
    node = await startNode({ images: [{ ...appImage('reports', '1', bundle), names: ['localhost/reports:1'] }] });
    await node.apply((await inFolder`node bundle/main.js manifests`).stdout);
    await node.apply(codeBlocks(page, 'yaml')[0].text);
  }, nodeStartTimeoutMs);

  afterAll(async () => {
    await node?.stop();
    folder?.remove();
  });

  it(
    'fails no request while its Secret is deleted and every pod is replaced',
    async () => {
      const submit = (spec) => {
        const report = { apiVersion: 'example.com/v1', kind: 'Report', metadata: { name: 'a' }, spec };
        return node.request('POST', '/apis/example.com/v1/namespaces/default/reports?dryRun=All', report);
      };
      const rolledOut = () => node.kubectl(['rollout', 'status', 'deployment/reports', '--timeout=150s']);
      await rolledOut();
      await eventually(() => expect(submit({ template: 'missing' })).rejects.toThrow('names no ConfigMap'));

      const outcomes = new Set();
      let isLoaded = true;
      const load = (async () => {
        for (; isLoaded; await pause(50)) outcomes.add(await submit({}).then(({ spec }) => spec.timeZone, String));
      })();
      try {
        await node.kubectl(['delete', 'secret', 'reports-webhook-tls']);
        await eventually(() => node.request('GET', '/api/v1/namespaces/default/secrets/reports-webhook-tls'));
        await node.kubectl(['rollout', 'restart', 'deployment/reports']);
        await rolledOut();
        await eventually(async () =>
          expect((await node.request('GET', '/api/v1/namespaces/default/pods')).items).toHaveLength(2),
        );
      } finally {
        isLoaded = false;
        await load;
      }
      expect([...outcomes]).toEqual(['UTC']);
    },
    nodeStartTimeoutMs,
  );
});
