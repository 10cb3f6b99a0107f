import { parseQuantity, type Quantity } from '@trimtab/reconcile-kit';
import { resourceProblems } from '../api/resources.ts';
import type { Limits } from '../api/supabase-class.ts';
import type { ProjectSpec, SupabaseProject } from '../api/supabase-project.ts';
import { namespaceOf } from './context.ts';
import { instanceNameFor, isDefaultHost } from './names.ts';

const services = ['auth', 'rest', 'realtime', 'storage', 'functions', 'pooler'] as const;
const sized = ['database', ...services] as const;

export function exceeds(amount: Quantity, limit: Quantity): boolean {
  return (parseQuantity(amount) ?? 0n) > (parseQuantity(limit) ?? 0n);
}

type Asked = [field: string, amount: Quantity | undefined, limit: Quantity | undefined];

function amountsIn(spec: ProjectSpec, limits: Limits): Asked[] {
  return [
    ['database.replicas', spec.database?.replicas, limits.databaseReplicas],
    ['database.volume.size', spec.database?.volume?.size, limits.volumeSize],
    ['storage.volume.size', spec.storage?.volume?.size, limits.volumeSize],
    ['backup.retention.count', spec.backup?.retention?.count, limits.backupsPerNamespace],
    ...services.map((name): Asked => [`${name}.replicas`, spec[name]?.replicas, limits.serviceReplicas]),
    ...sized.flatMap((name) =>
      (['requests', 'limits'] as const).flatMap((list) =>
        (['cpu', 'memory'] as const).map((of): Asked => [
          `${name}.resources.${list}.${of}`,
          spec[name]?.resources?.[list]?.[of],
          limits[of],
        ]),
      ),
    ),
  ];
}

/** To Kubernetes, a limit of 0 is no limit. */
function resourceMistakes(spec: ProjectSpec): string[] {
  return sized.flatMap((name) => {
    const { resources } = spec[name] ?? {};
    const unlimited = Object.entries(resources?.limits ?? {}).filter(([, most]) => parseQuantity(most) === 0n);
    return [
      ...unlimited.map(([of]) => ({ path: ['limits', of], message: 'must be more than 0' })),
      ...resourceProblems(resources),
    ].map(({ path, message }) => `${[name, 'resources', ...path].join('.')}: ${message}.`);
  });
}

function hostProblems(project: SupabaseProject, className: string, { domains = [] }: Limits): string[] {
  const allowed = domains.map((domain) => domain.replaceAll('{namespace}', namespaceOf(project)));
  return Object.entries(project.spec.ingress ?? {}).flatMap(([field, host = '']) => {
    const asked = `ingress.${field} is ${host}`;
    if (!allowed.some((domain) => host.endsWith(`.${domain}`)))
      return `${asked}, and the class ${className} allows ${allowed.length > 0 ? `hosts under ${allowed.join(', ')}` : 'only the default hosts'}.`;
    const isOwn = new RegExp(`^${instanceNameFor(project.metadata)}-(api|studio)[.]`).test(host);
    return isDefaultHost(host) && !isOwn ? `${asked}, which has the form of another project's default host.` : [];
  });
}

/** Each thing that the spec asks for and may not have, as a sentence. */
export function refusalsOf(project: SupabaseProject, className: string, limits: Limits): string[] {
  const tooMuch = amountsIn(project.spec, limits).flatMap(([field, amount, limit]) =>
    amount !== undefined && limit !== undefined && exceeds(amount, limit)
      ? `${field} is ${amount}, and the class ${className} allows at most ${limit}.`
      : [],
  );
  return [...tooMuch, ...resourceMistakes(project.spec), ...hostProblems(project, className, limits)];
}
