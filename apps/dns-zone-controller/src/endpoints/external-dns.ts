// The names that objects ask for, by the conventions of external-dns. Pure.
import { defineKind, kinds, type Kind, type KubeObject, type ObjectOf, type ObjectRef } from '@trimtab/reconcile-kit';
import type { Endpoint } from './plan.ts';

interface ParentRef {
  group?: string;
  kind?: string;
  namespace?: string;
  name: string;
  sectionName?: string;
  port?: number;
}

interface RouteFields {
  spec?: { hostnames?: string[]; parentRefs?: ParentRef[] };
  status?: { parents?: { parentRef: ParentRef; conditions?: { type: string; status: string }[] }[] };
}

interface GatewayFields {
  spec?: { listeners?: { name: string; port: number; protocol: string; hostname?: string }[] };
  status?: { addresses?: { type?: string; value: string }[] };
}

interface EndpointFields {
  spec?: { endpoints?: { dnsName?: string; recordType?: string; targets?: string[]; recordTTL?: number }[] };
}

type Gateway = KubeObject & GatewayFields;
export type FindGateway = (ref: ObjectRef) => Gateway | undefined;

const GATEWAY_GROUP = 'gateway.networking.k8s.io';
const inGatewayApi = { apiVersion: `${GATEWAY_GROUP}/v1`, namespaced: true };
export const gatewayKind = defineKind<GatewayFields>({ ...inGatewayApi, kind: 'Gateway', plural: 'gateways' });

export const watchedKinds = {
  Ingress: kinds.Ingress,
  Service: kinds.Service,
  HTTPRoute: defineKind<RouteFields>({ ...inGatewayApi, kind: 'HTTPRoute', plural: 'httproutes' }),
  DNSEndpoint: defineKind<EndpointFields>({
    apiVersion: 'externaldns.k8s.io/v1alpha1',
    kind: 'DNSEndpoint',
    plural: 'dnsendpoints',
    namespaced: true,
  }),
} satisfies Record<string, Kind>;

export type WatchedKind = keyof typeof watchedKinds;
type ObjectOfKind<K extends WatchedKind> = ObjectOf<(typeof watchedKinds)[K]>;

function annotation({ metadata: { annotations = {} } }: KubeObject, name: string): string | undefined {
  return annotations[`external-dns.kubernetes.io/${name}`] ?? annotations[`external-dns.alpha.kubernetes.io/${name}`];
}

function listed(object: KubeObject, name: string): string[] {
  return (annotation(object, name) ?? '').split(',').flatMap((entry) => entry.trim() || []);
}

const firstFilled = (...lists: (string[] | undefined)[]): string[] => lists.find((list) => list?.length) ?? [];

/** Seconds, or a duration such as `1m30s`. Anything else leaves the zone's TTL. */
function ttlOf(object: KubeObject): number | undefined {
  const [, hours = 0, minutes = 0, seconds = 0] =
    /^(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s?)?$/.exec(annotation(object, 'ttl')?.trim() ?? '') ?? [];
  const ttl = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  return ttl > 0 && ttl < 2 ** 31 ? ttl : undefined;
}

function endpointsAt(object: KubeObject, hostnames: string[], targets: string[]): Endpoint[] {
  return hostnames.map((hostname) => ({ hostname, targets, ttl: ttlOf(object) }));
}

function balancerOf({ status }: ObjectOfKind<'Ingress' | 'Service'>): string[] {
  return (status?.loadBalancer?.ingress ?? []).flatMap(({ ip, hostname }) => [ip ?? [], hostname ?? []].flat());
}

function ofIngress(ingress: ObjectOfKind<'Ingress'>): Endpoint[] {
  const { rules = [], tls = [] } = ingress.spec ?? {};
  const only = annotation(ingress, 'ingress-hostname-source');
  const hostnames = [
    ...(only === 'annotation-only'
      ? []
      : [...rules.flatMap(({ host }) => host ?? []), ...tls.flatMap(({ hosts = [] }) => hosts)]),
    ...(only === 'defined-hosts-only' ? [] : listed(ingress, 'hostname')),
  ];
  return endpointsAt(ingress, hostnames, firstFilled(listed(ingress, 'target'), balancerOf(ingress)));
}

