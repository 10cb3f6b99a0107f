import { dashboard, type Dashboard } from './dashboard.ts';
import { figure, graph } from './panels.ts';
import { Queries } from './queries.ts';
import { leader, notReady, reconciling, replicas } from './sections.ts';

const queries = new Queries('dns-zone-controller');
const perZone = (metric: string): string => queries.latest(`trimtab_dns_zone_${metric}`, 'zone', 'zone=~"$zone"');
const whenEmpty = 'No zones';

export const dns: Dashboard = dashboard({
  name: 'dns-zone-controller',
  title: 'DNS',
  description: 'Zones, their records, and the BIND pods that serve them.',
  filters: { zone: { label: 'Zone', series: queries.series('trimtab_dns_zone_records') } },
  sections: [
    [
      'Zones',
      [
        leader(queries),
        figure({
          title: 'Servers ready',
          description: 'Bind9Instances whose pods are ready.',
          expr: queries.objects('kind="Bind9Instance"', 'state="ready"'),
        }),
        figure({
          title: 'Zones ready',
          description: 'Zones whose current serial every ready pod serves.',
          expr: queries.objects('kind="DNSZone"', 'state="ready"'),
        }),
        figure({
          title: 'Records not ready',
          description: 'Records that are invalid, in conflict, in no zone, or still on their way.',
          expr: queries.objects('kind=~".*Record"', 'state=~"progressing|failing"'),
          badFrom: 1,
        }),
      ],
      [
        notReady(queries),
        graph({
          title: 'Pods with a stale copy',
          description: "Ready pods that do not answer with a zone's current serial, for the 10 worst zones.",
          lines: { '{{zone}}': `topk(10, ${perZone('stale_pods')})` },
          whenEmpty,
        }),
      ],
      [
        graph({
          title: 'Records',
          description: 'Record objects, in the 10 largest zones. A sudden fall is a changed selector, or a deletion.',
          lines: { '{{zone}}': `topk(10, ${perZone('records')})` },
          whenEmpty,
        }),
        graph({
          title: 'Records that are not served',
          description: "Invalid or in conflict, for the 10 worst zones. The zone's condition `Degraded` names them.",
          lines: { '{{zone}}': `topk(10, ${perZone('faulty_records')})` },
          whenEmpty,
        }),
      ],
    ],
    [
      'Hidden primary',
      [
        graph({
          title: 'Transfers',
          description: 'A change is an IXFR. Many AXFRs mean that pods are restarting.',
          unit: 'reqps',
          lines: { '{{result}}': queries.rate('trimtab_dns_requests_total', 'result', 'result=~"axfr|ixfr|soa"') },
        }),
        graph({
          title: 'Requests turned away',
          description:
            '`pending` is usual just after a hand-over. `unauthenticated` is a wrong key or clock, or a stranger.',
          unit: 'reqps',
          lines: { '{{result}}': queries.rate('trimtab_dns_requests_total', 'result', 'result!~"axfr|ixfr|soa"') },
        }),
      ],
    ],
    reconciling(queries, 'controller'),
    replicas(queries),
  ],
});
