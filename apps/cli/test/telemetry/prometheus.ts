// Asks the local cluster's Prometheus what Grafana would ask it.
import type { LocalNode } from '@trimtab/local-cluster';

const range = 1800;

export async function ask(node: LocalNode, path, parameters = {}) {
  const api = '/api/v1/namespaces/prometheus/services/prometheus:9090/proxy/api/v1';
  const { data } = await node.request<{ data }>('GET', `${api}/${path}?${new URLSearchParams(parameters)}`);
  return data;
}

/** As the chart has shipped them. */
export async function shippedDashboards(node: LocalNode) {
  const path = '/api/v1/namespaces/trimtab-system/configmaps?labelSelector=grafana_dashboard';
  const { items } = await node.request<{ items }>('GET', path);
  return items.flatMap(({ data }) => Object.values<string>(data)).map((json) => JSON.parse(json));
}

const filledIn = (text, variables) => text.replace(/\$(\w+)/g, (whole, name) => variables[name] ?? whole);

/** What a dashboard's variables are when it is opened. Each must have something to choose from. */
async function variablesOf(node, { uid, templating }) {
  const variables = { __rate_interval: '1m', __range: `${range}s` };
  for (const { name, query, allValue } of templating.list.filter(({ type }) => type === 'query')) {
    const [, series, label] = /^label_values\((.*), (\w+)\)$/.exec(filledIn(query, variables))!;
    const [first] = await ask(node, `label/${label}/values`, { 'match[]': series });
    if (first === undefined) throw new Error(`the variable ${name} of ${uid} has no values`);
    variables[name] = allValue ?? first;
  }
  return variables;
}

/** The labels of each series that has a number to show. A quantile of nothing is NaN, and draws nothing. */
async function shownBy(node, { expr, instant }, variables) {
  const [query, end] = [filledIn(expr, variables), Math.floor(Date.now() / 1000)];
  const { result } = await (instant
    ? ask(node, 'query', { query })
    : ask(node, 'query_range', { query, start: end - range, end, step: 10 }));
  return result
    .filter(({ value, values = [value] }) => values.some(([, number]) => Number.isFinite(Number(number))))
    .map(({ metric }) => metric);
}

function labelsNamedBy({ transformations = [] }, { legendFormat = '' }) {
  const columns = transformations.flatMap(({ options }) => Object.keys(options.renameByName));
  return [...(legendFormat.match(/(?<=\{\{)\w+/g) ?? []), ...columns.filter((name) => name !== 'Value')];
}

/** Runs every query of a dashboard, and names each that shows nothing, or lacks a label that its panel names. */
export async function faultsOf(node: LocalNode, dashboard) {
  const variables = await variablesOf(node, dashboard);
  const faults: string[] = [];
  for (const panel of dashboard.panels.filter(({ type }) => type !== 'row')) {
    for (const target of panel.targets) {
      const shown = await shownBy(node, target, variables);
      const absent = labelsNamedBy(panel, target).filter((label) => !shown.some((labels) => label in labels));
      const place = `${dashboard.title} / ${panel.title} / ${target.refId}`;
      if (shown.length === 0) faults.push(`${place} is empty`);
      else if (absent.length > 0) faults.push(`${place} has no label ${absent.join(' or ')}`);
    }
  }
  return faults;
}
