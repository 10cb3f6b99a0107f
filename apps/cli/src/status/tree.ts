import { ownerUidOf, type KubeObject } from '@trimtab/reconcile-kit';
import { printable, table } from '../terminal.ts';

export type Resource = KubeObject & {
  spec?: { replicas?: number; instanceRef?: { uid?: string } };
  status?: {
    observedGeneration?: number;
    readyReplicas?: number;
    zoneRef?: { namespace?: string; name: string };
    conditions?: { type: string; status: string; reason?: string; message?: string; observedGeneration?: number }[];
  };
};

/** One controller's Deployments, and the objects of its kinds. */
export interface Domain {
  controller: string;
  deployments: Resource[];
  objects: Resource[];
  /** What could not be read, so that a partial view is not taken for a healthy one. */
  problems: string[];
}

/** The shape of `--json`. */
export interface Entry {
  kind: string;
  namespace?: string | undefined;
  name: string;
  ready: boolean;
  cause?: string | undefined;
  children: Entry[];
}

/** A zone may have thousands of records. What is not ready is always shown. */
const maxReadyShown = 20;

function causeOf({ metadata, status }: Resource): string | undefined {
  const ready = status?.conditions?.find(({ type }) => type === 'Ready');
  const said = [ready?.reason, ready?.message].filter(Boolean).join(': ');
  if (metadata.deletionTimestamp) return ready?.status === 'False' ? `being deleted (${said})` : 'being deleted';
  if (ready === undefined) return 'its controller has not seen it yet';
  const seen = ready.observedGeneration ?? status?.observedGeneration;
  if (seen !== metadata.generation) return 'its controller has not seen the latest change yet';
  return ready.status === 'True' ? undefined : said;
}

function controllerCause({ deployments, problems }: Domain): string | undefined {
  const short = deployments.flatMap(({ spec, status }) => {
    const [wanted, ready] = [spec?.replicas ?? 1, status?.readyReplicas ?? 0];
    return ready > 0 && ready >= wanted ? [] : [`${ready} of ${wanted} pods are ready`];
  });
  return [...problems, ...short].join('; ') || undefined;
}

const place = ({ kind, namespace, name }: Pick<Entry, 'kind' | 'namespace' | 'name'>): string =>
  `${kind} ${namespace ? `${namespace}/` : ''}${name}`;

/** An object goes under its owner, a record under its zone, an archive under its instance, and the rest under the controller. */
export function treeOf(domain: Domain): Entry {
  const cause = controllerCause(domain);
  const root: Entry = { kind: 'Controller', name: domain.controller, ready: cause === undefined, cause, children: [] };
  const entries = domain.objects.map((object) => {
    const { kind, metadata } = object;
    const cause = causeOf(object);
    const entry: Entry = {
      kind,
      namespace: metadata.namespace,
      name: metadata.name,
      ready: !cause,
      cause,
      children: [],
    };
    return { object, entry, label: place(entry) };
  });
  const byUid = new Map(entries.map(({ object, entry }) => [object.metadata.uid, entry]));
  const byPlace = new Map(entries.map(({ label, entry }) => [label, entry]));
  for (const { object, entry } of entries.sort((one, other) => (one.label < other.label ? -1 : 1))) {
    const zone = object.status?.zoneRef && byPlace.get(place({ ...object.status.zoneRef, kind: 'DNSZone' }));
    (byUid.get(ownerUidOf(object) ?? object.spec?.instanceRef?.uid ?? '') ?? zone ?? root).children.push(entry);
  }
  return root;
}

export function isAllReady({ ready, children }: Entry): boolean {
  return ready && children.every(isAllReady);
}

function rowsOf(entry: Entry, branch = '', trunk = ''): string[][] {
  const healthy = entry.children.filter(isAllReady);
  const hidden = new Set(healthy.slice(maxReadyShown));
  const shown = entry.children.filter((child) => !hidden.has(child));
  const cause = printable(entry.cause ?? '');
  const label = entry.kind === 'Controller' ? entry.name : place(entry);
  return [
    [branch + label, entry.ready ? 'Ready' : `NOT READY: ${cause}`],
    ...shown.flatMap((child, index) =>
      index === shown.length - 1 && hidden.size === 0
        ? rowsOf(child, `${trunk}└─ `, `${trunk}   `)
        : rowsOf(child, `${trunk}├─ `, `${trunk}│  `),
    ),
    ...(hidden.size > 0 ? [[`${trunk}└─ ${hidden.size} more`, 'Ready']] : []),
  ];
}

export function drawTrees(trees: Entry[]): string {
  return trees.length === 0
    ? 'Trimtab is not installed in this cluster.'
    : table(trees.flatMap((tree) => rowsOf(tree)));
}
