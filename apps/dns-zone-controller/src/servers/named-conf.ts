import { CATALOG_NAME } from '@trimtab/zone-data/names';
import type { PrimaryAddress } from '../leader/primary-service.ts';
import { DNS_PORT, transferKeyName } from '../objects/pods.ts';
import { aclStatements, addressMatches, braces, forwarder } from './address-lists.ts';
import { isExposed, type InstanceSettings } from './instance-settings.ts';

export const CONFIG_DIRECTORY = '/etc/bind';
export const ZONE_DIRECTORY = '/var/cache/bind';
export const RNDC_KEY_NAME = 'bindy-operator';
const RNDC_PORT = 9530;

function lines(...all: (string | false | undefined)[]): string {
  return all.filter((line) => typeof line === 'string').join('\n') + '\n';
}

function include(file: string): string {
  return `include "${CONFIG_DIRECTORY}/${file}";`;
}

function options(settings: InstanceSettings, key: string): string {
  const { config, acls } = settings;
  // By default BIND recurses for its own network, and a node may give every outside query an address in that.
  const recurses = config.recursion && (Boolean(config.allowQuery?.length) || !isExposed(settings));
  const list = (field: 'allowQuery' | 'allowTransfer' | 'listenOn' | 'listenOnV6', fallback: string[]): string[] =>
    addressMatches(field, config[field] ?? fallback, acls);
  return lines(
    'options {',
    `  listen-on port ${DNS_PORT} ${braces(list('listenOn', ['any']))};`,
    `  listen-on-v6 port ${DNS_PORT} ${braces(list('listenOnV6', ['any']))};`,
    `  recursion ${recurses ? 'yes' : 'no'};`,
    // Recursion brings built-in empty zones, such as 10.in-addr.arpa, which would hide a DNSZone of the same name.
    '  empty-zones-enable no;',
    `  dnssec-validation ${config.dnssec?.validation ? 'auto' : 'no'};`,
    // Left out unless asked for: BIND would also open recursion to whomever it names.
    Boolean(config.allowQuery?.length) && `  allow-query ${braces([key, ...list('allowQuery', [])])};`,
    // Always written: BIND 9.18 allows transfers to anyone by default.
    `  allow-transfer ${braces([key, ...list('allowTransfer', [])])};`,
    Boolean(config.forwarders?.length) && `  forwarders ${braces((config.forwarders ?? []).map(forwarder))};`,
    `  ${include('catalog.options')}`,
    '};',
  );
}

function catalogOptions(key: string, primaries: string): string {
  return lines(
    `directory "${ZONE_DIRECTORY}";`,
    'pid-file none;',
    'session-keyfile none;',
    'notify explicit;',
    `allow-notify { ${key}; };`,
    '// Falling back to TCP while the controller is away would get its address shunned.',
    'try-tcp-refresh no;',
    '// The defaults load 20 zones a second.',
    'serial-query-rate 5000;',
    'transfers-in 50;',
    'transfers-per-ns 50;',
    '// These bound how long a lost NOTIFY can go unnoticed.',
    'min-refresh-time 5;',
    'max-refresh-time 60;',
    'min-retry-time 5;',
    'max-retry-time 10;',
    `catalog-zones { zone "${CATALOG_NAME}" default-primaries ${primaries} in-memory no min-update-interval 1; };`,
  );
}

/** The files of an instance's ConfigMap. Throws `InvalidData`, which names any value that BIND must not be given. */
export function renderConfig(settings: InstanceSettings, primary: PrimaryAddress): Record<string, string> {
  const key = `key "${transferKeyName(settings)}"`;
  const primaries = braces(primary.ports.map((port) => `${primary.address} port ${port} ${key}`));
  return {
    'named.conf': lines(
      include('catalog.conf'),
      ...aclStatements(settings.acls),
      include('named.conf.options'),
      settings.configMapRefs?.namedConfZones !== undefined && include('named.conf.zones'),
    ),
    'named.conf.options': options(settings, key),
    // The next two stand apart so that a user's own files can include them.
    'catalog.options': catalogOptions(key, primaries),
    'catalog.conf': lines(
      include('rndc.key'),
      include('transfer.key'),
      `controls { inet 127.0.0.1 port ${RNDC_PORT} allow { 127.0.0.1; } keys { "${RNDC_KEY_NAME}"; }; };`,
      `zone "${CATALOG_NAME}" {`,
      '  type secondary;',
      '  file "catalog.db";',
      `  primaries ${primaries};`,
      `  allow-query { ${key}; };`,
      `  allow-transfer { ${key}; };`,
      '};',
    ),
    'rndc.conf': lines(
      include('rndc.key'),
      `options { default-key "${RNDC_KEY_NAME}"; default-server 127.0.0.1; default-port ${RNDC_PORT}; };`,
    ),
  };
}

export function keyStatement(name: string, algorithm: string, secret: Buffer): string {
  return `key "${name}" { algorithm ${algorithm}; secret "${secret.toString('base64')}"; };\n`;
}
