// The parts of the resources' specs that become DNS data.
import { celRules } from '@trimtab/reconcile-kit';
import { z } from 'zod';

export const GROUP = 'bindy.firestoned.io';
export const VERSION = 'v1beta1';

export const seconds = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);
export const serial = z
  .int()
  .min(0)
  .max(2 ** 32 - 1)
  .meta({ format: 'int64' });

const uint16 = z.int().min(0).max(65_535);
const host = z.string().describe('A full host name. The final dot is optional.');

const common = z.object({
  name: z.string().describe('Relative to the zone. `@` is the apex, and `*` a wildcard.'),
  ttl: seconds.optional().describe("Default: the zone's `ttl`, else 300."),
});

function needsOneOf(list: string, single: string): Record<string, unknown> {
  return celRules([`has(self.${list}) || has(self.${single})`, `${list} is required`]);
}

export const recordSpecs = {
  A: common
    .extend({
      ipv4Addresses: z.array(z.string()).min(1).optional().describe('The addresses that the name resolves to.'),
      ipv4Address: z.string().optional().describe('The older form, for one address.'),
    })
    .meta(needsOneOf('ipv4Addresses', 'ipv4Address')),
  AAAA: common
    .extend({
      ipv6Addresses: z.array(z.string()).min(1).optional().describe('The addresses that the name resolves to.'),
      ipv6Address: z.string().optional().describe('The older form, for one address.'),
    })
    .meta(needsOneOf('ipv6Addresses', 'ipv6Address')),
  CNAME: common.extend({ target: host }),
  MX: common.extend({ priority: uint16.describe('Senders try the lowest first.'), mailServer: host }),
  NS: common.extend({ nameserver: host }),
  TXT: common.extend({
    text: z.array(z.string()).min(1).describe('The strings of one TXT record. Those over 255 bytes are split.'),
  }),
  SRV: common.extend({
    priority: uint16.describe('Clients try the lowest first.'),
    weight: uint16.describe('The share of clients, among records of one priority.'),
    port: uint16.describe('Where the service listens on the target.'),
    target: host,
  }),
  CAA: common.extend({
    flags: z.int().min(0).max(255).describe('0, or 128 if an authority that does not know the tag must not issue.'),
    tag: z.string().describe('Such as `issue`, `issuewild` or `iodef`.'),
    value: z.string().describe('Such as the domain of a certificate authority.'),
  }),
  PTR: common.extend({ target: host }),
  DNS: common.extend({
    type: z.string().max(20).describe('Such as `HTTPS` or `TLSA`, or for a type with no name `TYPE65280`.'),
    values: z.array(z.string()).min(1).describe("Each record's data, as it stands in a zone file."),
  }),
};

/** A kind's name without `Record`. That is its type of record, but for `DNS`, which takes any. */
export type RecordType = keyof typeof recordSpecs;
export type RecordSpecs = { [T in RecordType]: z.infer<(typeof recordSpecs)[T]> };
export type RecordSpec = RecordSpecs[RecordType];

const MAX_NAME_SERVERS = 32;

const nameServer = z.object({
  hostname: z.string().describe("The name server's full host name."),
  ipv4Address: z.string().optional().describe('Its glue A record, if it lies inside the zone.'),
  ipv6Address: z.string().optional().describe('Its glue AAAA record, if it lies inside the zone.'),
});

/** The fields that become the zone's SOA, NS and glue records. */
export const apexSchema = z.object({
  zoneName: z.string().min(1).max(254).describe('Such as `example.com`. Case and a final dot make no difference.'),
  soaRecord: z
    .object({
      primaryNs: z.string().describe("The first of the zone's name servers."),
      adminEmail: z.string().describe('`hostmaster.example.com.` or `hostmaster@example.com`.'),
      serial: serial.describe('A floor. The controller raises the serial itself, and `status.serial` shows it.'),
      refresh: seconds.min(1).describe('How often a secondary asks for changes unprompted.'),
      retry: seconds.min(1).describe('How soon it asks again after a failure.'),
      expire: seconds.min(1).describe('How long pods go on answering while the controller is away.'),
      negativeTtl: seconds.describe('How long resolvers remember that a name does not exist.'),
      ttl: seconds.optional().describe("Of the SOA record itself. Default: the zone's `ttl`."),
      publishPrimaryNs: z.boolean().optional().describe('Whether `primaryNs` is also an NS record. Default true.'),
    })
    .describe('The start of authority. Times are in seconds.'),
  ttl: seconds.optional().describe('For records that set none (default 300), and for SOA, NS and glue (default 3600).'),
  nameServers: z.array(nameServer).max(MAX_NAME_SERVERS).optional().describe('Apex NS records, with glue.'),
  nameServerIps: z
    .record(z.string(), z.string())
    .meta({ maxProperties: MAX_NAME_SERVERS })
    .optional()
    .describe('Deprecated: host name to address. Ignored if `nameServers` is set.'),
});

export type ApexSpec = z.infer<typeof apexSchema>;
