// Schemas for the names, labels and annotations that a spec hands on to a child object, with that object's own rules.
import { z } from 'zod';
import { admissionRules, celMatches, textMatching, type AdmissionRule } from './admission.ts';

const dnsLabel = '[a-z0-9]([a-z0-9-]*[a-z0-9])?';
const dnsSubdomain = `${dnsLabel}([.]${dnsLabel})*`;
const labelText = '[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?';
const labelTextRule = 'up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends';

/** The API server budgets a rule on a map for the most entries that it could have. */
const maxProperties = 256;

/** An RFC 1123 label, which is what names a namespace. */
export const dnsLabelSchema: z.ZodString = textMatching(
  new RegExp(`^${dnsLabel}$`),
  'must be lower-case letters, digits and "-", with a letter or digit at both ends',
).max(63);

/** An RFC 1123 subdomain, which is what names most objects. */
export const dnsSubdomainSchema: z.ZodString = textMatching(
  new RegExp(`^${dnsSubdomain}$`),
  'must be lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot',
).max(253);

/** The CEL for whether a text is an RFC 1123 subdomain. */
export function celIsDnsSubdomain(text: string): string {
  return celMatches(text, `^${dnsSubdomain}$`);
}

function everyEntry(isGood: string, message: string): AdmissionRule {
  return {
    rule: `self.all(key, ${isGood})`,
    message,
    messageExpression: `'%s: %s'.format([self.filter(key, !${isGood})[0], '${message}'])`,
  };
}

const keyRule = `a key must be ${labelTextRule}, and may follow a domain and "/"`;
const stringMap = z.record(z.string(), z.string());

/** A map that is checked on apply as an object's labels are. */
export const labelsSchema: z.ZodRecord<z.ZodString, z.ZodString> = z
  .record(z.string(), z.string().meta({ maxLength: 63 }))
  .meta({
    maxProperties,
    ...admissionRules(
      everyEntry(celMatches('key', `^(${dnsSubdomain}/)?${labelText}$`), keyRule),
      everyEntry(celMatches('self[key]', `^(${labelText})?$`), `a value must be empty, or ${labelTextRule}`),
    ),
  });

/** A map that is checked on apply as an object's annotations are. Unlike a label's, their domain may have capitals. */
export const annotationsSchema: z.ZodRecord<z.ZodString, z.ZodString> = stringMap.meta({
  maxProperties,
  ...admissionRules(everyEntry(celMatches('key', `(?i)^(${dnsSubdomain}/)?${labelText}$`), keyRule)),
});
