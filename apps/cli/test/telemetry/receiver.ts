import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { nodeAddress, type LocalNode } from '@trimtab/local-cluster';
import { execa } from 'execa';

/** Each node has a network of its own, so the port is always free. */
export const receiverUrl = `http://${nodeAddress}:4318`;

const serviceOf = ({ attributes }) => attributes.find(({ key }) => key === 'service.name').value.stringValue;

/** Takes what the controllers send by OTLP. */
export function startReceiver(node: LocalNode) {
  const spans = new Map();
  const metrics = new Set();
  const main = join(import.meta.dirname, 'receiver-main.ts');
  const { program, args } = node.inside([process.execPath, main, receiverUrl]);
  const child = execa(program, args, { buffer: false, reject: false, stderr: 'inherit' });
  createInterface(child.stdout).on('line', (line) => {
    const { resourceSpans = [], resourceMetrics = [] } = JSON.parse(line);
    for (const { resource, scopeSpans } of resourceSpans) {
      for (const span of scopeSpans.flatMap((scope) => scope.spans))
        spans.set(span.spanId, { ...span, title: `${serviceOf(resource)}: ${span.name}` });
    }
    for (const { resource, scopeMetrics } of resourceMetrics) {
      for (const { name } of scopeMetrics.flatMap((scope) => scope.metrics))
        metrics.add(`${serviceOf(resource)}: ${name}`);
    }
  });
  const pathTo = (span) => (span ? [...pathTo(spans.get(span.parentSpanId)), span.title] : []);
  return {
    metrics,
    /** For each span of a trace, the spans from the root down to it. */
    paths: (traceId) => [...spans.values()].filter((span) => span.traceId === traceId).map(pathTo),
    async stop() {
      child.kill();
      await child;
    },
  };
}
