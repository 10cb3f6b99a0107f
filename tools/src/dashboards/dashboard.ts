/* eslint-disable @typescript-eslint/no-deprecated -- Every Grafana loads this model, and only the newest load its successor. */
import * as grafana from '@grafana/grafana-foundation-sdk/dashboard';
import { datasource, type Panel } from './panels.ts';
import { controllers } from './queries.ts';

/** A heading, and lines of panels. The panels of a line share its width. */
export type Section = [title: string, ...lines: Panel[][]];

interface Layout {
  /** Gives the uid and the file's name. */
  name: string;
  title: string;
  description: string;
  /** Each variable, named as the label that it filters by, and the series that have that label. */
  filters?: Record<string, { label: string; series: string }>;
  sections: Section[];
}

export interface Dashboard {
  name: string;
  model: grafana.Dashboard;
}

const gridWidth = 24;

function variable(name: string, label: string, series: string): grafana.QueryVariableBuilder {
  return new grafana.QueryVariableBuilder(name)
    .label(label)
    .datasource(datasource)
    .query(`label_values(${series}, ${name})`)
    .refresh(grafana.VariableRefresh.OnTimeRangeChanged)
    .sort(grafana.VariableSort.AlphabeticalAsc);
}

export function dashboard({ name, title, description, filters = {}, sections }: Layout): Dashboard {
  const builder = new grafana.DashboardBuilder(`Trimtab / ${title}`)
    .uid(`trimtab-${name}`)
    .description(description)
    .tags(['trimtab'])
    .readonly()
    .refresh('1m')
    .time({ from: 'now-3h', to: 'now' })
    .tooltip(grafana.DashboardCursorSync.Crosshair)
    .link(
      new grafana.DashboardLinkBuilder('Trimtab')
        .type(grafana.DashboardLinkType.Dashboards)
        .tags(['trimtab'])
        .includeVars(true)
        .keepTime(true),
    )
    .withVariable(new grafana.DatasourceVariableBuilder('datasource').label('Data source').type('prometheus'))
    .withVariable(variable('namespace', "Trimtab's namespace", `up{job=~"${controllers.join('|')}"}`));
  for (const [filter, { label, series }] of Object.entries(filters)) {
    const all = { text: 'All', value: '$__all' };
    builder.withVariable(variable(filter, label, series).multi(true).includeAll(true).allValue('.*').current(all));
  }
  let id = 0;
  for (const [heading, ...lines] of sections) {
    builder.withRow(new grafana.RowBuilder(heading).id((id += 1)));
    for (const line of lines) {
      for (const panel of line)
        builder.withPanel(
          panel
            .id((id += 1))
            .datasource(datasource)
            .span(gridWidth / line.length),
        );
    }
  }
  return { name, model: builder.build() };
}
