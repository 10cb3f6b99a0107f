import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { codeBlocks, tempFolder } from '@trimtab/testbed';
import { execa } from 'execa';
import { parse, parseAllDocuments } from 'yaml';
import { chartFolder, workspace } from '../src/index.ts';

const read = (...path) => readFileSync(join(...path), 'utf8');
const folder = tempFolder('alerts');
const cases = read(import.meta.dirname, 'alerts.test.yaml');
const alerts = parse(read(chartFolder, 'alerts.yaml')).groups[0].rules;
let objects;

async function render(values) {
  const flags = ['--namespace=ops', '--set=global.installCrds=false', '--values=-'];
  const { stdout } = await execa('helm', ['template', 'trimtab', chartFolder, ...flags], { input: values });
  return parseAllDocuments(stdout).flatMap((document) => document.toJS() ?? []);
}

const ofKind = (kind, all = objects) => all.filter((object) => object.kind === kind);
const dashboardsIn = (all) => ofKind('ConfigMap', all).filter(({ metadata }) => metadata.labels.grafana_dashboard);

beforeAll(async () => (objects = await render(codeBlocks('docs/observability.md', 'yaml')[0].text)));
afterAll(() => folder.remove());

it("has alerts that pass promtool's tests", async () => {
  folder.write({ 'rules.yaml': JSON.stringify(ofKind('PrometheusRule')[0].spec), 'cases.yaml': cases });
  const { all } = await execa({ cwd: folder.path, all: true, reject: false })`promtool test rules cases.yaml`;
  expect(all).toContain('SUCCESS');
});

it('has for each alert a test in which it fires, a section in the runbook and a row in the manual', () => {
  const names = alerts.map(({ alert }) => alert);
  const firing = parse(cases).tests.flatMap((each) => each.alert_rule_test.filter((check) => check.exp_alerts));
  expect([...new Set(firing.map(({ alertname }) => alertname))]).toEqual(names);
  expect(read(workspace, 'docs/runbook.md').match(/(?<=^## ).*/gm)).toEqual(names);
  for (const { alert, annotations } of alerts) {
    expect(annotations.runbook_url).toBe(`docs/runbook.md#${alert.toLowerCase()}`);
    expect(read(workspace, 'docs/observability.md')).toContain(`[\`${alert}\`](runbook.md#${alert.toLowerCase()})`);
  }
});

it('has every controller scraped as the job of its name, and lets the scraper in', () => {
  const [{ metadata, spec }] = ofKind('ServiceMonitor');
  expect(metadata.labels.release).toBe('kube-prometheus-stack');
  const scraped = ofKind('Service')
    .filter((service) =>
      Object.entries(spec.selector.matchLabels).every(([key, value]) => service.metadata.labels[key] === value),
    )
    .filter((service) => service.spec.ports.some(({ name }) => name === spec.endpoints[0].port));
  expect(scraped.map((service) => service.metadata.labels[spec.jobLabel])).toEqual([
    'dns-zone-controller',
    'secret-sync-controller',
    'supabase-operator',
  ]);
  for (const service of scraped) {
    const policy = ofKind('NetworkPolicy').find((each) => each.metadata.name === service.metadata.name);
    expect(policy.spec.ingress.find(({ ports }) => ports[0].port === 8081).from).toContainEqual({
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'monitoring' } },
    });
  }
});

it("ships the overview and each enabled controller's dashboard, and by default needs no CRD of Prometheus", async () => {
  const defaults = await render('{}');
  const names = ['dns-zone-controller', 'overview', 'secret-sync-controller', 'supabase-operator'];
  expect(dashboardsIn(defaults).map(({ data }) => JSON.parse(Object.values(data)[0]))).toEqual(
    names.map((name) => JSON.parse(read(chartFolder, 'dashboards', `${name}.json`))),
  );
  expect(JSON.stringify(defaults)).not.toContain('monitoring.coreos.com');
});

it('leaves out what it is told to', async () => {
  const rendered = await render(
    'monitoring: {dashboards: {enabled: false}, prometheusRule: {enabled: true, without: [TrimtabZoneStale]}}',
  );
  expect(dashboardsIn(rendered)).toEqual([]);
  expect(ofKind('PrometheusRule', rendered)[0].spec.groups[0].rules.filter(({ alert }) => alert)).toEqual(
    alerts.filter(({ alert }) => alert !== 'TrimtabZoneStale'),
  );
});

it.each([
  ['{prometheusRule: {enabled: true, without: [ZoneStale]}}', 'names ZoneStale, but the alerts are: TrimtabNoLeader'],
  ['{serviceMonitor: {interval: 30}}', 'monitoring/serviceMonitor/interval'],
  ['{serviceMonitors: {}}', 'serviceMonitors'],
])('refuses monitoring: %s', async (values, cause) => {
  await expect(render(`monitoring: ${values}`)).rejects.toMatchObject({ stderr: expect.stringContaining(cause) });
});
