import { once } from 'node:events';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { loopbackCertificate, startOutboundProxy, tempFolder } from '@trimtab/testbed';
import { readSettings, Telemetry, telemetrySettings } from '../src/index.ts';

const [tls, folder] = [loopbackCertificate(), tempFolder('collector')];
const posted = [];
const collector = createServer({ ...tls, ca: tls.cert, requestCert: true }, (request, response) => {
  posted.push(request.url);
  request.resume().on('end', () => response.end('{}'));
});
let proxy;

beforeAll(async () => {
  folder.write(tls);
  proxy = await startOutboundProxy();
  await once(collector.listen(0, '127.0.0.1'), 'listening');
});

afterAll(() => {
  proxy.stop();
  collector.close().closeAllConnections();
  folder.remove();
});

it.each([
  ['through the proxy', true, { NO_PROXY: '127.0.0.1' }],
  ['direct to a range in NO_PROXY', false, { NO_PROXY: '127.0.0.0/8' }],
  ['direct inside the cluster', false, { KUBERNETES_SERVICE_HOST: '10.96.0.1' }],
])('exports %s, with the TLS files of its settings', async (_, isProxied, exceptions) => {
  const url = `https://127.0.0.1:${collector.address().port}`;
  const exporterSettings = {
    OTEL_EXPORTER_OTLP_ENDPOINT: isProxied ? proxy.expose(url) : url,
    OTEL_EXPORTER_OTLP_CERTIFICATE: join(folder.path, 'cert'),
    OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE: join(folder.path, 'cert'),
    OTEL_EXPORTER_OTLP_CLIENT_KEY: join(folder.path, 'key'),
    HTTPS_PROXY: proxy.url,
  };
  Object.assign(process.env, exporterSettings);
  const settings = readSettings(telemetrySettings, { ...exporterSettings, ...exceptions });
  const telemetry = new Telemetry('sample', 'one', settings);
  telemetry.meter.createCounter('sample_total').add(1);
  telemetry.tracer.startSpan('work').end();
  await telemetry.shutDown();
  expect(posted.splice(0).sort()).toEqual(['/v1/metrics', '/v1/traces']);
  expect(proxy.passed.splice(0)).toHaveLength(isProxied ? 2 : 0);
});
