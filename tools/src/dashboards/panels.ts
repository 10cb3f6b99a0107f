// The three kinds of panel that the dashboards use, so that all look and behave alike.
import * as common from '@grafana/grafana-foundation-sdk/common';
import * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import { DataqueryBuilder, PromQueryFormat } from '@grafana/grafana-foundation-sdk/prometheus';
import * as stat from '@grafana/grafana-foundation-sdk/stat';
import * as table from '@grafana/grafana-foundation-sdk/table';
import * as timeseries from '@grafana/grafana-foundation-sdk/timeseries';

export type Panel = stat.PanelBuilder | table.PanelBuilder | timeseries.PanelBuilder;
type Unit = 'short' | 's' | 'bytes' | 'percentunit' | 'ops' | 'reqps';

interface Explained {
  title: string;
  /** What it shows, and what to make of it. */
  description: string;
  /** Default `short`, a plain number. */
  unit?: Unit;
}

export const datasource = { type: 'prometheus', uid: '${datasource}' };

const query = (expr: string, index = 0): DataqueryBuilder =>
  new DataqueryBuilder().refId(String.fromCharCode(65 + index)).expr(expr);

/** The first colour, and from each value on the colour beside it. */
function thresholds(base: string, ...steps: [number, string][]): dashboard.ThresholdsConfigBuilder {
  return new dashboard.ThresholdsConfigBuilder()
    .mode(dashboard.ThresholdsMode.Absolute)
    .steps([{ value: null, color: base }, ...steps.map(([value, color]) => ({ value, color }))]);
}

interface FigureOptions extends Explained {
  expr: string;
  /** Gives one figure for each series, under this name. */
  legend?: string;
  badFrom?: number;
  badBelow?: number;
}

function coloursOf({ badFrom, badBelow }: FigureOptions): dashboard.ThresholdsConfigBuilder {
  if (badFrom !== undefined) return thresholds('green', [badFrom, 'red']);
  return badBelow === undefined ? thresholds('text') : thresholds('red', [badBelow, 'green']);
}

/** A value as it is now. */
export function figure(options: FigureOptions): Panel {
  const { title, description, unit = 'short', expr, legend } = options;
  return new stat.PanelBuilder()
    .title(title)
    .description(description)
    .unit(unit)
    .height(4)
    .thresholds(coloursOf(options))
    .graphMode(common.BigValueGraphMode.None)
    .textMode(legend === undefined ? common.BigValueTextMode.Value : common.BigValueTextMode.ValueAndName)
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(['lastNotNull']))
    .withTarget(
      query(expr)
        .legendFormat(legend ?? title)
        .instant(),
    );
}

interface GraphOptions extends Explained {
  /** Each legend, and its query. */
  lines: Record<string, string>;
  /** Draws a line where an alert fires. */
  limit?: number;
  /** For what not every installation has: why the panel may be empty. */
  whenEmpty?: string;
}

export function graph({ title, description, unit = 'short', lines, limit, whenEmpty }: GraphOptions): Panel {
  const panel = new timeseries.PanelBuilder()
    .title(title)
    .description(description)
    .unit(unit)
    .height(8)
    .min(0)
    .fillOpacity(10)
    .showPoints(common.VisibilityMode.Auto)
    .legend(
      new common.VizLegendOptionsBuilder()
        .showLegend(true)
        .displayMode(common.LegendDisplayMode.Table)
        .placement(common.LegendPlacement.Bottom)
        .calcs(['lastNotNull', 'max']),
    )
    .tooltip(
      new common.VizTooltipOptionsBuilder().mode(common.TooltipDisplayMode.Multi).sort(common.SortOrder.Descending),
    )
    .targets(Object.entries(lines).map(([legend, expr], index) => query(expr, index).legendFormat(legend).range()));
  if (whenEmpty !== undefined) panel.noValue(whenEmpty);
  if (limit === undefined) return panel;
  return panel
    .thresholds(thresholds('transparent', [limit, 'red']))
    .thresholdsStyle(new common.GraphThresholdsStyleConfigBuilder().mode(common.GraphThresholdsStyleMode.Dashed));
}

interface ListOptions extends Explained {
  expr: string;
  /** Each label, and the heading of its column. */
  columns: Record<string, string>;
  /** The heading of the values, by which it is sorted. Without one they are hidden. */
  value?: string;
  whenEmpty: string;
}

/** One row for each series, as it is now. */
export function list({ title, description, unit = 'short', expr, columns, value, whenEmpty }: ListOptions): Panel {
  const headings = { ...columns, ...(value !== undefined && { Value: value }) };
  return new table.PanelBuilder()
    .title(title)
    .description(description)
    .height(8)
    .filterable(true)
    .noValue(whenEmpty)
    .overrideByFieldType('string', [{ id: 'noValue', value: '-' }])
    .overrideByFieldType('number', [{ id: 'unit', value: unit }])
    .sortBy(value === undefined ? [] : [new common.TableSortByFieldStateBuilder().displayName(value).desc(true)])
    .withTarget(query(expr).format(PromQueryFormat.Table).instant())
    .withTransformation({
      id: 'organize',
      options: {
        excludeByName: { Time: true, Value: value === undefined },
        indexByName: Object.fromEntries(Object.keys(headings).map((label, index) => [label, index])),
        renameByName: headings,
      },
    });
}
