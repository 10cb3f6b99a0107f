import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';

/** A domain name in lower-case ASCII with no final dot. The root is the empty string. */
export type DomainName = string;

/** Every instance's catalog has this name. The key that signs a request decides whose is meant. */
export const CATALOG_NAME = 'catalog.invalid';

/** Input that cannot become DNS data. The message is written for the object's status. */
export class InvalidData extends Error {}

/** Runs a parser, and returns its complaint in place of throwing it. */
export function attempt<T>(parse: () => T): T | InvalidData {
  try {
    return parse();
  } catch (error) {
    if (error instanceof InvalidData) return error;
    throw error;
  }
}

const MAX_LABEL_LENGTH = 63;
const MAX_NAME_LENGTH = 253;

/** Quotes input for a message, cut short so that a huge value cannot bloat status. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 77)}...` : text);
}

function parseLabel(label: string, name: string): string {
  if (label === '') throw new InvalidData(`${quote(name)} has an empty label`);
  const ascii = /^\p{ASCII}*$/u.test(label) ? label.toLowerCase() : domainToASCII(label);
  // The slash is for classless reverse delegation (RFC 2317).
  if (!/^[a-z0-9_/-]+$/.test(ascii)) {
    const hint = label.includes('*') ? '"*" may only be the whole first label' : 'use letters, digits, "-" and "_"';
    throw new InvalidData(`${quote(name)} is not a domain name: ${hint}`);
  }
  if (ascii.length > MAX_LABEL_LENGTH) {
    throw new InvalidData(`${quote(name)} has a label of more than ${MAX_LABEL_LENGTH} characters`);
  }
  return ascii;
}

function checkLength(name: DomainName): DomainName {
  if (name.length > MAX_NAME_LENGTH) throw new InvalidData(`${quote(name)} is over ${MAX_NAME_LENGTH} characters long`);
  return name;
}

/** Parses an absolute name, with or without its final dot. International labels become punycode. */
export function parseName(text: string, { wildcard = false } = {}): DomainName {
  const labels = text.trim().replace(/\.$/, '').split('.');
  const parsed = labels.map((label, index) =>
    wildcard && index === 0 && label === '*' ? '*' : parseLabel(label, text),
  );
  return checkLength(parsed.join('.'));
}

/** Parses a record's `name`: relative to the zone, unless it ends in a dot. */
export function parseOwner(text: string, zone: DomainName): DomainName {
  const trimmed = text.trim();
  if (trimmed === '' || trimmed === '@') return zone;
  const name = parseName(trimmed, { wildcard: true });
  if (!trimmed.endsWith('.')) return checkLength(`${name}.${zone}`);
  if (!isWithin(name, zone)) throw new InvalidData(`${quote(text)} ends in a dot but is outside the zone ${zone}`);
  return name;
}

/** Parses a name that a record points to. These are absolute, so one bare label is refused as ambiguous. */
export function parseTarget(text: string, zone: DomainName): DomainName {
  const trimmed = text.trim();
  if (trimmed === '@') return zone;
  if (isIP(trimmed.replace(/\.$/, '')) !== 0)
    throw new InvalidData(`${quote(text)} is an address; a host name is needed`);
  const name = parseName(trimmed);
  if (!trimmed.includes('.')) throw new InvalidData(`${quote(text)} is not a full name: write "${name}.${zone}."`);
  return name;
}

/** Whether `name` is `ancestor` or lies below it. */
export function isWithin(name: DomainName, ancestor: DomainName): boolean {
  return name === ancestor || name.endsWith(`.${ancestor}`);
}

/** The names above `name`, nearest first, without the root. */
export function* ancestorsOf(name: DomainName): Generator<DomainName> {
  for (let dot = name.indexOf('.'); dot !== -1; dot = name.indexOf('.', dot + 1)) yield name.slice(dot + 1);
}

/** The form that a record's `name` field takes for a name within the zone. */
export function relativeTo(name: DomainName, zone: DomainName): string {
  return name === zone ? '@' : name.slice(0, -zone.length - 1);
}

/** What is readable of a name, in a form that can start the name of a Kubernetes object. */
export function slugOf(name: string): string {
  const dashed = name
    .toLowerCase()
    .replace(/^\*/, 'wildcard')
    .replaceAll(/[^a-z0-9]+/g, '-');
  return dashed.slice(0, 50).replaceAll(/^-|-$/g, '');
}