function ofService(service: ObjectOfKind<'Service'>): Endpoint[] {
  const { externalIPs, externalName, clusterIPs = [] } = service.spec ?? {};
  const given = listed(service, 'target');
  return [
    ...endpointsAt(
      service,
      listed(service, 'hostname'),
      firstFilled(given, externalIPs, balancerOf(service), externalName ? [externalName] : []),
    ),
    ...endpointsAt(
      service,
      listed(service, 'internal-hostname'),
      firstFilled(
        given,
        clusterIPs.filter((address) => address !== 'None'),
      ),
    ),
  ];
}

/** The narrower of a route's and a listener's host, if one takes in the other. */
function narrower(host: string, listener: string | undefined): string[] {
  const covers = (wide: string, name: string): boolean =>
    wide === name || (wide.startsWith('*.') && name.endsWith(wide.slice(1)));
  if (listener === undefined || covers(listener, host)) return [host];
  return covers(host, listener) ? [listener] : [];
}

function ofRoute(route: ObjectOfKind<'HTTPRoute'>, findGateway: FindGateway): Endpoint[] {
  const hosts = [...(route.spec?.hostnames ?? []), ...listed(route, 'hostname')];
  const identify = ({
    group = GATEWAY_GROUP,
    kind = 'Gateway',
    namespace = route.metadata.namespace,
    name,
    sectionName,
  }: ParentRef): string => [group, kind, namespace, name, sectionName].join('/');
  // Status may still list a parent that the spec has dropped.
  const accepted = (route.status?.parents ?? [])
    .filter(({ conditions = [] }) => conditions.some(({ type, status }) => type === 'Accepted' && status === 'True'))
    .map(({ parentRef }) => identify(parentRef));
  const parents = (route.spec?.parentRefs ?? []).filter(
    (ref) => accepted.includes(identify(ref)) && identify(ref).startsWith(`${GATEWAY_GROUP}/Gateway/`),
  );
  return parents.flatMap(({ namespace = route.metadata.namespace, name, sectionName, port }) => {
    const gateway = findGateway({ namespace, name });
    if (!gateway) return [];
    const listeners = (gateway.spec?.listeners ?? []).filter(
      (each) =>
        /^HTTPS?$/.test(each.protocol) && each.name === (sectionName ?? each.name) && each.port === (port ?? each.port),
    );
    const hostnames = listeners.flatMap(({ hostname }) =>
      hosts.length === 0 ? (hostname ?? []) : hosts.flatMap((host) => narrower(host, hostname)),
    );
    const addresses = (gateway.status?.addresses ?? []).filter(
      ({ type = 'IPAddress' }) => type === 'IPAddress' || type === 'Hostname',
    );
    return endpointsAt(
      route,
      hostnames,
      firstFilled(
        listed(gateway, 'target'),
        addresses.map(({ value }) => value),
      ),
    );
  });
}

function ofDnsEndpoint({ spec }: ObjectOfKind<'DNSEndpoint'>): Endpoint[] {
  return (spec?.endpoints ?? []).map(({ dnsName: hostname = '', recordType, targets = [], recordTTL = 0 }) => {
    const type = recordType?.toUpperCase();
    const ttl = recordTTL > 0 && recordTTL < 2 ** 31 ? recordTTL : undefined;
    return { hostname, targets, ttl, type: /^(A|AAAA|CNAME|)$/.test(type ?? '') ? undefined : type };
  });
}

const readers: { [K in WatchedKind]: (object: ObjectOfKind<K>, findGateway: FindGateway) => Endpoint[] } = {
  Ingress: ofIngress,
  Service: ofService,
  HTTPRoute: ofRoute,
  DNSEndpoint: ofDnsEndpoint,
};

export function endpointsOf<K extends WatchedKind>(
  kind: K,
  object: ObjectOfKind<K>,
  findGateway: FindGateway,
): Endpoint[] {
  const isForAnother = (annotation(object, 'controller') ?? 'dns-controller') !== 'dns-controller';
  return isForAnother ? [] : readers[kind](object, findGateway);
}
