// How pods reach the hidden primary: the leader answers, and points the chart's Service at itself.
import { once } from 'node:events';
import { isIP, isIPv6 } from 'node:net';
import { done, kinds, wait, type KubeObject, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { printServer } from '../hidden-primary/tcp-client.ts';
import type { Context } from './context.ts';
import { transferKeyName } from '../objects/pods.ts';
import { listen } from '../hidden-primary/listener.ts';
import { respond, RESULTS, type Views } from '../hidden-primary/responder.ts';
import { traced } from '../hidden-primary/transfer-traces.ts';

/** Where pods reach the hidden primary. */
export interface PrimaryAddress {
  readonly address: string;
  /** Two, because BIND shuns an address and port for ten minutes after it fails to connect there. */
  readonly ports: readonly number[];
  /** The address and port for others: those of a load balancer, if the Service has one. */
  readonly published?: string;
}

export type LocatePrimary = (run: Pick<Run<KubeObject>, 'read'>) => PrimaryAddress | Outcome;

const familyOf = (address: string): string => (isIPv6(address) ? 'IPv6' : 'IPv4');

export function serveTransfers({ manager, settings, caches, leadership }: Context, host: string): void {
  const requests = manager.meter.createCounter('trimtab_dns_requests_total', {
    description: 'Requests to the hidden primary, by result',
  });
  for (const result of RESULTS) requests.add(0, { result });
  const instancesByKeyName = caches.instances.index(({ metadata }) => [transferKeyName(metadata)]);
  const views: Views = {
    of(keyName) {
      const { term } = leadership;
      const known = term?.primary.viewsOf(keyName) ?? [];
      const isDue = instancesByKeyName(keyName).length > 0 && term?.primary.keysOf(keyName).length === 0;
      return !term || isDue ? 'pending' : known;
    },
    updatable: (name) => leadership.term?.primary.updatable(name),
  };
  // BIND shuns a primary for ten minutes once it has refused to connect, as a leader whose lease lapses would. So a pod
  // always listens, and says "try again" unless it leads. Replicas with no Service take turns on one address.
  const during = settings.PRIMARY_SERVICE === undefined ? 'whileLeading' : 'whileRunning';
  manager[during]('serve zone transfers', async (signal) => {
    const listener = await listen(host, settings.PRIMARY_PORTS, (packet, transport) => {
      const response = respond(packet, transport, views);
      requests.add(1, { result: response.result });
      return traced(manager.tracer, response);
    });
    if (!signal.aborted) await once(signal, 'abort');
    await listener.close();
  });
}

export function exposePrimary({ manager, settings }: Context): LocatePrimary {
  const { PRIMARY_SERVICE: name, POD_IP: podIps, PRIMARY_ADDRESS, PRIMARY_PORTS: ports } = settings;
  if (name === undefined || podIps === undefined)
    return () => ({
      address: PRIMARY_ADDRESS,
      ports,
      published: printServer({ address: PRIMARY_ADDRESS, port: ports[0] ?? 0 }),
    });

  // One EndpointSlice that each leader overwrites. A label on the leader's pod would outlive a leader that hangs.
  const { informer } = manager.control({
    kind: kinds.Service,
    name: 'primary-service',
    namespace: manager.namespace,
    owns: [kinds.EndpointSlice],
    async reconcile({ metadata, spec }, run) {
      if (metadata.name !== name) return done();
      // A dual-stack cluster need not give pods and Services the same first family, and kube-proxy does not translate.
      const addressType = familyOf(spec?.clusterIP ?? '');
      const podIp = podIps.find((address) => familyOf(address) === addressType);
      if (podIp === undefined) throw new Error(`The Service has an ${addressType} address, and POD_IP has none`);
      // A slice's address type cannot be changed.
      const slice = run.child(kinds.EndpointSlice, { name });
      if (slice && slice.addressType !== addressType) await run.remove(kinds.EndpointSlice, { name });
      await run.apply(kinds.EndpointSlice, {
        metadata: {
          name,
          labels: { 'kubernetes.io/service-name': name, 'endpointslice.kubernetes.io/managed-by': manager.name },
        },
        addressType,
        endpoints: [{ addresses: [podIp], conditions: { ready: true } }],
        ports: spec?.ports?.map(({ name, protocol, port, targetPort }) => ({
          name,
          protocol,
          port: typeof targetPort === 'number' ? targetPort : port,
        })),
      });
      return done();
    },
  });
  return (run) => {
    const { spec, status } = run.read(informer, { namespace: manager.namespace, name }) ?? {};
    const [address, [balancer]] = [spec?.clusterIP ?? '', status?.loadBalancer?.ingress ?? []];
    const port = (spec?.ports?.some((each) => each.port === 53) ? 53 : ports[0]) ?? 0;
    if (isIP(address) !== 0)
      return {
        address,
        ports,
        published: printServer({ address: balancer?.ip ?? balancer?.hostname ?? address, port }),
      };
    return wait(
      'PrimaryServiceMissing',
      `The controller's Service ${manager.namespace}/${name} is missing, or has no cluster IP`,
    );
  };
}
