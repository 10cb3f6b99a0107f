// Refuses sizes that are no quantity or cannot be meant, and says what was probably meant. Each check is written
// twice: in CEL for the API server, and in TypeScript for values that come from elsewhere.
//
// The API server assumes that an int-or-string is 3 MB long. So each call that scans one, such as `isQuantity`,
// `quantity`, `string` or `find`, takes a 300th of a CRD's whole CEL budget, and these rules make as few as they can.
import type { AdmissionRule } from './admission.ts';
import { parseQuantity, quantityValue, type Quantity } from './quantity.ts';

/** What a size is of. Memory may be 0, which as a limit means none. */
export type SizeOf = 'volume' | 'memory';

/** Nothing works in less, so a smaller size lacks its unit or has the wrong one. */
const fewestBytes = 1e6;
const mostBytes = 2 ** 63;

const requirements: Record<SizeOf, string> = {
  volume: 'must be a quantity of at least 1M, such as 10Gi',
  memory: 'must be 0 or a quantity of at least 1M, such as 512Mi',
};

/** A bare number up to this was probably meant as Gi, and a larger one as Mi. */
const mostGibibytes: Record<SizeOf, number> = { volume: 4096, memory: 63 };

/** `type(value) == int` would be budgeted as a scan. */
const isInteger = (value: string): string => `type(dyn(${value})) in [int]`;

/** Kubernetes reads a bare unit as 0. Units sort after ":", and digits, signs and the dot before it. */
const isQuantityText = (value: string): string => `${value} < ':' && isQuantity(${value})`;

/** The CEL for whether a text or integer is a quantity. It scans the value once. */
export function celIsQuantity(value: string): string {
  return `(${isInteger(value)} || ${isQuantityText(value)})`;
}

/** The CEL for the amount of a text or integer as a double, which is -1 for what is no quantity. It scans twice. */
export function celAmount(value: string): string {
  return `(${isInteger(value)} ? double(${value}) : ${isQuantityText(value)} ? quantity(${value}).asApproximateFloat() : -1.0)`;
}

/** The CEL for whether one `celAmount` is at most another. Two spellings of one amount may differ in the last bit. */
export function celIsAtMost(amount: string, other: string): string {
  return `${amount} <= ${other} * 1.000000000000001`;
}

/** The CEL for `body`, with `name` standing for `value`, which is then evaluated once. */
export function celWith(name: string, value: string, body: string): string {
  return `[${value}].map(${name}, ${body})[0]`;
}

function celAdvice(of: SizeOf, value: string): string {
  const say = (finding: string, unit: string): string =>
    `'%s ${finding}: did you mean %s%s?'.format([${value}, number, ${unit}])`;
  const byUnit = [
    `unit == '' ? ${say('means bytes', `double(number) > ${mostGibibytes[of]}.0 ? 'Mi' : 'Gi'`)}`,
    `unit == 'm' && size(${value}) == size(number) + 1 ? ${say('means thousandths of a byte', "'Mi'")}`,
    `unit in ['M', 'm'] && double(number) >= 1.0 ? ${say('is not a quantity', "'Mi'")}`,
    `unit in ['G', 'g', 'T', 't'] ? ${say('is not a quantity', "unit in ['G', 'g'] ? 'Gi' : 'Ti'")}`,
    "''",
  ].join(' : ');
  const number = `${isInteger(value)} ? '%s'.format([${value}]) : ${value}.find('^[\\\\d.]*')`;
  const unit = `${isInteger(value)} ? '' : ${value}.charAt(size(number) + (${value}.charAt(size(number)) == ' ' ? 1 : 0))`;
  return celWith('number', number, `number == '' || double(number) < 0.001 ? '' : ${celWith('unit', unit, byUnit)}`);
}

/** The admission rule for a size in bytes. `value` is the CEL that gives it. */
export function sizeRule(of: SizeOf, value = 'self'): AdmissionRule {
  const isEnough = `bytes >= ${fewestBytes.toExponential()} && bytes < ${mostBytes.toExponential()}`;
  return {
    rule: celWith('bytes', celAmount(value), of === 'memory' ? `bytes == 0.0 || ${isEnough}` : isEnough),
    message: requirements[of],
    messageExpression: celAdvice(of, value),
  };
}

/** Why a text such as `10GB` is no quantity, if the quantity that was meant is plain to see. */
export function misspeltUnit(text: string): string | undefined {
  const [, number, unit] = /^([\d.]+) ?([MGT])/i.exec(text) ?? [];
  const meant = `${number ?? ''}${unit?.toUpperCase() ?? ''}i`;
  return parseQuantity(meant) === undefined ? undefined : `${text} is not a quantity: did you mean ${meant}?`;
}

/** What `sizeRule` would say of a size, if it would refuse it. */
export function sizeProblem(of: SizeOf, size: Quantity): string | undefined {
  const text = String(size);
  if (parseQuantity(size) === undefined) return misspeltUnit(text) ?? requirements[of];
  const bytes = quantityValue(size);
  if ((bytes === 0 && of === 'memory') || (bytes >= fewestBytes && bytes < mostBytes)) return undefined;
  const [, number, unit] = /^([\d.]+)(m?)$/.exec(text) ?? [];
  if (number === undefined || bytes === 0) return requirements[of];
  if (unit === 'm') return `${text} means thousandths of a byte: did you mean ${number}Mi?`;
  return `${text} means bytes: did you mean ${number}${bytes > mostGibibytes[of] ? 'Mi' : 'Gi'}?`;
}
