// What providers write into their exports that BIND would refuse, or read as something else. Pure.
import { isIP } from 'node:net';
import { readEntries, resolve, type Entry } from './entries.ts';

export interface Mended {
  /** Each record is on the line where it was. */
  readonly text: string;
  readonly notes: readonly { line: number; text: string }[];
  readonly leftOut: readonly { line: string; cause: string }[];
}

const CLOUDFLARE_AUTO_TTL = 300;
const USE_ADDRESSES = 'Give the name the addresses of its target, or below the apex a CNAME';

const onlyTheirs: Record<string, string> = {
  ALIAS: `an alias is resolved by the provider. ${USE_ADDRESSES}`,
  ANAME: `an ANAME is resolved by the provider. ${USE_ADDRESSES}`,
  LUA: 'a LUA record is a script that only PowerDNS runs. Write the records that it gives',
  WINS: 'only Windows asks WINS for names. Write records for those that you need',
  WINSR: 'only Windows asks WINS for names. Write records for those that you need',
  URL: "a redirect is made by the provider's web server. Point the name at one of your own",
  POLICY: "its data depends on the provider's routing policy. Write the records that every client is to get",
};

/** Where each type's data has a host. */
const hostAt: Record<string, number> = { CNAME: 0, NS: 0, PTR: 0, DNAME: 0, MX: 1, SRV: 3 };

const isStandby = ({ comment }: Entry): boolean => /failover="?SECONDARY/i.test(comment);

function reasonToLeaveOut(entry: Entry, atName: readonly Entry[], zone: string): string | undefined {
  const { owner, type, data } = entry;
  if (Object.hasOwn(onlyTheirs, type)) return onlyTheirs[type];
  // GoDaddy writes the name of its product, such as "Parked" or "WebsiteBuilder Site".
  if (type === 'A' && /^[a-z]+$/i.test(data.join('')) && isIP(data[0] ?? '') === 0)
    return "it stands for the provider's own hosting. Ask the provider for the address";
  const primary = isStandby(entry) ? atName.find((other) => other.type === type && !isStandby(other)) : undefined;
  if (primary)
    return `it is the standby for ${primary.data.join(' ')} in a failover, which nothing here makes. Add it if both may get traffic`;
  if (type !== 'CNAME') return undefined;
  if (owner === `${zone}.`) return `a CNAME cannot stand at the apex, where the provider resolved it. ${USE_ADDRESSES}`;
  const others = atName.filter(
    (other) =>
      !/^(RRSIG|NSEC|KEY|SIG|TYPE\d+)$/.test(other.type) && !Object.hasOwn(onlyTheirs, other.type) && !isStandby(other),
  );
  if (others.some((other) => other.type !== 'CNAME'))
    return `a CNAME must be alone at its name. ${USE_ADDRESSES.split(',')[0] ?? ''}`;
  return others[0] && others[0].data.join() !== data.join()
    ? `a name can have only one CNAME, and ${others[0].data.join()} came first`
    : undefined;
}

function notesOn({ owner, origin, type, data, comment }: Entry, names: ReadonlyMap<string, unknown>): string[] {
  const host = data[hostAt[type] ?? -1] ?? '';
  const routing = /routing="?(\w+)/.exec(comment)?.[1]?.toLowerCase();
  return [
    comment.includes('cf-proxied:true') &&
      `${owner} was behind Cloudflare's proxy. Clients will now connect to ${data.join(' ')} itself, which needs a certificate of its own`,
    routing !== undefined &&
      routing !== 'failover' &&
      `${owner} had ${routing} routing. Every client will now get all its ${type} records`,
    origin !== '.' &&
      /\.[a-z]{2,}$/i.test(host) &&
      !names.has(resolve(host, origin)) &&
      `${host} has no final dot, so it is read as ${resolve(host, origin)} If it is a full name, add the dot`,
  ].filter((note) => note !== false);
}

/** The words of a record that BIND reads as the provider meant it. */
function wordsOf(entry: Entry, zone: string, isCloudflare: boolean): string[] {
  const { type, writtenOwner, prefix } = entry;
  let data = [...entry.data];
  let owner = writtenOwner.replace(/\.@$/, '').replace(/^\\052(?=\.|$)/, '*');
  if (type === '$ORIGIN' && data[0]?.toLowerCase() === zone) data = [`${zone}.`];
  if (type === 'SOA') {
    if (owner.toLowerCase() === zone) owner = `${zone}.`;
    // Azure's portal writes the type twice, and no mailbox.
    if (data[0] === 'SOA') data = [data[1] ?? '', `hostmaster.${zone}.`, ...data.slice(2)];
    // Azure and GoDaddy leave the dot off the mailbox.
    if (/\.[a-z]{2,}$/i.test(data[1] ?? '') && data[0]?.endsWith('.')) data[1] = `${data[1] ?? ''}.`;
  }
  const ttlAndClass = prefix
    .filter((word) => !word.startsWith('['))
    .map((word) => (isCloudflare && word === '1' ? String(CLOUDFLARE_AUTO_TTL) : word));
  return [owner, ...ttlAndClass, type, ...data];
}

export function mend(text: string, zone: string): Mended {
  const entries = readEntries(text, zone).map((entry) =>
    entry.type === 'SOA' && entry.writtenOwner.toLowerCase() === zone ? { ...entry, owner: `${zone}.` } : entry,
  );
  const byName = Map.groupBy(
    entries.filter(({ type }) => !type.startsWith('$')),
    ({ owner }) => owner,
  );
  const isCloudflare = /^;; Domain:|cf_tags=|\.ns\.cloudflare\.com/m.test(text);
  const [parts, notes, leftOut] = [[] as string[], [] as Mended['notes'][number][], [] as Mended['leftOut'][number][]];
  let [copied, lostOwner] = [0, ''];
  for (const entry of entries) {
    const { line, start, end, writtenOwner, owner, prefix, type, data } = entry;
    const isRecord = !type.startsWith('$');
    const cause = isRecord ? reasonToLeaveOut(entry, byName.get(owner) ?? [], zone) : undefined;
    const words = wordsOf(entry, zone, isCloudflare);
    // A record may have its owner from one that is left out.
    if (isRecord && words[0] === '') words[0] = lostOwner;
    if (isRecord) lostOwner = cause === undefined ? '' : owner;
    if (cause !== undefined) leftOut.push({ line: [owner, ...prefix, type, ...data].join(' '), cause });
    else notes.push(...notesOn(entry, byName).map((note) => ({ line, text: note })));
    if (cause === undefined && words.join(' ') === [writtenOwner, ...prefix, type, ...data].join(' ')) continue;
    const written = cause === undefined ? words.slice(Number(!isRecord)).join(' ') : '';
    parts.push(text.slice(copied, start), written, text.slice(start, end).replaceAll(/[^\n]/g, ''));
    copied = end;
  }
  return { text: parts.join('') + text.slice(copied), notes, leftOut };
}
