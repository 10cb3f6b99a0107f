// Asks a parent zone that is not ours for a zone's DS records.
import { Resolver } from 'node:dns/promises';
import { dateOf, messageOf, type Clock } from '@trimtab/reconcile-kit';
import { ancestorsOf, type DomainName } from '@trimtab/zone-data/names';
import type { Rdata } from '@trimtab/zone-data/rdata/rdata';
import { codeOf } from '@trimtab/zone-data/rdata/types';
import type { Zone } from '../api/zone.ts';
import { FLAG, RCODE } from '../hidden-primary/message.ts';
import { ask, parseServer, recordsIn, type Server } from '../hidden-primary/tcp-client.ts';
import type { ParentDs } from './plan.ts';

const DS = codeOf('DS');
export const POLL_MS = 60_000;

/** The addresses of each name server of the nearest zone above. */
async function serversOfParent(zone: DomainName): Promise<Server[][]> {
  const resolver = new Resolver({ timeout: 3000, tries: 2 });
  const orNone = (error: NodeJS.ErrnoException): string[] => {
    if (error.code === 'ENODATA' || error.code === 'ENOTFOUND') return [];
    throw error;
  };
  for (const ancestor of ancestorsOf(zone)) {
    const hosts = (await resolver.resolveNs(ancestor).catch(orNone)).slice(0, 20);
    const addressesOf = async (host: string): Promise<Server[]> => {
      const families = await Promise.all([
        resolver.resolve4(host).catch(orNone),
        resolver.resolve6(host).catch(orNone),
      ]);
      return families.flatMap((addresses) => addresses.slice(0, 1)).map((address) => ({ address, port: 53 }));
    };
    if (hosts.length > 0) return Promise.all(hosts.map(addressesOf));
  }
  throw new Error('no zone above it has name servers');
}

interface Answer {
  readonly set: Rdata[];
  /** A resolver gives only what is left of a TTL, so its answer has none. */
  readonly ttls: number[];
}

async function dsAt(server: Server, zone: DomainName): Promise<Answer> {
  const reply = await ask(server, zone, DS, FLAG.RECURSION_DESIRED);
  // A referral or a refusal has no DS either, and says nothing.
  const isAnswer = (reply.flags & (FLAG.AUTHORITATIVE | FLAG.RECURSION_AVAILABLE)) !== 0;
  if (!isAnswer || (reply.rcode !== RCODE.NOERROR && reply.rcode !== RCODE.NXDOMAIN))
    throw new Error(`${server.address} does not answer for the parent zone`);
  if (reply.authorities.some(({ name }) => name === zone))
    throw new Error(`${server.address} serves the zone itself, and not its parent`);
  const records = recordsIn(reply, reply.answers).filter(({ owner, code }) => owner === zone && code === DS);
  return {
    set: records.map(({ rdata }) => rdata),
    ttls: reply.flags & FLAG.AUTHORITATIVE ? records.map(({ ttl }) => ttl) : [],
  };
}

async function askParent(zone: DomainName, agents: readonly string[]): Promise<Omit<ParentDs, 'askedAt'>> {
  const servers = agents.length > 0 ? agents.map((agent) => [parseServer(agent)]) : await serversOfParent(zone);
  // A cluster often has only one IP family.
  const fromAny = (addresses: Server[]): Promise<Answer> =>
    Promise.any(addresses.map((server) => dsAt(server, zone))).catch((error: unknown) => {
      const { errors } = error as AggregateError;
      throw new Error(errors.map(messageOf).join('; ') || 'a name server of the parent has no address');
    });
  const answers = await Promise.all(servers.map(fromAny));
  const ttls = answers.flatMap((answer) => answer.ttls);
  return {
    sets: answers.map(({ set }) => set),
    ttl: ttls.length > 0 ? Math.max(...ttls) : undefined,
  };
}

export type ParentAnswer = ParentDs | { readonly problem: string };

/** Asks beside the zone's runs, so that a slow parent holds up no record. */
export class ParentCheck {
  readonly #clock: Clock;
  readonly #wake: () => void;
  #last: { question: string; askedAt: number; answer?: ParentAnswer | undefined; isOpen: boolean } | undefined;

  constructor(clock: Clock, wake: () => void) {
    this.#clock = clock;
    this.#wake = wake;
  }

  /** The last answer in this phase, if any. It asks again if that is old, or from before `notBefore`. */
  answerFor({ spec, status }: Zone, zone: DomainName, notBefore: number): ParentAnswer | undefined {
    const agents = spec.dnssec?.parentalAgents ?? [];
    const question = JSON.stringify([zone, agents, status?.dnssec?.phase, status?.dnssec?.dnskeys]);
    const last = this.#last?.question === question ? this.#last : undefined;
    const askedAt = dateOf(this.#clock).getTime();
    if (last && (last.isOpen || last.askedAt >= Math.max(notBefore, askedAt - POLL_MS + 1000))) return last.answer;
    const next = (this.#last = { question, askedAt, answer: last?.answer, isOpen: true });
    void askParent(zone, agents)
      .then(
        (found): ParentAnswer => ({ ...found, askedAt }),
        (error: unknown) => ({ problem: messageOf(error) }),
      )
      .then((answer) => {
        Object.assign(next, { answer, isOpen: false });
        this.#wake();
      });
    return next.answer;
  }
}
